//! Every setting, each declared once: as a flag, which [`crate::config`] also makes a key of the file.
//!
//! No flag here may require or exclude another, since that one may be in the file.

mod limits;
mod room;

pub use room::{PoolSize, RoomSettings};

use cinderkeep_host::HostPlan;
use cinderkeep_host::program::{LogFlags, within};
use cinderkeep_quic::internal::ParsedAddress;
use limits::LimitFlags;
use std::{net::SocketAddr, path::PathBuf};

const MAX_NAME_CHARACTERS: usize = 40;

// Those of the server as a whole.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Server")]
pub struct Settings {
    /// What lists of servers call it
    #[arg(long, value_name = "TEXT", default_value = "Cinderkeep", value_parser = parse_name)]
    pub name: String,

    /// Where to listen, as IP or IP:PORT; port 0 picks one [default: port 7777, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = cinderkeep_quic::parse_listen_address)]
    pub bind: Option<SocketAddr>,

    /// Announces the server on the local network, unless it listens on loopback
    #[arg(long, default_value_t = true)]
    pub lan: bool,

    /// Asks a home router to forward the port, by UPnP, and to close it again on exit
    #[arg(long)]
    pub upnp: bool,

    /// Where the server keeps its certificate and bans [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// Takes `cinderkeep-server admin` from other machines too, if it has the data folder's admin-secret.toml
    #[arg(long)]
    pub remote_admin: bool,

    /// Runs as a game server of Agones, and reports to its sidecar
    #[arg(long)]
    pub agones: bool,

    /// With Agones, the pod's terminationGracePeriodSeconds: after SIGTERM, matches may go on until 5 s before its end
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = within(0..=86_400_u64))]
    pub agones_grace_seconds: u64,

    /// The most rooms at once, those of quick match included
    #[arg(long, value_name = "N", default_value_t = HostPlan::default().max_rooms)]
    #[arg(value_parser = within(1..=1_024_u32))]
    pub max_rooms: u32,

    /// How many threads run the rooms [default: one for each core]
    #[arg(long, value_name = "N", value_parser = within(1..=256_usize))]
    pub threads: Option<usize>,

    #[command(flatten, next_help_heading = "Logs and metrics")]
    pub log: LogFlags,

    /// Serves /metrics for Prometheus and /health over HTTP at this IP:PORT, to anyone who can reach it
    #[arg(long, value_name = "ADDR", value_parser = parse_metrics_address)]
    pub metrics: Option<SocketAddr>,

    #[command(flatten, next_help_heading = "Network limits")]
    pub limits: LimitFlags,
}

fn parse_name(text: &str) -> Result<String, String> {
    let is_fit =
        (1..=MAX_NAME_CHARACTERS).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    is_fit
        .then(|| text.trim().into())
        .ok_or(format!("write from 1 to {MAX_NAME_CHARACTERS} characters, on one line"))
}

fn parse_metrics_address(text: &str) -> Result<SocketAddr, String> {
    text.parse().and_then(|parsed: ParsedAddress| parsed.socket_address(None)).map_err(|cause| {
        format!("{cause}; write IP:PORT, such as 127.0.0.1:9777, or 0.0.0.0:9777 for other machines")
    })
}
