//! The settings of a server's rooms and pools, and how they become the [`Rooms`] that a listener serves.

use crate::prepared::{PreparedMatch, SharedMatch};
use crate::{HostError, LoadedMaps, MatchSettings, Moderation, Services, shared_map::MapLoader};
use cinderkeep_engine::{Random, Server};
use cinderkeep_session::{Match, PoolStatus, Rooms};
use cinderkeep_sim::{Cinderkeep, MatchRules, MatchState, Mode, Phase, control::VoteKind};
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
    /// The default pool: `goals`, for 2 to 4 players. It takes its password, netcode, rates, recording and people from `like`.
    pub fn goals(like: &MatchSettings) -> Self {
        let settings = MatchSettings {
            map: Mode::Goals.default_map().into(),
            rules: MatchRules::standard(Mode::Goals),
            server: like.server.clone(),
            inactivity_limit: like.inactivity_limit,
            record: like.record.clone(),
            motd: like.motd.clone(),
            votes: like.votes.clone(),
            moderators: like.moderators.clone(),
            reserved: like.reserved.clone(),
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
        // Whoever asks for this pool must get the game that it names.
        settings.votes.retain(|kind| !matches!(kind, VoteKind::Mode | VoteKind::Limits));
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
    pub fn start_with<S: Services>(
        &self,
        services: &S,
    ) -> Result<(Rooms<Cinderkeep>, RoomSetups<S>), HostError> {
        let (mut rooms, mut maps) = (Rooms::new(&self.name), MapLoader::new(services, LoadedMaps::new()));
        rooms.max_rooms = self.max_rooms;
        rooms.max_threads = self.threads;
        let (moderation, mut named, mut pools) = <(Moderation, BTreeMap<_, _>, BTreeMap<_, _>)>::default();
        let mut prepare =
            |settings| PreparedMatch::new(settings, &mut maps, &moderation).map(SharedMatch::new);
        for (name, settings) in &self.rooms {
            let shared = prepare(settings.clone())?;
            rooms.add_room(name, factory(shared.clone()))?;
            named.insert(name.clone(), shared);
        }
        for pool in &self.pools {
            let shared = prepare(pool.room_settings())?;
            rooms.add_pool(&pool.name, pool.least, factory(shared.clone()))?;
            pools.insert(pool.name.clone(), shared);
        }
        Ok((rooms, RoomSetups { maps: maps.loaded, moderation, services: services.clone(), named, pools }))
    }
}

/// The settings and maps that a server's rooms share with whoever runs it.
#[derive(Debug)]
pub struct RoomSetups<S> {
    pub maps: LoadedMaps,
    pub moderation: Moderation,
    services: S,
    named: BTreeMap<String, SharedMatch<S>>,
    pools: BTreeMap<String, SharedMatch<S>>,
}

impl<S: Services> RoomSetups<S> {
    /// Reads every map again, and gives each room and pool what `new` says of its matches, its people and its password.
    /// An open room takes them up at its next tick, except the password, which is for the caller to set.
    ///
    /// # Errors
    /// As [`HostSettings::start_with`]. Nothing has changed then.
    pub fn reload(&mut self, new: &HostSettings) -> Result<(), HostError> {
        let (mut maps, mut prepared) = (MapLoader::new(&self.services, self.maps.clone()), Vec::new());
        let named = new.rooms.iter().map(|(name, it)| (self.named.get(name), it.clone()));
        let pools = new.pools.iter().map(|it| (self.pools.get(&it.name), it.room_settings()));
        for (shared, new) in named.chain(pools) {
            let Some(shared) = shared else { continue };
            let settings = shared.get().settings.reloaded(&new);
            prepared.push((shared, PreparedMatch::new(settings, &mut maps, &self.moderation)?));
        }
        prepared.into_iter().for_each(|(shared, it)| shared.replace(it));
        self.maps = maps.loaded;
        Ok(())
    }

    /// Brings what lists say of a pool up to date.
    pub fn describe_pool(&self, status: &mut PoolStatus) {
        let Some(setup) = self.pools.get(&status.name).map(SharedMatch::get) else { return };
        let options = setup.options();
        status.needs_password = setup.settings.server.password.is_some();
        status.labels.extend([("map".into(), options.map), ("mode".into(), options.rules.mode.to_string())]);
    }
}

/// Creates a room's match. The first uses the settings' seed, and later ones fork it.
fn factory(shared: SharedMatch<impl Services>) -> impl Fn(&str) -> Result<Match<Cinderkeep>, HostError> {
    let made = AtomicU64::new(0);
    move |room| {
        let settings = &shared.get().settings;
        let seed = match made.fetch_add(1, Ordering::Relaxed) {
            0 => settings.server.seed,
            earlier => Random::new(settings.server.seed).fork(earlier).bits(),
        };
        let server = shared.start(seed, Some(room))?;
        Ok(Match::new(server).labelled(labels).over_when(is_over).always_on(settings.always_on))
    }
}

fn labels(server: &Server<Cinderkeep>) -> BTreeMap<String, String> {
    let phase =
        match MatchState::of(server.world()).map(|match_state| (match_state.phase, match_state.ends_at)) {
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
    MatchState::of(world).is_some_and(|match_state| match match_state.phase {
        // Count seats, not players: the last to join may still be downloading the map.
        Phase::WarmUp => {
            rules.least_players.is_some_and(|least| server.config().max_players - server.free_seats() < least)
        }
        Phase::Playing | Phase::Result => match_state.is_over(server.tick() + server.info().tick_rate.hz()),
    })
}
