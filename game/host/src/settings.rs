//! From settings to a running match.

use crate::recording::{Recorder, RecorderStatus, Recording, RecordingMonitor};
use crate::{
    HostError, bots::Bots, map_library::MapLibrary, pings::PingTeller, playlist::Playlist, rotation::Rotation,
};
use cinderkeep_engine::{Netcode, Server, ServerConfig, Stage};
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP, Skill, Terms};
use std::time::Duration;
use std::{path::PathBuf, sync::Arc};

/// 248 kbit/s, which only a crowd or a heap of moving props fills.
const USUAL_BYTES_PER_SECOND: u32 = 31_000;

/// What to play. The default is an endless deathmatch on `keep` with no bots.
#[derive(Clone, Debug)]
pub struct MatchSettings {
    /// The name of a built-in map, or else a map's file.
    pub map: PathBuf,
    /// The maps that follow it, round and round. With none, a file repeats, and a built-in map takes
    /// turns with those of about its size.
    pub rotation: Vec<PathBuf>,
    /// The mode and the limits.
    pub terms: Terms,
    /// How many bots play, as far as people leave seats free.
    pub bots: u32,
    /// How well they play.
    pub skill: Skill,
    /// Whether a served room goes on with no player or spectator in it.
    pub always_on: bool,
    /// How long a player in a served room may give no input. Solo play and the sandbox have no limit.
    pub inactivity_limit: Option<Duration>,
    /// Whether people's clients report their own hits.
    pub reported_hits: bool,
    /// Rates, seats and the seed, which decides the bots' play too.
    pub server: ServerConfig,
    /// Where every match is saved, if anywhere.
    pub record: Option<Recording>,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self {
            map: DEFAULT_MAP.into(),
            rotation: Vec::new(),
            terms: Terms::default(),
            bots: 0,
            skill: Skill::default(),
            always_on: false,
            inactivity_limit: Some(Duration::from_secs(90)),
            reported_hits: false,
            server: Self::usual_server(Netcode::default()),
            record: None,
        }
    }
}

impl MatchSettings {
    /// The engine's defaults for `netcode`, with the game's own bandwidth budget.
    pub fn usual_server(netcode: Netcode) -> ServerConfig {
        let mut config = ServerConfig::new(netcode);
        config.max_bytes_per_second = config.max_bytes_per_second.map(|_| USUAL_BYTES_PER_SECOND);
        config
    }

    /// Finds the faults that need no map to be loaded.
    ///
    /// # Errors
    /// If a setting is out of range or does not go with the netcode.
    pub fn check(&self) -> Result<(), HostError> {
        let netcode = self.server.netcode();
        if self.reported_hits && netcode != Netcode::Snapshots {
            return Err(HostError::OtherNetcode { flag: "--reported-hits", netcode: netcode.name() });
        }
        Ok(self.server.validate()?)
    }

    /// The match's authority, ready for a listener or a sandbox to drive.
    ///
    /// # Errors
    /// If a map is unknown or unplayable, or a setting is out of range or does not go with the netcode.
    pub fn start(&self) -> Result<Server<Cinderkeep>, HostError> {
        self.start_monitored(&RecordingMonitor::default())
    }

    /// The same, and `recordings` tells whether its recording has stopped, as that of the room `main`.
    ///
    /// # Errors
    /// As [`Self::start`].
    pub fn start_monitored(&self, recordings: &RecordingMonitor) -> Result<Server<Cinderkeep>, HostError> {
        let (server, recorder) = self.prepare(&mut MapLibrary::default())?.start(self.server.seed)?;
        recorder.inspect(|status| recordings.add("main", status));
        Ok(server)
    }

    /// Does the slow part of starting: reading the maps, and surveying the first for the bots.
    pub(crate) fn prepare(&self, library: &mut MapLibrary) -> Result<Prepared, HostError> {
        self.check()?;
        let playlist = Playlist::load(self, library)?;
        if self.bots > 0 {
            playlist.first.latest().prepare_for_bots();
        }
        self.record.as_ref().map_or(Ok(()), Recording::check)?;
        Ok(Prepared { settings: self.clone(), playlist, may_sleep: false })
    }
}

/// Settings from which any number of matches can start, whatever has become of their maps' files.
pub(crate) struct Prepared {
    pub settings: MatchSettings,
    playlist: Playlist,
    /// Solo play pauses too, but stays one replay.
    pub may_sleep: bool,
}

impl Prepared {
    pub fn start(&self, seed: u64) -> Result<(Server<Cinderkeep>, Option<Arc<RecorderStatus>>), HostError> {
        let settings = &self.settings;
        let MatchSettings { terms, reported_hits, .. } = *settings;
        let (first, mut rotation) = Rotation::plan(self.playlist.clone(), settings.bots > 0, move |game| {
            let game = game.with_terms(terms);
            if reported_hits { game.with_reported_hits() } else { game }
        });
        let mut config = settings.server.clone();
        config.seed = seed;
        let mut server = Server::new(first, config)?;
        let mut bots = Bots::new(settings.bots, settings.skill, seed);
        let mut pings = PingTeller::new();
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            bots.before_tick(stage);
            rotation.before_tick(stage);
            pings.before_tick(stage);
        });
        let Some(recording) = &settings.record else { return Ok((server, None)) };
        let recorder = Recorder::new(recording)?;
        if self.may_sleep {
            recorder.finish_when_asleep();
        }
        let status = recorder.status();
        recorder.attach(&mut server);
        Ok((server, Some(status)))
    }
}
