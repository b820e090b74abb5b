//! Describes a valid config to the operator.

use super::Config;
use cinderkeep_host::{HostSettings, MatchSettings, excess_bots, ignored_rules};

impl Config {
    /// Settings that cannot have the effect that they ask for.
    pub fn warnings(&self) -> Vec<String> {
        let HostSettings { rooms, pools, max_rooms, .. } = &self.host;
        let no_room_left = (!pools.is_empty() && rooms.len() >= *max_rooms as usize).then(|| {
            format!(
                "quick match can open no room, since the named rooms use up max_rooms, {max_rooms}: \
                raise it, or turn quick match off with a bare [pools]"
            )
        });
        let rooms = rooms.iter().flat_map(|(name, it)| {
            match_warnings(it, it.server.max_players, "max_players")
                .map(move |it| format!("room {name}: {it}"))
        });
        let pools = pools.iter().flat_map(|pool| {
            match_warnings(&pool.settings, pool.most, "most").map(|it| format!("pool {}: {it}", pool.name))
        });
        let unlisted = (self.settings.listed && self.settings.directory.is_none())
            .then(|| "listed has no effect without a directory: set --directory".into());
        no_room_left.into_iter().chain(unlisted).chain(rooms).chain(pools).collect()
    }

    /// How many people at once can get in without a password.
    pub fn access(&self) -> String {
        let HostSettings { rooms, pools, max_rooms, .. } = &self.host;
        let open_places = |seats: u32, it: &MatchSettings| {
            it.server.password.is_none().then_some((seats, it.server.max_spectators))
        };
        let named = rooms.iter().filter_map(|(_, it)| open_places(it.server.max_players, it));
        // The pools share the rooms that are left, so the one with the largest rooms could fill them all.
        let pooled = pools.iter().filter_map(|it| open_places(it.most, &it.settings));
        let largest = pooled.max_by_key(|(seats, spectators)| seats + spectators).unwrap_or_default();
        let left = (*max_rooms as usize).saturating_sub(rooms.len());
        let (players, spectators) = named
            .chain(std::iter::repeat_n(largest, left))
            .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let connections = self.settings.limits.limits().connections;
        let who = match [players + spectators, players, spectators].map(|it| it.min(connections)) {
            [0, ..] => "nobody".into(),
            [all, players, spectators] => {
                format!("up to {all} people ({players} players, {spectators} watching)")
            }
        };
        format!("{who} can get in without a password")
    }

    /// What `check-config` prints: a line for the server, for each room and pool, and for who can get in.
    pub fn summary(&self) -> Vec<String> {
        let HostSettings { name, rooms, pools, .. } = &self.host;
        let rooms = rooms
            .iter()
            .map(|(name, it)| format!("room {name}: {} seats, {}", it.server.max_players, describe(it)));
        let pools = pools.iter().map(|it| {
            format!("pool {}: {} to {} players, {}", it.name, it.least, it.most, describe(&it.settings))
        });
        let heading = format!("\"{name}\" has no problems.");
        [heading].into_iter().chain(rooms).chain(pools).chain([self.access()]).collect()
    }
}

/// `seats_key` is the key that sets `seats`.
fn match_warnings(settings: &MatchSettings, seats: u32, seats_key: &str) -> impl Iterator<Item = String> {
    let bots = excess_bots(settings.bots, seats).map(|it| format!("{it}: lower bots, or raise {seats_key}"));
    bots.into_iter().chain(ignored_rules(settings.rules))
}

fn describe(settings: &MatchSettings) -> String {
    let MatchSettings { map, rules, bots, server, record, .. } = settings;
    let mut text = format!("{} on {}, {bots} bots, {}", rules.mode, map.display(), server.netcode());
    text.extend(server.password.as_ref().map(|_| ", with a password"));
    text.extend(record.as_ref().map(|it| format!(", recorded in {}", it.dir.display())));
    text
}
