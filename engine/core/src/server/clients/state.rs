//! What the server keeps of a client from its first welcome until it leaves, across reconnections.

use super::inactivity::Inactivity;
use super::rpc_inbox::RpcInbox;
use super::stall_debt::StallDebt;
use crate::primitives::rate_limit::{NAME_CHANGES, TokenBucket};
use crate::primitives::text::MAX_TEXT_BYTES;
use crate::server::ids::{AddressGroup, JoinOrigin};
use crate::simulation::game::Command;
use crate::wire::spectating::SpectatorTarget;
use crate::{JoinRequest, PlayerId, Tick};
use std::time::Duration;

/// What a client is to the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::server) enum Presence {
    /// It has yet to get its first world's attachment.
    Arriving,
    Spectating,
    Playing,
    /// A player who is downloading a later world's attachment, or is silent.
    Away,
}

pub(in crate::server) struct ClientState {
    pub player: PlayerId,
    pub name: String,
    pub is_spectator: bool,
    /// The address that it was first admitted from, even if it has reconnected from another.
    pub address: Option<AddressGroup>,
    pub has_reservation: bool,
    /// The tick count at which it took its seat, or its place among the spectators.
    pub placed_at: Tick,
    pub presence: Presence,
    pub spectator_target: SpectatorTarget,
    /// A tick count.
    pub last_packet_at: Tick,
    pub is_silent: bool,
    pub rpcs: RpcInbox,
    pub stall_debt: StallDebt,
    pub inactivity: Inactivity,
    pub seat_switches: TokenBucket,
    name_changes: TokenBucket,
    /// Set for a spectator who was refused a seat, or displaced from one.
    pub wants_seat: bool,
    /// Set for a spectator who could take a seat from an address that is over its share.
    pub can_displace: bool,
    /// The number of free seats that this spectator was last told.
    pub told_free_seats: Option<u32>,
}

impl ClientState {
    pub fn new(player: PlayerId, request: JoinRequest, origin: JoinOrigin, now: Tick) -> Self {
        Self {
            player,
            name: request.name,
            is_spectator: request.is_spectator,
            address: origin.address,
            has_reservation: origin.has_reservation,
            placed_at: now,
            presence: Presence::Arriving,
            spectator_target: SpectatorTarget::default(),
            last_packet_at: now,
            is_silent: false,
            rpcs: RpcInbox::default(),
            stall_debt: StallDebt::default(),
            inactivity: Inactivity::default(),
            seat_switches: TokenBucket::default(),
            name_changes: TokenBucket::default(),
            wants_seat: false,
            can_displace: false,
            told_free_seats: None,
        }
    }

    /// Messages on an earlier connection may have been lost, so both sides send theirs again.
    pub fn begin_connection(&mut self, tick_count: Tick) {
        self.last_packet_at = tick_count;
        (self.spectator_target, self.told_free_seats) = (SpectatorTarget::default(), None);
    }

    pub fn origin(&self) -> JoinOrigin {
        JoinOrigin { address: self.address, displaces: None, has_reservation: self.has_reservation }
    }

    /// Until a client has arrived it has nothing to lose, so no place is held for it.
    pub fn has_arrived(&self) -> bool {
        self.presence != Presence::Arriving
    }

    /// Whether the rules know of this client.
    pub fn has_joined(&self) -> bool {
        matches!(self.presence, Presence::Playing | Presence::Away)
    }

    /// Ignores a name that is too long or comes too soon, which an honest client never sends.
    pub fn set_name(&mut self, name: String, now: Duration) {
        if name.len() <= MAX_TEXT_BYTES && self.name_changes.take(1, NAME_CHANGES.lenient(), now).is_ok() {
            self.name = name;
        }
    }

    pub fn mark_silent(&mut self, commands: &mut Vec<Command>) {
        self.is_silent = true;
        if self.presence == Presence::Playing {
            self.presence = Presence::Away;
            commands.push(Command::Away { player: self.player, is_away: true });
        }
    }

    /// Passes on their last RPCs, and takes the player out of the rules if they had joined.
    pub fn leave(&mut self, is_spectating: bool, commands: &mut Vec<Command>) {
        self.flush_rpcs(commands);
        if self.has_joined() {
            commands.push(Command::Leave { player: self.player, is_spectating });
        }
    }

    /// Queues the RPCs that are due in the tick after `simulated`.
    pub fn queue_rpcs(&mut self, simulated: Tick, commands: &mut Vec<Command>) {
        commands.extend(self.rpcs.take_due(simulated).map(|rpc| Command::Rpc { sender: self.player, rpc }));
    }

    /// Queues all waiting RPCs, so that what a client sent before it went still counts.
    pub fn flush_rpcs(&mut self, commands: &mut Vec<Command>) {
        self.queue_rpcs(Tick(u32::MAX), commands);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_are_too_long_or_too_frequent_are_dropped() {
        let mut state =
            ClientState::new(PlayerId(1), JoinRequest::new("Ada"), JoinOrigin::default(), Tick(0));
        state.set_name("x".repeat(MAX_TEXT_BYTES + 1), Duration::ZERO);
        assert_eq!(state.name, "Ada");
        (1..=9).for_each(|number| state.set_name(format!("Ada {number}"), Duration::ZERO));
        assert_eq!(state.name, "Ada 3");
    }
}
