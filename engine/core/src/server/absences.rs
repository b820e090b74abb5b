//! Clients that have fallen silent or lost their connection, and the seats that are held for them.

use super::calls::CallInbox;
use super::standing::{Presence, Standing};
use super::{ConnectionId, Server, ServerEvent};
use crate::simulation::game::Command;
use crate::wire::ticket::Ticket;
use crate::{Game, PlayerId, Tick};
use std::collections::{BTreeMap, VecDeque};

/// A player who is silent for longer is away. One whose connection has ended is no sooner, so that
/// pulling the plug is no escape from a fight.
const SILENCE_SECONDS: u32 = 3;
const MAX_REMEMBERED_REMOVALS: usize = 64;

/// A seat without a connection.
pub(super) struct Held {
    /// The one that was lost.
    pub connection: ConnectionId,
    pub standing: Standing,
    /// Rate limits carry on.
    pub calls: CallInbox,
    /// The beat at which it is given up.
    until: Tick,
}

#[derive(Default)]
pub(super) struct Absences {
    secret: Option<[u8; 32]>,
    pub held: BTreeMap<PlayerId, Held>,
    /// Whom the server has sent away lately, and why. One who missed that must not take it for a lost connection.
    removals: VecDeque<(PlayerId, String)>,
}

impl Absences {
    pub fn are_allowed(&self) -> bool {
        self.secret.is_some()
    }

    pub fn ticket_for(&self, player: PlayerId) -> Option<Ticket> {
        self.secret.map(|secret| Ticket::new(&secret, player))
    }

    /// Whose ticket it is, if this server made it.
    pub fn bearer(&self, ticket: Option<Ticket>) -> Option<PlayerId> {
        ticket.zip(self.secret).filter(|(ticket, secret)| ticket.is_made_by(secret)).map(|(it, _)| it.player)
    }

    pub fn note_removal(&mut self, player: PlayerId, reason: &str) {
        if self.removals.len() == MAX_REMEMBERED_REMOVALS {
            self.removals.pop_front();
        }
        self.removals.push_back((player, crate::wire::printable(reason)));
    }

    pub fn reason_for_removal(&self, player: PlayerId) -> Option<&str> {
        self.removals.iter().find(|(removed, _)| *removed == player).map(|(_, reason)| &**reason)
    }
}

impl<G: Game> Server<G> {
    /// Lets clients that join from now on reconnect within the [window](crate::ServerConfig::reconnect_window),
    /// and makes players [away](crate::Behaviour::player_away) after 3 s of silence.
    ///
    /// Their tickets are made from `secret`, which must be random and new for each server. The engine has
    /// no randomness that clients do not know.
    pub fn issue_tickets(&mut self, secret: [u8; 32]) {
        self.absences.secret = (!self.config.reconnect_window.is_zero()).then_some(secret);
    }

    /// Keeps the place of a client whose connection is gone, unless it could not come back or has nothing to lose.
    pub(super) fn hold(&mut self, player: PlayerId) -> bool {
        let has_arrived =
            self.seats.get(&player).is_some_and(|it| it.standing.presence != Presence::Arriving);
        if !(has_arrived && self.absences.are_allowed()) {
            return false;
        }
        self.hear_out(player);
        let until = self.beat + self.config.tick_rate.ticks_covering(self.config.reconnect_window);
        let held = self.seats.remove(&player).map(|seat| {
            (player, Held { connection: seat.connection, standing: seat.standing, calls: seat.calls, until })
        });
        self.absences.held.extend(held);
        true
    }

    /// Gives up a held seat, if `player` has one.
    pub(super) fn release(&mut self, player: PlayerId, reason: String) {
        let Some(Held { connection, standing, .. }) = self.absences.held.remove(&player) else { return };
        self.roster
            .commands
            .extend(standing.has_joined().then_some(Command::Leave { player, is_spectating: false }));
        self.report(ServerEvent::Left { connection, player, reason });
    }

    pub(super) fn note_heard(&mut self, player: PlayerId) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        seat.standing.heard_at = self.beat;
        if std::mem::take(&mut seat.standing.is_silent) {
            self.settle(player);
        }
    }

    /// They will have to load it.
    pub(super) fn leave_held_out_of_new_world(&mut self) {
        for (player, held) in &mut self.absences.held {
            self.roster.commands.extend(held.standing.fall_silent(*player));
        }
    }

    pub(super) fn mind_absences(&mut self) {
        if !self.absences.are_allowed() {
            return;
        }
        let (beat, limit) = (self.beat, SILENCE_SECONDS * self.config.tick_rate.hz());
        let is_overdue = |standing: &Standing| beat.since(standing.heard_at) > limit;
        for (player, seat) in self.seats.iter_mut().filter(|(_, it)| is_overdue(&it.standing)) {
            self.roster.commands.extend(seat.standing.fall_silent(*player));
            seat.relay_mut().into_iter().for_each(|relay| relay.is_in_step = false);
        }
        for (player, held) in self.absences.held.iter_mut().filter(|(_, it)| is_overdue(&it.standing)) {
            self.roster.commands.extend(held.standing.fall_silent(*player));
        }
        while let Some((&player, _)) = self.absences.held.iter().find(|(_, it)| it.until <= beat) {
            let seconds = self.config.reconnect_window.as_secs_f32();
            self.release(player, format!("did not reconnect within {seconds} s"));
        }
    }
}
