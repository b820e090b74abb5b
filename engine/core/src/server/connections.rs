//! Connections, from their hello to their close.

use super::fair_share::Claimant;
use super::standing::Presence;
use super::{AddressGroup, RefusalCause, Server, ServerEvent};
use crate::wire::aside::{Aside, AsideChannel};
use crate::wire::{message, printable};
use crate::{Game, Packet, PlayerId};
use std::fmt;
use std::time::Duration;

const HELLO_TIME_LIMIT: Duration = Duration::from_secs(5);
pub(super) const MALFORMED: &str = "the server could not understand this client";

/// One connection to a [`Server`]. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub(super) u64);

impl fmt::Display for ConnectionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Connection {
    Greeting {
        since: Duration,
        claimant: Claimant,
    },
    /// As a player or a spectator.
    Admitted(PlayerId),
}

impl<G: Game> Server<G> {
    /// Takes a new connection from the transport. It has 5 s to ask for a seat.
    pub fn connect(&mut self, now: Duration) -> ConnectionId {
        self.add_connection(now, Claimant::default())
    }

    /// As [`Self::connect`], for a client that may take a place from an address that holds more than its share,
    /// or from `displaces`.
    #[doc(hidden)]
    pub fn connect_from(
        &mut self,
        now: Duration,
        address: AddressGroup,
        displaces: Option<AddressGroup>,
    ) -> ConnectionId {
        self.add_connection(now, Claimant { address: Some(address), displaces })
    }

    fn add_connection(&mut self, now: Duration, claimant: Claimant) -> ConnectionId {
        self.last_connection.0 += 1;
        self.connections.insert(self.last_connection, Connection::Greeting { since: now, claimant });
        self.last_connection
    }

    /// Takes a packet that arrived at `now`. Nothing in it can panic or affect another player.
    pub fn handle(&mut self, now: Duration, from: ConnectionId, packet: Packet) {
        let Some(&connection) = self.connections.get(&from) else { return };
        if let (Connection::Admitted(player), false) = (connection, packet.is_last()) {
            self.note_heard(player);
        }
        match (packet, connection) {
            (last @ (Packet::Close(_) | Packet::Lost(_)), _) => self.forget(from, &last),
            (Packet::Message(hello), Connection::Greeting { claimant, .. }) => {
                self.take_hello(from, claimant, &hello)
            }
            (Packet::Message(message), Connection::Admitted(player)) => {
                if let Err(reason) = self.take_message(player, &message, now) {
                    self.close(from, reason);
                }
            }
            (Packet::Datagram(bytes), Connection::Admitted(player)) if AsideChannel::carries(&bytes) => {
                if let Some(aside) =
                    self.seats.get_mut(&player).and_then(|seat| seat.asides.unpack_datagram(&bytes))
                {
                    self.take_call(player, aside, false, now);
                }
            }
            (Packet::Datagram(_), Connection::Greeting { .. }) => {}
            (Packet::Datagram(bytes), Connection::Admitted(player)) => {
                let state = &self.simulation.state;
                let (ticks, layout) = ((state.tick, self.beat), &state.world.schema.input);
                if self
                    .seats
                    .get_mut(&player)
                    .is_some_and(|it| it.receive(&bytes, now, ticks, state.rate, layout))
                {
                    self.note_active(player);
                }
            }
        }
    }

    /// Ends a connection, and tells its client why. Calls that were made to it go first. No place is held for it.
    pub fn close(&mut self, connection: ConnectionId, reason: &str) {
        if let Some(&Connection::Admitted(player)) = self.connections.get(&connection) {
            self.absences.note_removal(player, reason);
            self.send_pending_calls(player);
        }
        self.end(connection, Packet::Close(reason.to_owned()));
    }

    /// Ends every connection, gives up every held place, and tells the clients and any later ones why.
    pub fn shut_down(&mut self, reason: &str) {
        self.refuse_newcomers(reason);
        while let Some((&connection, _)) = self.connections.first_key_value() {
            self.close(connection, reason);
        }
        while let Some((&player, _)) = self.absences.held.first_key_value() {
            self.kick(player, reason);
        }
    }

    /// Ends a connection with its `last` packet.
    pub(super) fn end(&mut self, connection: ConnectionId, last: Packet) {
        if self.connections.contains_key(&connection) {
            self.forget(connection, &last);
            self.outbox.push_back((connection, last));
        }
    }

    pub(super) fn close_silent_connections(&mut self, now: Duration) {
        let silent = |it: &Connection| matches!(it, Connection::Greeting { since, .. } if now > *since + HELLO_TIME_LIMIT);
        let overdue: Vec<_> =
            self.connections.iter().filter(|(_, it)| silent(it)).map(|(id, _)| *id).collect();
        let existing = self.history.iter().len();
        let deaf: Vec<_> = self
            .seats
            .values()
            .filter(|seat| seat.replica().is_some_and(|replica| replica.is_neglected(existing)))
            .map(|seat| seat.connection)
            .collect();
        deaf.into_iter()
            .for_each(|id| self.end(id, Packet::Lost("the client stopped acknowledging snapshots".into())));
        overdue.into_iter().for_each(|id| self.close(id, "the client took too long to ask for a seat"));
    }

    fn take_message(&mut self, player: PlayerId, message: &[u8], now: Duration) -> Result<(), &'static str> {
        match message::decode(message).ok_or(MALFORMED)? {
            Aside::Loaded { begins } => self.note_loaded(player, begins),
            Aside::Fetching { world, step } => self.note_fetching(player, (world, step), now)?,
            Aside::Prefetching { offer, step } => self.note_prefetching(player, (offer, step), now)?,
            Aside::Active => self.note_active(player),
            Aside::WantState { disputed } => self.note_state_wanted(player, disputed),
            Aside::Desynced(report) => self.note_desync(player, &report),
            Aside::WantSwitch { to_spectator } => self.note_switch_wanted(player, to_spectator, now),
            Aside::Vantage(vantage) => {
                self.seats.entry(player).and_modify(|seat| seat.standing.vantage = vantage);
            }
            Aside::Name(name) => {
                self.seats.entry(player).and_modify(|seat| seat.standing.set_name(name, now));
            }
            aside => self.take_call(player, aside, true, now),
        }
        Ok(())
    }

    fn take_call(&mut self, sender: PlayerId, aside: Aside, reliable: bool, now: Duration) {
        let (state, Some(seat), Aside::Call { call, after }) =
            (&self.simulation.state, self.seats.get_mut(&sender), aside)
        else {
            return;
        };
        let (declared, presence) = (&state.world.schema.server_rpcs, seat.standing.presence);
        let by_spectator = presence == Presence::Spectating;
        let info = declared.get(usize::from(call.kind));
        if presence == Presence::Arriving || info.is_some_and(|it| it.is_for_spectators != by_spectator) {
            seat.calls.dropped += 1;
            return;
        }
        let signer = by_spectator.then_some(&*seat.standing.name);
        seat.calls.receive((call, signer), reliable, after, declared, (now, state.tick, state.rate));
        self.note_active(sender);
    }

    fn forget(&mut self, connection: ConnectionId, last: &Packet) {
        let (Packet::Close(reason) | Packet::Lost(reason)) = last else { return };
        let (reason, cause) = (printable(reason), RefusalCause::GaveUp);
        let Some(Connection::Admitted(player)) = self.connections.remove(&connection) else {
            return self.report(ServerEvent::Refused { connection, reason, cause });
        };
        if matches!(last, Packet::Lost(_)) && self.hold(player) {
            return self.report(ServerEvent::Dropped { connection, player, reason });
        }
        if self.seats.get(&player).is_some_and(|seat| seat.standing.has_joined()) {
            self.dismiss(player, false);
        }
        let presence = self.seats.remove(&player).map(|seat| seat.standing.presence);
        self.report(match presence {
            Some(Presence::Arriving) => ServerEvent::Refused { connection, reason, cause },
            _ => ServerEvent::Left { connection, player, reason },
        });
    }
}
