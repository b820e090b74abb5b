//! The settings in which one room or pool can differ from another.

use cinderkeep_engine::{ServerConfig, TickRate};
use cinderkeep_host::{HostError, MatchSettings, RecordingSettings};
use cinderkeep_native::flags::{InRange, MatchFlags, NetcodeFlags};
use clap::builder::NonEmptyStringValueParser;
use serde::Deserialize;
use std::{path::PathBuf, time::Duration};

const BYTES_PER_KILOBIT: u32 = 125;

type Seats = InRange<1, { cinderkeep_engine::ServerConfig::MAX_PLAYERS }>;

#[derive(clap::Args, Deserialize)]
#[cfg_attr(test, derive(Debug))] // It would print the password.
#[serde(default = "super::defaults")]
pub struct RoomSettings {
    /// What players must give to join
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    password: Option<String>,

    /// A room's seats, from 1 to 1024
    #[arg(long, value_name = "N", default_value_t = InRange(ServerConfig::default().max_players))]
    max_players: Seats,

    /// How many may watch without a seat, from 0 to 128
    #[arg(long, value_name = "N", default_value_t = InRange(ServerConfig::default().max_spectators))]
    max_spectators: InRange<0, 128>,

    /// Seconds that a dropped player's seat and score are held, up to 600
    #[arg(long, value_name = "SECONDS", default_value_t = InRange(ServerConfig::default().reconnect_window.as_secs() as u32))]
    reconnect_seconds: InRange<0, 600>,

    /// Seconds without input after which a player becomes a spectator, up to 86400; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value_t = InRange(MatchSettings::default().inactivity_limit.unwrap_or_default().as_secs() as u32))]
    inactive_seconds: InRange<0, 86_400>,

    /// Bots to play; they give up their seats to people
    #[arg(long, value_name = "N", default_value_t = InRange(0))]
    bots: InRange<0, { u32::MAX }>,

    /// Whether bots play on while nobody is there
    #[arg(long, default_value_t = false)]
    always_on: bool,

    /// The map to play first: a built-in one or a Tiled file [default: keep, or one that suits the mode]
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<PathBuf>,

    #[command(flatten)]
    #[serde(flatten)]
    pub rules: MatchFlags,

    #[command(flatten)]
    #[serde(flatten)]
    people: super::people::PeopleSettings,

    /// Saves every match as a replay in this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,

    /// Deletes the oldest replays there once they take more megabytes than this; 0 for no limit [default: 0]
    #[arg(long, value_name = "MB")]
    pub record_max_mb: Option<InRange<0, { u32::MAX }>>,

    #[command(flatten, next_help_heading = "Netcode")]
    #[serde(flatten)]
    netcode: NetcodeFlags,

    /// Ticks a second, from 20 to 128
    #[arg(long, value_name = "HZ", default_value_t = InRange(TickRate::default().hz()))]
    tick_rate: InRange<20, 128>,

    /// snapshots: how many a second, from 5 to the tick rate [default: the tick rate]
    #[arg(long, value_name = "HZ")]
    snapshot_rate: Option<InRange<5, 128>>,

    /// snapshots: how far lag compensation rewinds a shot, up to 1000; 0 turns it off, and more needs a
    /// build with `--features lag-compensation` [default: 400 in such a build]
    #[arg(long, value_name = "MS")]
    max_rewind_ms: Option<u64>,

    /// snapshots: lets players report their own hits, for friends who trust each other. The server still
    /// checks rate, range, walls and heat
    #[arg(long, default_value_t = false)]
    reported_hits: bool,

    /// snapshots: the most kilobits a second for each player, from 16 to 1000000 [default: 248]
    #[arg(long, value_name = "N")]
    max_kbps: Option<InRange<16, 1_000_000>>,
}

impl RoomSettings {
    /// The match, with no seed yet. Its maps have not been read.
    pub fn to_match(&self) -> Result<MatchSettings, HostError> {
        let mut server = self.netcode.config()?;
        server.tick_rate = TickRate::new(self.tick_rate.0)?;
        server.snapshot_rate = self.snapshot_rate.map(|hz| hz.0);
        server.max_players = self.max_players.0;
        server.max_spectators = self.max_spectators.0;
        server.reconnect_window = Duration::from_secs(self.reconnect_seconds.0.into());
        server.max_rewind = self.max_rewind_ms.map_or(server.max_rewind, Duration::from_millis);
        server.max_bytes_per_second =
            self.max_kbps.map(|kbps| kbps.0 * BYTES_PER_KILOBIT).or(server.max_bytes_per_second);
        server.password = self.password.clone();
        let (base, max_mb) =
            (self.people.apply_to(self.rules.settings()), self.record_max_mb.map_or(0, |mb| mb.0));
        let settings = MatchSettings {
            map: self.map.clone().unwrap_or(base.map.clone()),
            bots: self.bots.0,
            always_on: self.always_on,
            inactivity_limit: Some(Duration::from_secs(self.inactive_seconds.0.into()))
                .filter(|it| !it.is_zero()),
            reported_hits: self.reported_hits,
            record: self.record.clone().map(|dir| RecordingSettings::capped(dir, max_mb)),
            server,
            ..base
        };
        settings.check().map(|()| settings)
    }
}

// These are only keys of a pool's section. The command line does not offer them.
#[derive(clap::Args, Deserialize)]
#[command(next_help_heading = "Pool")]
pub struct PoolSize {
    pub least: Option<Seats>,
    pub most: Option<Seats>,
}
