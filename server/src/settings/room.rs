//! The settings in which one room or pool can differ from another.

use cinderkeep_engine::{ServerConfig, TickRate};
use cinderkeep_host::program::within;
use cinderkeep_host::recording::Recording;
use cinderkeep_host::{HostError, MatchFlags, MatchSettings, NetcodeFlags};
use clap::builder::NonEmptyStringValueParser;
use std::{path::PathBuf, time::Duration};

const BYTES_PER_KILOBIT: u32 = 125;

#[derive(clap::Args)]
#[command(next_help_heading = "Match")]
pub struct RoomSettings {
    /// What players must give to join
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    password: Option<String>,

    /// A room's seats, from 1 to 256
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_players)]
    #[arg(value_parser = within(1..=256_u32))]
    max_players: u32,

    /// How many may watch without a seat, from 0 to 128
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_spectators)]
    #[arg(value_parser = within(0..=128_u32))]
    max_spectators: u32,

    /// Seconds that a dropped player's seat and score are held, up to 600
    #[arg(long, value_name = "SECONDS", default_value_t = ServerConfig::default().reconnect_window.as_secs())]
    #[arg(value_parser = within(0..=600_u64))]
    reconnect_seconds: u64,

    /// Seconds without input after which a player becomes a spectator, up to 86400; 0 for no limit
    #[arg(long, value_name = "SECONDS", value_parser = within(0..=86_400_u64))]
    #[arg(default_value_t = MatchSettings::default().inactivity_limit.unwrap_or_default().as_secs())]
    inactive_seconds: u64,

    /// Bots to play; they give up their seats to people
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = within(0..=u32::MAX))]
    bots: u32,

    /// Whether bots play on while nobody is there [default: false]
    #[arg(long)]
    always_on: Option<bool>,

    /// The map to play first: a built-in one or a Tiled file [default: keep, or court for goals]
    #[arg(long, value_name = "NAME|FILE")]
    map: Option<PathBuf>,

    #[command(flatten)]
    play: MatchFlags,

    /// Saves every match as a replay in this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,

    /// Deletes the oldest replays there once they take more megabytes than this; 0 for no limit [default: 0]
    #[arg(long, value_name = "MB", value_parser = within(0..=u32::MAX))]
    record_max_mb: Option<u32>,

    #[command(flatten, next_help_heading = "Netcode")]
    netcode: NetcodeFlags,

    /// Ticks a second, from 20 to 128
    #[arg(long, value_name = "HZ", default_value_t = TickRate::default().hz(), value_parser = within(20..=128_u32))]
    tick_rate: u32,

    /// snapshots: how many a second, from 5 to the tick rate [default: the tick rate]
    #[arg(long, value_name = "HZ", value_parser = within(5..=128_u32))]
    snapshot_rate: Option<u32>,

    /// snapshots: how far lag compensation rewinds a shot, up to 1000; 0 turns it off, and more needs a
    /// build with `--features lag-compensation` [default: 400 in such a build]
    #[arg(long, value_name = "MS")]
    max_rewind_ms: Option<u64>,

    /// snapshots: lets players report their own hits, for friends who trust each other. The server still
    /// checks rate, range, walls and heat
    #[arg(long)]
    reported_hits: bool,

    /// snapshots: the most kilobits a second for each player, from 16 to 1000000 [default: 248]
    #[arg(long, value_name = "N", value_parser = within(16..=1_000_000_u32))]
    max_kbps: Option<u32>,
}

impl RoomSettings {
    /// The match, with no seed yet. Its maps have not been looked at.
    pub fn to_match(&self) -> Result<MatchSettings, HostError> {
        let mut server = self.netcode.config()?;
        server.tick_rate = TickRate::new(self.tick_rate)?;
        server.snapshot_rate = self.snapshot_rate;
        server.max_players = self.max_players;
        server.max_spectators = self.max_spectators;
        server.reconnect_window = Duration::from_secs(self.reconnect_seconds);
        server.max_rewind = self.max_rewind_ms.map_or(server.max_rewind, Duration::from_millis);
        server.max_bytes_per_second =
            self.max_kbps.map(|kbps| kbps * BYTES_PER_KILOBIT).or(server.max_bytes_per_second);
        server.password = self.password.clone();
        let max_mb = self.record_max_mb.unwrap_or(0);
        let asked = self.play.settings();
        let settings = MatchSettings {
            map: self.map.clone().unwrap_or(asked.map.clone()),
            bots: self.bots,
            always_on: self.always_on.filter(|&is_on| is_on),
            inactivity_limit: Some(Duration::from_secs(self.inactive_seconds)).filter(|it| !it.is_zero()),
            reported_hits: self.reported_hits,
            record: self.record.clone().map(|dir| Recording::capped(dir, max_mb)),
            server,
            ..asked
        };
        settings.check().map(|()| settings)
    }
}

// Keys of a pool's table, and no flags.
#[derive(clap::Args)]
pub struct PoolSize {
    #[arg(long, value_parser = within(1..=256_u32))]
    pub least: Option<u32>,
    #[arg(long, value_parser = within(1..=256_u32))]
    pub most: Option<u32>,
}
