//! A match's settings.

use crate::prepared::{PreparedMatch, SharedMatch};
use crate::services::{InMemory, Services};
use crate::{HostError, LoadedMaps, Moderation, PlayerKey, shared_map::MapLoader};
use cinderkeep_engine::{Netcode, Server, ServerConfig};
use cinderkeep_sim::{Cinderkeep, DEFAULT_MAP, Map, MatchRules, Skill, control::VoteKind};
use std::{path::PathBuf, time::Duration};

/// 248 kbit/s, which only a crowd or a heap of moving props fills.
const DEFAULT_BYTES_PER_SECOND: u32 = 31_000;

/// What to play. The default is an endless deathmatch on `keep` with no bots.
#[derive(Clone, Debug)]
pub struct MatchSettings {
    /// The name of a built-in map, or else a map's file.
    pub map: PathBuf,
    /// The maps that follow it, in a loop. If it is empty, a file repeats, and a built-in map takes turns with those
    /// of about its size.
    pub rotation: Vec<PathBuf>,
    /// Further maps that can be asked for.
    pub extra_maps: Vec<Map>,
    pub rules: MatchRules,
    /// How many bots play, in the seats that humans leave free.
    pub bots: u32,
    pub skill: Skill,
    /// Whether a served room goes on with no player or spectator in it.
    pub always_on: bool,
    /// How long a player in a served room may give no input. Solo play and the sandbox have no limit.
    pub inactivity_limit: Option<Duration>,
    /// Whether clients report their own hits.
    pub reported_hits: bool,
    /// Rates, seats and the seed, which decides the bots' play too.
    pub server: ServerConfig,
    /// Where every match is saved, if anywhere.
    pub record: Option<RecordingSettings>,
    /// A line of chat for each newcomer.
    pub motd: Option<String>,
    /// What players may vote on.
    pub votes: Vec<VoteKind>,
    /// Those who give match commands without a vote. Each has a reserved seat too.
    pub moderators: Vec<PlayerKey>,
    /// Those who get a seat even in a full match.
    pub reserved: Vec<PlayerKey>,
    /// The random credentials of the player whose own game runs the match.
    pub owner_token: Option<[u8; 32]>,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self {
            map: DEFAULT_MAP.into(),
            rotation: Vec::new(),
            extra_maps: Vec::new(),
            rules: MatchRules::default(),
            bots: 0,
            skill: Skill::default(),
            always_on: false,
            inactivity_limit: Some(Duration::from_secs(90)),
            reported_hits: false,
            server: Self::default_server_config(Netcode::default()),
            record: None,
            motd: None,
            votes: VoteKind::ALL.into(),
            moderators: Vec::new(),
            reserved: Vec::new(),
            owner_token: None,
        }
    }
}

impl MatchSettings {
    /// The engine's defaults for `netcode`, with the game's own bandwidth budget.
    pub fn default_server_config(netcode: Netcode) -> ServerConfig {
        let mut config = ServerConfig::new(netcode);
        config.max_bytes_per_second = config.max_bytes_per_second.map(|_| DEFAULT_BYTES_PER_SECOND);
        config
    }

    /// Checks all that can be checked without loading a map.
    pub fn check(&self) -> Result<(), HostError> {
        let netcode = self.server.netcode();
        if self.reported_hits && netcode != Netcode::Snapshots {
            return Err(HostError::OtherNetcode { flag: "--reported-hits", netcode: netcode.name() });
        }
        Ok(self.server.validate()?)
    }

    /// As [`Self::start_with`], but only on built-in maps and without recording.
    pub fn start(&self) -> Result<Server<Cinderkeep>, HostError> {
        self.start_with(&InMemory)
    }

    /// Creates the match's server, for a listener or a sandbox to drive.
    ///
    /// # Errors
    /// If a map is unknown or unplayable, or a setting is out of range or does not go with the netcode.
    pub fn start_with(&self, services: &impl Services) -> Result<Server<Cinderkeep>, HostError> {
        let maps = &mut MapLoader::new(services, LoadedMaps::new());
        SharedMatch::new(PreparedMatch::new(self.clone(), maps, &Moderation::default())?)
            .start(self.server.seed, None)
    }

    /// These settings with all of `new` that can change while a server runs.
    pub(crate) fn reloaded(&self, new: &Self) -> Self {
        let Self { always_on, inactivity_limit, reported_hits, owner_token, .. } = *self;
        let (mut server, record) = (self.server.clone(), self.record.clone());
        server.password.clone_from(&new.server.password);
        let rules = MatchRules { least_players: self.rules.least_players, ..new.rules };
        Self { rules, always_on, inactivity_limit, reported_hits, server, record, owner_token, ..new.clone() }
    }
}

/// Where replays go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingSettings {
    /// The folder, which is made if need be.
    pub dir: PathBuf,
    /// The most that its replays may come to. The oldest are deleted to make room.
    pub max_bytes: Option<u64>,
}

impl RecordingSettings {
    /// With the cap in megabytes, where 0 is none.
    pub fn capped(dir: PathBuf, max_mb: u32) -> Self {
        Self { dir, max_bytes: (max_mb > 0).then(|| u64::from(max_mb) * 1_000_000) }
    }

    /// The error for a folder that cannot be recorded in.
    pub fn error(&self, reason: impl ToString) -> HostError {
        HostError::Record { dir: self.dir.clone(), reason: reason.to_string() }
    }
}

/// A warning, if some of the `bots` could never play.
pub fn excess_bots(bots: u32, seats: u32) -> Option<String> {
    (bots > seats).then(|| format!("only {seats} of the {bots} bots can play, since there are no more seats"))
}
