//! The settings of a server's rooms and pools, and how they become the [`Rooms`] that a listener serves.

use crate::{HostError, LoadedMaps, MatchSettings, Services, settings::PreparedMatch};
use cinderkeep_engine::{Random, Server};
use cinderkeep_session::{Match, Rooms};
use cinderkeep_sim::{Cinderkeep, MatchRules, Mode, Phase, Round};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

/// Rooms that open as players ask for a quick match.
#[derive(Clone, Debug)]
pub struct PoolSettings {
    /// What players ask for.
    pub name: String,
    /// How many human players the warm-up waits for. Bots play meanwhile, but do not count.
    pub least: u32,
    /// Each room's seats, whatever `settings` say.
    pub most: u32,
    pub settings: MatchSettings,
}

impl PoolSettings {
    /// The default pool: `goals`, for 2 to 4 players. It takes its password, netcode, rates and recording from `like`.
    pub fn goals(like: &MatchSettings) -> Self {
        let settings = MatchSettings {
            map: Mode::Goals.default_map().into(),
            rules: MatchRules::standard(Mode::Goals),
            server: like.server.clone(),
            inactivity_limit: like.inactivity_limit,
            record: like.record.clone(),
            ..MatchSettings::default()
        };
        Self { name: "goals".into(), least: 2, most: 4, settings }
    }

    fn room_settings(&self) -> MatchSettings {
        let mut settings = self.settings.clone();
        settings.server.max_players = self.most;
        settings.rules.least_players = Some(self.least);
        // Players wait for each other in the warm-up, so there must be one.
        settings.rules.warm_up_s.get_or_insert(0);
        settings
    }
}

/// All that a server hosts. The default has no rooms.
#[derive(Clone, Debug)]
pub struct HostSettings {
    /// What lists of servers show.
    pub name: String,
    /// The rooms that are always open. A client that names no room gets the first with a free seat, among those with
    /// the same password as the first room.
    pub rooms: Vec<(String, MatchSettings)>,
    /// A quick match that names no pool uses the first.
    pub pools: Vec<PoolSettings>,
    /// Pools open no room while there are this many, named ones included. The default is 64.
    pub max_rooms: u32,
    /// The most threads that run rooms. With `None` there is up to one for each core.
    pub threads: Option<NonZeroUsize>,
}

impl Default for HostSettings {
    fn default() -> Self {
        Self { name: "Cinderkeep".into(), rooms: Vec::new(), pools: Vec::new(), max_rooms: 64, threads: None }
    }
}

impl HostSettings {
    /// One room, `main`.
    pub fn single(name: &str, settings: MatchSettings) -> Self {
        Self { name: name.into(), rooms: vec![("main".into(), settings)], ..Self::default() }
    }

    /// The room `main`, and the [default pool](PoolSettings::goals).
    pub fn with_default_pool(name: &str, settings: MatchSettings) -> Self {
        Self { pools: vec![PoolSettings::goals(&settings)], ..Self::single(name, settings) }
    }

    /// Loads every map, and creates the rooms for a listener to serve.
    ///
    /// # Errors
    /// As [`MatchSettings::start_with`] for any room or pool, or if a name or a pool's `least` is invalid.
    pub fn start_with(&self, services: &impl Services) -> Result<(Rooms<Cinderkeep>, LoadedMaps), HostError> {
        let (mut rooms, mut maps) = (Rooms::new(&self.name), LoadedMaps::new());
        rooms.max_rooms = self.max_rooms;
        rooms.max_threads = self.threads;
        for (name, settings) in &self.rooms {
            rooms.add_room(name, factory(settings.prepare(&mut maps, services)?))?;
        }
        for pool in &self.pools {
            let prepared = pool.room_settings().prepare(&mut maps, services)?;
            rooms.add_pool(&pool.name, pool.least, factory(prepared))?;
        }
        Ok((rooms, maps))
    }
}

/// Creates a room's match. The first uses the settings' seed, and later ones fork it.
fn factory(
    mut prepared: PreparedMatch<impl Services>,
) -> impl Fn(&str) -> Result<Match<Cinderkeep>, HostError> {
    prepared.settings.server.inactivity_limit = prepared.settings.inactivity_limit;
    let made = AtomicU64::new(0);
    move |room| {
        let settings = &prepared.settings;
        let seed = match made.fetch_add(1, Ordering::Relaxed) {
            0 => settings.server.seed,
            earlier => Random::new(settings.server.seed).fork(earlier).bits(),
        };
        let server = prepared.start(seed, Some(room))?;
        Ok(Match::new(server).labelled(labels).over_when(is_over).always_on(settings.always_on))
    }
}

fn labels(server: &Server<Cinderkeep>) -> BTreeMap<String, String> {
    let phase = match Round::of(server.world()).map(|round| (round.phase, round.ends_at)) {
        None | Some((Phase::WarmUp, None)) => "waiting",
        Some((Phase::WarmUp, Some(_))) => "warm-up",
        Some((Phase::Playing, _)) => "playing",
        Some((Phase::Result, _)) => "result",
    };
    let (map, mode) = (server.game().map().name(), server.game().rules().mode.to_string());
    [("map", map), ("mode", &mode), ("phase", phase)].map(|(key, value)| (key.into(), value.into())).into()
}

/// Whether a draining server may close the room: in the result's last second, before the next map loads, or while a
/// quick match waits for players who can no longer join.
fn is_over(server: &Server<Cinderkeep>) -> bool {
    let (rules, world) = (server.game().rules(), server.world());
    Round::of(world).is_some_and(|round| match round.phase {
        // Count seats, not players: the last to join may still be downloading the map.
        Phase::WarmUp => {
            rules.least_players.is_some_and(|least| server.config().max_players - server.free_seats() < least)
        }
        Phase::Playing | Phase::Result => round.is_over(server.tick() + server.info().tick_rate.hz()),
    })
}
