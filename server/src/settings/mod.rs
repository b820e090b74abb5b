//! Every setting, declared once. clap reads a field as a flag, and serde as a key of the [config file](crate::config).
//!
//! No flag here may require or exclude another, since that one may be in the file.

mod limits;
mod people;
mod room;
mod web;

pub use people::VoteChoice;
pub use room::{PoolSize, RoomSettings};
pub use web::WebSettings;

use cinderkeep_host::HostSettings;
use cinderkeep_native::flags::{InRange, deserialize_text};
use cinderkeep_native::log::LogFlags;
use cinderkeep_quic::address::{DirectoryUrl, ParsedAddress};
use clap::{ArgAction, ArgMatches, Args, Command};
use limits::LimitSettings;
use serde::{Deserialize, Deserializer};
use std::{net::SocketAddr, path::PathBuf, sync::LazyLock};

const MAX_NAME_CHARACTERS: usize = 40;

/// The settings of the server as a whole, and those that its rooms inherit.
#[derive(Args, Deserialize)]
#[cfg_attr(test, derive(Debug))]
#[serde(default = "defaults")]
#[command(next_help_heading = "Server")]
pub struct ServerSettings {
    /// What lists of servers call it
    #[arg(long, value_name = "TEXT", default_value = "Cinderkeep", value_parser = parse_name)]
    #[serde(deserialize_with = "name")]
    pub name: String,

    /// Where to listen, as IP or IP:PORT; port 0 picks one [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    #[serde(deserialize_with = "bind")]
    pub bind: Option<SocketAddr>,

    /// Announces the server on the local network, unless it listens on loopback
    #[arg(long, default_value_t = true)]
    pub lan: bool,

    /// Asks a home router to forward the port, by UPnP, and to close it again on exit
    #[arg(long, default_value_t = false)]
    pub upnp: bool,

    /// Registers with this directory, whose link then lets friends in behind any router
    #[arg(long, value_name = "URL")]
    #[serde(deserialize_with = "directory")]
    pub directory: Option<DirectoryUrl>,

    /// Also appears in the directory's list of servers, for anyone to join
    #[arg(long, default_value_t = false)]
    pub listed: bool,

    /// Where the server keeps its certificate and bans [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// Takes `cinderkeep-server admin` from other machines too, if it has the data folder's admin-secret.toml
    #[arg(long, default_value_t = false)]
    pub remote_admin: bool,

    /// Runs as a game server of Agones, and reports to its sidecar
    #[arg(long, default_value_t = false)]
    pub agones: bool,

    /// With Agones, the pod's terminationGracePeriodSeconds: after SIGTERM, matches may go on until 5 s before its end
    #[arg(long, value_name = "SECONDS", default_value_t = InRange(30))]
    pub agones_grace_seconds: InRange<0, 86_400>,

    /// The most rooms at once, those of quick match included
    #[arg(long, value_name = "N", default_value_t = InRange(HostSettings::default().max_rooms))]
    pub max_rooms: InRange<1, 1_024>,

    /// How many threads the rooms share, and how many heavy rooms get their own [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<InRange<1, 256>>,

    #[command(flatten, next_help_heading = "Browsers")]
    #[serde(flatten)]
    pub web: web::WebSettings,

    #[command(flatten, next_help_heading = "Match")]
    #[serde(flatten)]
    pub room: RoomSettings,

    #[command(flatten, next_help_heading = "Logs and metrics")]
    #[serde(flatten)]
    pub log: LogFlags,

    /// Appends a line of JSON to this file for each finished match
    #[arg(long, value_name = "FILE")]
    pub match_log: Option<PathBuf>,

    /// Serves /metrics for Prometheus and /health over HTTP at this IP:PORT, to anyone who can reach it
    #[arg(long, value_name = "ADDR", value_parser = parse_metrics_address)]
    #[serde(deserialize_with = "metrics")]
    pub metrics: Option<SocketAddr>,

    #[command(flatten, next_help_heading = "Network limits")]
    #[serde(flatten)]
    pub limits: LimitSettings,
}

/// The settings as flags. A switch also takes `=false`, or it could not override the file.
pub fn flags() -> Command {
    ServerSettings::augment_args(Command::new("")).mut_args(|flag| {
        if !matches!(flag.get_action(), ArgAction::SetTrue) {
            return flag;
        }
        let flag = flag.action(ArgAction::Set).num_args(0..=1).require_equals(true);
        flag.default_missing_value("true").value_name("BOOL").hide_possible_values(true)
    })
}

/// A key that the file leaves out has its flag's default.
fn defaults<T: Args>() -> T {
    static NO_FLAGS: LazyLock<ArgMatches> = LazyLock::new(|| flags().get_matches_from([""]));
    T::from_arg_matches(&NO_FLAGS).expect("no flag is required")
}

fn name<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    deserialize_text(input, parse_name)
}

fn bind<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    deserialize_text(input, cinderkeep_quic::parse_listen_address).map(Some)
}

fn directory<'de, D: Deserializer<'de>>(input: D) -> Result<Option<DirectoryUrl>, D::Error> {
    deserialize_text(input, str::parse).map(Some)
}

fn metrics<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    deserialize_text(input, parse_metrics_address).map(Some)
}

fn parse_name(text: &str) -> Result<String, String> {
    let is_valid =
        (1..=MAX_NAME_CHARACTERS).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    is_valid
        .then(|| text.trim().into())
        .ok_or(format!("write from 1 to {MAX_NAME_CHARACTERS} characters, on one line"))
}

pub fn parse_metrics_address(text: &str) -> Result<SocketAddr, String> {
    text.parse().and_then(|parsed: ParsedAddress| parsed.socket_address(None)).map_err(|cause| {
        format!("{cause}; write IP:PORT, such as 127.0.0.1:9777, or 0.0.0.0:9777 for other machines")
    })
}
