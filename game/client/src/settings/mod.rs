//! The player's settings, as stored in `settings.toml`. Passwords are never stored.

mod autosave;
mod file;
pub mod map_key;
#[cfg(test)]
mod tests;

pub use autosave::AutosavedSettings;

use crate::audio::Volumes;
use crate::input::{Bindings, InputDevice, PadBindings};
use crate::platform;
use cinderkeep_engine::{Netcode, ServerConfig};
use cinderkeep_host::RuleChoices;
use cinderkeep_sim::{DEFAULT_MAP, Map, Mode, PlayerSession, Skill};
use serde::{Deserialize, Serialize};
use std::{fmt::Display, ops::RangeInclusive};

const VERSION: u32 = 2;
/// Version 1 wrote this cap into every file, though no menu offered one.
const UNCHOSEN_RECORD_MAX_MB: u32 = 500;
pub const MAX_NAME_BYTES: usize = 32;
pub const MAX_RECENT_SERVERS: usize = 5;
pub const MAX_FAVOURITE_SERVERS: usize = 32;

/// An unknown key is refused, since the next write would lose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(default = "first_version")]
    pub version: u32,
    pub name: String,
    /// The menu asks for a name before the first online match.
    pub has_chosen_name: bool,
    /// With `None` the server picks a free one.
    pub colour: Option<u8>,
    pub screen_shake: bool,
    pub kill_cam: bool,
    pub full_screen: bool,
    /// Frames a second. With `None` they follow the display.
    pub frame_cap: Option<u32>,
    /// Until this is set, the HUD shows the controls.
    pub has_played: bool,
    /// Until this is set, the HUD shows the grab key in Goals.
    pub has_played_goals: bool,
    /// The modes whose goal the HUD has stated.
    pub explained_modes: Vec<Mode>,
    /// The newest first.
    pub recent_servers: Vec<String>,
    /// In the order that they were added.
    pub favourite_servers: Vec<String>,
    /// The URL of the directory that lists servers and gives a host its link. Empty if there is none.
    pub directory: String,
    /// Whether a hosted match appears in its list.
    pub listed: bool,
    /// The directory of the last link that was joined. The menu offers it, and nothing else uses it.
    pub offered_directory: String,
    /// Whether matches are saved as replays.
    pub record: bool,
    /// The size of the replays folder past which the oldest are deleted. 0 is no limit.
    pub record_max_mb: u32,

    pub mode: Mode,
    /// In a mode with a choice of sides, how many. `None` leaves it to the mode and the map.
    pub sides: Option<u8>,
    pub instagib: bool,
    /// A built-in name, or a file's path from the data folder.
    pub map: String,
    pub bots: u32,
    /// Separate from `bots`, so that hosting friends without bots does not remove them from Quick start.
    pub bots_when_hosting: u32,
    pub skill: Skill,
    /// As with the flags, `None` is the mode's usual limit and 0 is no limit.
    pub score_limit: Option<u32>,
    /// In seconds.
    pub time_limit: Option<u32>,
    pub port: u16,
    /// Whether a host asks the router to open the port.
    pub upnp: bool,
    pub max_players: u32,
    /// The name of the netcode to host with.
    pub netcode: String,

    pub volumes: Volumes,
    pub keys: Bindings,
    pub pad: PadBindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: "Player".into(),
            has_chosen_name: false,
            colour: None,
            screen_shake: true,
            kill_cam: true,
            full_screen: false,
            frame_cap: None,
            has_played: false,
            has_played_goals: false,
            explained_modes: Vec::new(),
            recent_servers: Vec::new(),
            favourite_servers: Vec::new(),
            directory: String::new(),
            listed: false,
            offered_directory: String::new(),
            record: false,
            record_max_mb: 0,
            mode: Mode::default(),
            sides: None,
            instagib: false,
            map: DEFAULT_MAP.into(),
            bots: 3,
            bots_when_hosting: 0,
            skill: Skill::default(),
            score_limit: None,
            time_limit: None,
            port: cinderkeep_session::DEFAULT_PORT,
            upnp: false,
            max_players: ServerConfig::default().max_players,
            netcode: Netcode::default().name().into(),
            volumes: Volumes::default(),
            keys: Bindings::default(),
            pad: PadBindings::default(),
        }
    }
}

impl Settings {
    /// Migrates settings from an older file to the current version.
    fn migrated(mut self) -> Self {
        if self.version == 1 && self.record_max_mb == UNCHOSEN_RECORD_MAX_MB {
            self.record_max_mb = 0;
        }
        if self.version == 1 {
            self.keys = self.keys.letters_to_physical(&platform::layout_of_version_1());
        }
        Self { version: VERSION, ..self }
    }

    pub fn bindings(&self, device: InputDevice) -> &Bindings {
        if device == InputDevice::Pad { &self.pad.0 } else { &self.keys }
    }

    pub fn bindings_mut(&mut self, device: InputDevice) -> &mut Bindings {
        if device == InputDevice::Pad { &mut self.pad.0 } else { &mut self.keys }
    }

    pub fn remember_server(&mut self, address: &str, is_same_server: fn(&str, &str) -> bool) {
        self.recent_servers.retain(|known| !is_same_server(known, address));
        self.recent_servers.insert(0, address.into());
        self.recent_servers.truncate(MAX_RECENT_SERVERS);
    }

    pub fn netcode(&self) -> Netcode {
        self.netcode.parse().unwrap_or_default()
    }

    pub fn map_title(&self) -> String {
        map_key::title(&self.map)
    }

    pub fn rule_choices(&self) -> RuleChoices {
        let Self { mode, score_limit, time_limit, .. } = *self;
        RuleChoices {
            mode,
            sides: self.sides.filter(|_| mode.has_choice_of_sides()),
            instagib: self.instagib,
            score_limit,
            time_limit,
            ..RuleChoices::default()
        }
    }

    /// Whether to ask for a name before an online match.
    pub fn needs_name(&self) -> bool {
        !self.has_chosen_name && ["", &Self::default().name].contains(&self.name.trim())
    }

    /// Fails on the first value that is out of range.
    fn check(&self) -> Result<(), String> {
        within("colour", self.colour, 0..=PlayerSession::COLOURS - 1)?;
        within("frame_cap", self.frame_cap, 20..=1_000)?;
        within("sides", self.sides, RuleChoices::SIDES)?;
        within("score_limit", self.score_limit, RuleChoices::SCORES)?;
        within("time_limit", self.time_limit, RuleChoices::SECONDS)?;
        within("port", Some(self.port), 1..=u16::MAX)?;
        within("max_players", Some(self.max_players), 1..=cinderkeep_engine::ServerConfig::MAX_PLAYERS)?;
        let Volumes { master, effects, ambience } = self.volumes;
        for (key, volume) in [("master", master), ("effects", effects), ("ambience", ambience)] {
            within(&format!("volumes.{key}"), Some(volume), 0.0..=1.0)?;
        }
        self.netcode
            .parse::<Netcode>()
            .map_err(|error| format!("netcode is {:?}, but {error}", self.netcode))?;
        // A missing map file does not make the settings invalid.
        if map_key::is_file(&self.map) {
            return Ok(());
        }
        Map::built_in(&self.map).map(drop).map_err(|error| error.to_string())
    }
}

fn first_version() -> u32 {
    1
}

fn within<T: PartialOrd + Display>(
    key: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    match value.filter(|value| !range.contains(value)) {
        Some(value) => Err(format!("{key} must be from {} to {}, not {value}", range.start(), range.end())),
        None => Ok(()),
    }
}
