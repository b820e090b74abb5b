//! From a server's rooms and pools to something that a listener serves.

use crate::{Host, HostError, MatchSettings};
use crate::{map_library::MapLibrary, recording::RecordingMonitor, settings::Prepared};
use cinderkeep_engine::{Random, Server};
use cinderkeep_quic::internal::{Match, Rooms};
use cinderkeep_sim::{Cinderkeep, Mode, Phase, Round, Terms};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

/// Rooms that open as players ask for a quick match.
#[derive(Clone, Debug)]
pub struct PoolSettings {
    /// What players ask for.
    pub name: String,
    /// The people that the warm-up waits for. Bots play meanwhile, but do not count.
    pub least: u32,
    /// Each room's seats, whatever `settings` say.
    pub most: u32,
    /// What each room plays.
    pub settings: MatchSettings,
}

impl PoolSettings {
    /// The usual pool: `goals`, for 2 to 4 people. Its password, netcode, rates and recording are those of `like`.
    pub fn goals(like: &MatchSettings) -> Self {
        let settings = MatchSettings {
            map: Mode::Goals.usual_map().into(),
            terms: Terms::usual(Mode::Goals),
            server: like.server.clone(),
            inactivity_limit: like.inactivity_limit,
            record: like.record.clone(),
            ..MatchSettings::default()
        };
        Self { name: "goals".into(), least: 2, most: 4, settings }
    }

    fn each_room(&self) -> MatchSettings {
        let mut settings = self.settings.clone();
        settings.server.max_players = self.most;
        settings.terms.least_players = Some(self.least);
        // Without a warm-up there would be nothing to wait in.
        settings.terms.warm_up_s.get_or_insert(0);
        settings
    }
}

/// All that a server hosts. The default has no rooms.
#[derive(Clone, Debug)]
pub struct HostPlan {
    /// What lists of servers show.
    pub name: String,
    /// The rooms that are always there. Whoever names none gets the first with a free seat, of those
    /// whose password is that of the very first.
    pub rooms: Vec<(String, MatchSettings)>,
    /// Whoever asks for a quick match and names none gets the first.
    pub pools: Vec<PoolSettings>,
    /// Pools open no room while there are this many, named ones included. The default is 64.
    pub max_rooms: u32,
    /// The most threads that run rooms. With `None` there is up to one for each core.
    pub threads: Option<NonZeroUsize>,
}

impl Default for HostPlan {
    fn default() -> Self {
        Self { name: "Cinderkeep".into(), rooms: Vec::new(), pools: Vec::new(), max_rooms: 64, threads: None }
    }
}

impl HostPlan {
    /// One room, `main`.
    pub fn single(name: &str, settings: MatchSettings) -> Self {
        Self { name: name.into(), rooms: vec![("main".into(), settings)], ..Self::default() }
    }

    /// That room, and the [usual pool](PoolSettings::goals).
    pub fn usual(name: &str, settings: MatchSettings) -> Self {
        Self { pools: vec![PoolSettings::goals(&settings)], ..Self::single(name, settings) }
    }

    /// Reads every map, and gives the rooms for a listener with a handle on them.
    ///
    /// # Errors
    /// As [`MatchSettings::start`] for any room or pool, or if a name or a pool's least will not do.
    pub fn start(&self) -> Result<(Rooms<Cinderkeep>, Host), HostError> {
        self.start_monitored(&RecordingMonitor::default())
    }

    /// The same, and `recordings` tells which rooms' recordings have stopped.
    ///
    /// # Errors
    /// As [`Self::start`].
    pub fn start_monitored(
        &self,
        recordings: &RecordingMonitor,
    ) -> Result<(Rooms<Cinderkeep>, Host), HostError> {
        let (mut rooms, mut library) = (Rooms::new(&self.name), MapLibrary::default());
        rooms.limit(self.max_rooms);
        rooms.threads(self.threads);
        for (name, settings) in &self.rooms {
            rooms.add_room(name, factory(settings.prepare(&mut library)?, recordings.clone()))?;
        }
        for pool in &self.pools {
            let prepared = pool.each_room().prepare(&mut library)?;
            rooms.add_pool(&pool.name, pool.least, factory(prepared, recordings.clone()))?;
        }
        let host = Host::new(rooms.control(), library, recordings.clone());
        Ok((rooms, host))
    }
}

/// The first match has the settings' seed, and each later one another.
fn factory(
    mut prepared: Prepared,
    recordings: RecordingMonitor,
) -> impl Fn(&str) -> Result<Match<Cinderkeep>, HostError> {
    prepared.may_sleep = true;
    prepared.settings.server.inactivity_limit = prepared.settings.inactivity_limit;
    let made = AtomicU64::new(0);
    move |room| {
        let settings = &prepared.settings;
        let seed = match made.fetch_add(1, Ordering::Relaxed) {
            0 => settings.server.seed,
            earlier => Random::new(settings.server.seed).fork(earlier).bits(),
        };
        let (server, recorder) = prepared.start(seed)?;
        recorder.inspect(|status| recordings.add(room, status));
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
    let (map, mode) = (server.game().map().name(), server.game().terms().mode.to_string());
    [("map", map), ("mode", &mode), ("phase", phase)].map(|(key, value)| (key.into(), value.into())).into()
}

/// In the result's last second, before the next map loads, or while a quick match waits for people
/// whom a draining server will not let in.
fn is_over(server: &Server<Cinderkeep>) -> bool {
    let (terms, world) = (server.game().terms(), server.world());
    Round::of(world).is_some_and(|round| match round.phase {
        // Those who were let in last may still be fetching the map.
        Phase::WarmUp => {
            terms.least_players.is_some_and(|least| server.config().max_players - server.free_seats() < least)
        }
        Phase::Playing | Phase::Result => round.is_over(server.tick() + server.info().tick_rate.hz()),
    })
}
