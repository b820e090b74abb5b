//! Tickets, and the places that are held for clients who have lost their connection.

use super::state::ClientState;
use crate::primitives::text::excerpt;
use crate::server::ids::ConnectionId;
use crate::server::outbox::{Outbox, ServerEvent};
use crate::simulation::game::Command;
use crate::wire::ticket::Ticket;
use crate::{PlayerId, Tick, TickRate};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

const MAX_REMEMBERED_KICKS: usize = 64;

pub(in crate::server) struct HeldPlace {
    pub state: ClientState,
    lost_connection: ConnectionId,
    /// A tick count.
    expires_at: Tick,
}

impl HeldPlace {
    pub fn release(mut self, reason: String, commands: &mut Vec<Command>, outbox: &mut Outbox) {
        self.state.leave(false, commands);
        let (connection, player) = (self.lost_connection, self.state.player);
        outbox.report(ServerEvent::Left { connection, player, reason });
    }
}

#[derive(Default)]
pub(in crate::server) struct ReconnectionTable {
    window: Duration,
    /// The key of the tickets. Without one, no place is held.
    secret: Option<[u8; 32]>,
    pub held: BTreeMap<PlayerId, HeldPlace>,
    /// Recent kicks with their reasons. A client that missed its kick would take it for a lost connection.
    kicks: VecDeque<(PlayerId, String)>,
}

impl ReconnectionTable {
    pub fn enable(&mut self, secret: [u8; 32], window: Duration) {
        (self.secret, self.window) = ((!window.is_zero()).then_some(secret), window);
    }

    pub fn is_enabled(&self) -> bool {
        self.secret.is_some()
    }

    /// A ticket, and how long it is good for after a lost connection.
    pub fn ticket_for(&self, player: PlayerId) -> Option<(Ticket, Duration)> {
        self.secret.map(|secret| (Ticket::new(&secret, player), self.window))
    }

    /// The ticket's owner, if this server made it.
    pub fn verify(&self, ticket: Option<Ticket>) -> Option<PlayerId> {
        ticket.zip(self.secret).filter(|(ticket, secret)| ticket.is_made_by(secret)).map(|(it, _)| it.player)
    }

    pub fn hold(&mut self, lost_connection: ConnectionId, state: ClientState, now: Tick, rate: TickRate) {
        let expires_at = now + rate.ticks_covering(self.window);
        self.held.insert(state.player, HeldPlace { state, lost_connection, expires_at });
    }

    pub fn release_expired(&mut self, now: Tick, commands: &mut Vec<Command>, outbox: &mut Outbox) {
        for (_, place) in self.held.extract_if(.., |_, place| place.expires_at <= now) {
            let reason = format!("did not reconnect within {} s", self.window.as_secs_f32());
            place.release(reason, commands, outbox);
        }
    }

    pub fn note_kick(&mut self, player: PlayerId, reason: &str) {
        if self.kicks.len() == MAX_REMEMBERED_KICKS {
            self.kicks.pop_front();
        }
        self.kicks.push_back((player, excerpt(reason)));
    }

    pub fn kick_reason(&self, player: PlayerId) -> Option<&str> {
        self.kicks.iter().find(|(kicked, _)| *kicked == player).map(|(_, reason)| &**reason)
    }
}
