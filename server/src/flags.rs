//! The command line.

use cinderkeep_engine::{ServerConfig, TickRate};
use cinderkeep_host::recording::Recording;
use cinderkeep_host::{HostError, MatchFlags, MatchSettings, NetcodeFlags};
use clap::builder::NonEmptyStringValueParser;
use std::net::SocketAddr;
use std::{error::Error, ops::RangeInclusive, path::PathBuf, time::Duration};

const BYTES_PER_KILOBIT: u32 = 125;
/// From the least that the engine accepts to a gigabit.
const KBPS: RangeInclusive<u32> = 16..=1_000_000;

/// Runs a Cinderkeep match without a window. Ctrl-C tells the players and stops it.
#[derive(clap::Parser)]
#[command(version, allow_negative_numbers = true, args_conflicts_with_subcommands = true)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<crate::check_map::Command>,

    /// Where to listen, as IP or IP:PORT; port 0 picks one [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    pub bind: Option<SocketAddr>,

    /// Where the server keeps its certificate [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// The map to play first: a built-in one or a Tiled file [default: keep, or court for goals]
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<PathBuf>,

    /// Bots to play; they give up their seats to people
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bots: u32,

    #[command(flatten)]
    pub play: MatchFlags,

    #[command(flatten)]
    pub netcode: NetcodeFlags,

    /// Seats, from 1 to 256
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_players)]
    pub max_players: u32,

    /// How many may watch without a seat, from 0 to 128
    #[arg(long, value_name = "N", default_value_t = ServerConfig::default().max_spectators)]
    pub max_spectators: u32,

    /// Saves every match as a replay in this folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,

    /// Deletes the oldest replays there once they take more megabytes than this [default: no limit]
    #[arg(long, value_name = "MB", requires = "record", value_parser = clap::value_parser!(u32).range(1..))]
    pub record_max_mb: Option<u32>,

    /// Ticks a second, from 20 to 128
    #[arg(long, value_name = "HZ", default_value = "60", value_parser = parse_tick_rate)]
    pub tick_rate: TickRate,

    /// Snapshots a second, from 5 to the tick rate [default: the tick rate]
    #[arg(long, value_name = "HZ")]
    pub snapshot_rate: Option<u32>,

    /// How far lag compensation rewinds a shot, up to 1000; 0 turns it off, and more needs a
    /// build with `--features lag-compensation` [default: 400 in such a build]
    #[arg(long, value_name = "MS")]
    pub max_rewind_ms: Option<u64>,

    /// Lets players report their own hits, for friends who trust each other. The server still
    /// checks rate, range, walls and heat
    #[arg(long)]
    pub reported_hits: bool,

    /// The most kilobits a second of snapshots for each player, from 16 to 1000000 [default: 248]
    #[arg(long, value_name = "N", value_parser = parse_kbps)]
    pub max_kbps: Option<u32>,

    /// What players must give to join
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    pub password: Option<String>,
}

impl Flags {
    pub fn settings(&self) -> Result<MatchSettings, HostError> {
        let mut server = self.netcode.config()?;
        server.tick_rate = self.tick_rate;
        server.snapshot_rate = self.snapshot_rate;
        server.max_players = self.max_players;
        server.max_spectators = self.max_spectators;
        server.max_rewind = self.max_rewind_ms.map_or(server.max_rewind, Duration::from_millis);
        server.max_bytes_per_second =
            self.max_kbps.map(|kbps| kbps * BYTES_PER_KILOBIT).or(server.max_bytes_per_second);
        server.password = self.password.clone();
        server.seed = cinderkeep_host::fresh_seed();
        let max_bytes = self.record_max_mb.map(|megabytes| u64::from(megabytes) * 1_000_000);
        let asked = self.play.settings();
        Ok(MatchSettings {
            map: self.map.clone().unwrap_or(asked.map.clone()),
            bots: self.bots,
            reported_hits: self.reported_hits,
            record: self.record.clone().map(|dir| Recording { dir, max_bytes }),
            server,
            ..asked
        })
    }
}

fn parse_kbps(text: &str) -> Result<u32, String> {
    let kbps = text.parse().ok().filter(|kbps| KBPS.contains(kbps));
    kbps.ok_or_else(|| {
        format!("write a whole number of kilobits a second, from {} to {}", KBPS.start(), KBPS.end())
    })
}

fn parse_tick_rate(text: &str) -> Result<TickRate, Box<dyn Error + Send + Sync>> {
    Ok(TickRate::new(text.parse()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::Parser;

    #[test]
    fn kilobits_become_the_engines_bytes_and_the_default_is_as_stated() {
        let budget =
            |line: &str| Flags::parse_from(line.split(' ')).settings().unwrap().server.max_bytes_per_second;
        assert_eq!(budget("server --max-kbps 64"), Some(8_000));

        assert_eq!(budget("server"), budget("server --max-kbps 248"), "as --help says");
    }
}
