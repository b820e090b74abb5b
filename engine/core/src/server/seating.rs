//! Moves between the seats and the spectators' places, at a client's wish or the server's.

use super::fair_share::Claimant;
use super::inactivity::Inactivity;
use super::{Server, ServerEvent};
use crate::rate_limit::RateLimit;
use crate::spectating::{SeatLoss, SeatRefusal};
use crate::wire::aside::Aside;
use crate::{Game, PlayerId, Tick};
use std::time::Duration;

const SWITCHES: RateLimit = RateLimit::new(0.2, 3);
/// A newcomer who found the match full is taken to be waiting for this long.
const WAITING_SECONDS: u32 = 60;

#[derive(Default)]
pub(super) struct Seating {
    /// See [`Server::allow_whole_share`].
    pub has_whole_share: bool,
    /// The beat at which a newcomer was last refused a seat.
    pub refused_at: Option<Tick>,
}

impl<G: Game> Server<G> {
    /// Whether a place of that kind can be had, and if so from whom it must be taken.
    pub(super) fn find_place(&self, claimant: Claimant, is_spectator: bool) -> Option<Option<PlayerId>> {
        let is_free = if is_spectator { self.has_room_to_spectate() } else { self.free_seats() > 0 };
        if is_free { Some(None) } else { self.displaceable(claimant, is_spectator).map(Some) }
    }

    /// Whether the match is full and someone waits for a seat.
    pub(super) fn is_seat_wanted(&self) -> bool {
        let patience = WAITING_SECONDS * self.config.tick_rate.hz();
        let was_refused = self.seating.refused_at.is_some_and(|at| self.beat.since(at) <= patience);
        self.free_seats() == 0 && (was_refused || self.seats.values().any(|it| it.standing.wants_seat))
    }

    pub(super) fn note_switch_wanted(&mut self, player: PlayerId, to_spectator: bool, now: Duration) {
        let Some(standing) = self.standing_of(player).filter(|it| it.is_spectator != to_spectator) else {
            return;
        };
        let place = self.find_place(Claimant::of(standing), to_spectator);
        let Some(seat) = self.seats.get_mut(&player) else { return };
        let refusal = match place {
            None if to_spectator => SeatRefusal::NoRoomToSpectate,
            None => {
                seat.standing.wants_seat = true;
                SeatRefusal::NoFreeSeat
            }
            Some(_) if !seat.standing.switches.admit(1, SWITCHES, now) => SeatRefusal::TooFast,
            Some(holder) => {
                // The one who is displaced can have the place that this leaves, and leaves the rules before it joins.
                self.switch(player, to_spectator, None);
                holder.into_iter().for_each(|it| self.displace(it));
                return self.settle(player);
            }
        };
        self.outbox.push_back((seat.connection, seat.asides.pack(&Aside::SwitchRefused(refusal), true)));
    }

    /// Makes a player a spectator, or sends them away if they cannot be one.
    pub(super) fn unseat(&mut self, player: PlayerId, loss: SeatLoss) {
        let seat = self.seats.get(&player);
        let place =
            seat.and_then(|it| Some((it.connection, self.find_place(Claimant::of(&it.standing), true)?)));
        let Some((connection, holder)) = place else {
            self.kick(player, &loss.to_string());
            return;
        };
        holder.into_iter().for_each(|it| self.displace(it));
        self.report(ServerEvent::Unseated { connection, player, reason: loss.to_string() });
        self.switch(player, true, Some(loss));
        self.settle(player);
    }

    fn switch(&mut self, player: PlayerId, to_spectator: bool, loss: Option<SeatLoss>) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        let standing = &mut seat.standing;
        (standing.is_spectator, standing.placed_at) = (to_spectator, self.beat);
        (standing.wants_seat, standing.inactivity) =
            (loss == Some(SeatLoss::OverShare), Inactivity::default());
        standing.can_displace = false;
        // A new player is waited for from their next input on.
        seat.relay_mut().into_iter().for_each(|relay| (relay.is_in_step, relay.idle_beats) = (false, 0));
        self.outbox
            .push_back((seat.connection, seat.asides.pack(&Aside::Switched { to_spectator, loss }, true)));
    }

    /// Runs once a second, since it counts every address's seats for each spectator.
    pub(super) fn find_spectators_who_can_displace(&mut self) {
        if self.free_seats() > 0 {
            return;
        }
        let spectators = self.seats.iter().filter(|(_, it)| it.standing.is_spectator);
        let can_displace = |standing| self.displaceable(Claimant::of(standing), false).is_some();
        let changed = spectators.filter(|(_, it)| it.standing.can_displace != can_displace(&it.standing));
        for player in changed.map(|(player, _)| *player).collect::<Vec<_>>() {
            self.seats.entry(player).and_modify(|it| it.standing.can_displace ^= true);
        }
    }

    pub(super) fn tell_spectators_of_free_seats(&mut self) {
        let free = self.free_seats();
        for seat in self.seats.values_mut().filter(|seat| seat.standing.is_spectator) {
            let free = free.max(seat.standing.can_displace.into());
            if seat.standing.told_free_seats.replace(free) != Some(free) {
                self.outbox.push_back((seat.connection, seat.asides.pack(&Aside::FreeSeats(free), true)));
            }
        }
    }
}
