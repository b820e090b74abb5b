//! Keeps one address from locking the others out of a match that has no password.
//!
//! An address may use every free place. When none is free, a newcomer takes one from an address that holds
//! more than its share. Seats and spectators' places are counted apart.

use crate::server::clients::Clients;
use crate::server::ids::{AddressGroup, JoinOrigin};
use crate::{Game, PlayerId, ServerConfig};
use std::collections::BTreeMap;

pub(in crate::server) const MAX_SHARE: u32 = 4;

/// How many of `places` an address keeps whoever else asks: four, or half if that is fewer.
pub fn fair_share(places: u32) -> u32 {
    (places / 2).clamp(1, MAX_SHARE)
}

pub(in crate::server) struct FairShare {
    pub is_enforced: bool,
    pub seats: u32,
    spectators: u32,
}

impl FairShare {
    pub fn new(config: &ServerConfig) -> Self {
        let [seats, spectators] = [config.max_players, config.max_spectators].map(fair_share);
        Self { is_enforced: config.password.is_none(), seats, spectators }
    }

    /// Whose seat, or spectator's place, may be taken: a held one first, then a silent client's, then the newest.
    pub fn who_yields<G: Game>(
        &self,
        origin: JoinOrigin,
        is_spectator: bool,
        clients: &Clients<G>,
    ) -> Option<PlayerId> {
        let own = origin.address.filter(|_| self.is_enforced)?;
        let holders = || {
            let same_kind = clients.states().filter(move |it| it.is_spectator == is_spectator);
            same_kind.filter_map(|it| Some((it, it.address?)))
        };
        let mut counts = BTreeMap::<AddressGroup, u32>::new();
        holders().for_each(|(_, address)| *counts.entry(address).or_default() += 1);
        let own_count = counts.get(&own).copied().unwrap_or(0);
        let share = if is_spectator { self.spectators } else { self.seats };
        holders()
            .filter(|(it, _)| !it.has_reservation)
            .filter(|(_, it)| it.yields(counts[it], own_count, share) || Some(*it) == origin.displaces)
            .max_by_key(|(it, address)| {
                let is_held = !clients.connected.contains_key(&it.player);
                (is_held, it.is_silent, counts[address], it.placed_at, it.player)
            })
            .map(|(it, _)| it.player)
    }
}
