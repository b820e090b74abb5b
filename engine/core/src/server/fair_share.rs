//! Keeps one address from locking the others out of a match that has no password.
//!
//! An address may use every free place. When none is free, a newcomer takes one from an address that holds
//! more than its share. Seats and spectators' places are counted apart.

use super::Server;
use super::standing::Standing;
use crate::spectating::SeatLoss;
use crate::{Game, PlayerId};
use std::collections::BTreeMap;

const WHOLE_SHARE: u32 = 4;

const SPECTATOR_DISPLACED: &str =
    "your place went to a newcomer, since the server is full and many spectators are from your address";

/// How many of `places` an address keeps whoever else asks: four, or half if that is fewer.
pub fn fair_share(places: u32) -> u32 {
    (places / 2).clamp(1, WHOLE_SHARE)
}

/// What the transport counts as one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressGroup {
    /// Equal for the clients of one group.
    pub key: u128,
    /// Whether its clients keep their places, however many they have.
    pub is_exempt: bool,
}

impl AddressGroup {
    /// Whether this group, which `holds` places, gives one to a newcomer whose own group has `newcomer_holds`.
    /// The newcomer's group must not end up the larger, or two parties would displace each other without end.
    pub fn yields(self, holds: u32, newcomer_holds: u32, share: u32) -> bool {
        !self.is_exempt && holds > share.max(newcomer_holds + 1)
    }
}

/// Who asks for a place.
#[derive(Clone, Copy, Default)]
pub(super) struct Claimant {
    /// Without one, a client neither displaces anyone nor is displaced.
    pub address: Option<AddressGroup>,
    /// An address that is over its share across several matches, whatever it holds in this one.
    pub displaces: Option<AddressGroup>,
}

impl Claimant {
    pub fn of(standing: &Standing) -> Self {
        Self { address: standing.address, displaces: None }
    }
}

impl<G: Game> Server<G> {
    /// Gives an address its whole share of the seats even in a small match, for one of many that a newcomer
    /// could join instead.
    #[doc(hidden)]
    pub fn allow_whole_share(&mut self) {
        self.seating.has_whole_share = true;
    }

    /// Whether a client of [`Self::connect_from`] would find a seat, free or not.
    #[doc(hidden)]
    pub fn has_seat_for(&self, address: AddressGroup, displaces: Option<AddressGroup>) -> bool {
        self.find_place(Claimant { address: Some(address), displaces }, false).is_some()
    }

    /// Whose seat, or spectator's place, `claimant` may take: a held one first, and then the newest.
    pub(super) fn displaceable(&self, claimant: Claimant, is_spectator: bool) -> Option<PlayerId> {
        let own = claimant.address.filter(|_| self.config.password.is_none())?;
        let holders = || {
            let alike = self.standings().filter(move |(_, it)| it.is_spectator == is_spectator);
            alike.filter_map(|(player, it)| Some((player, it, it.address?)))
        };
        let mut counts = BTreeMap::<AddressGroup, u32>::new();
        holders().for_each(|(.., address)| *counts.entry(address).or_default() += 1);
        let (own_count, share) = (counts.get(&own).copied().unwrap_or(0), self.share(is_spectator));
        holders()
            .filter(|(.., it)| it.yields(counts[it], own_count, share) || Some(*it) == claimant.displaces)
            .max_by_key(|(player, it, address)| {
                let is_held = self.absences.held.contains_key(player);
                (is_held, it.is_silent, counts[address], it.placed_at, *player)
            })
            .map(|(player, ..)| player)
    }

    pub(super) fn displace(&mut self, player: PlayerId) {
        if self.standing_of(player).is_some_and(|it| it.is_spectator) {
            self.kick(player, SPECTATOR_DISPLACED);
        } else {
            self.unseat(player, SeatLoss::OverShare);
        }
    }

    fn share(&self, is_spectator: bool) -> u32 {
        match is_spectator {
            true => fair_share(self.config.max_spectators),
            false if self.seating.has_whole_share => WHOLE_SHARE,
            false => fair_share(self.config.max_players),
        }
    }
}
