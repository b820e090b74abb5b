//! The flags that choose a netcode, which every program shares.

use cinderkeep_engine::{Netcode, ServerConfig};
use cinderkeep_host::{HostError, MatchSettings};
use std::time::Duration;

/// The netcode and its options. A flag that is not given is `None`.
#[derive(clap::Args, Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct NetcodeFlags {
    /// snapshots, lockstep, adaptive, paced or rollback [default: snapshots]
    #[arg(long, value_name = "NETCODE")]
    #[serde(deserialize_with = "super::values::from_str")]
    pub netcode: Option<Netcode>,

    /// lockstep: how long every input waits, from 1 to 1000 [default: 150]
    #[arg(long, value_name = "MS")]
    pub input_delay_ms: Option<u64>,

    /// rollback: how late an input may be and still count on its tick, up to 500 [default: 250]
    #[arg(long, value_name = "MS")]
    pub rollback_window_ms: Option<u64>,

    /// rollback: how much of another player's guessed movement fades every 1/120 s [default: 3]
    #[arg(long, value_name = "PERCENT")]
    pub guess_decay: Option<f32>,

    /// rollback: how fast the picture eases to a correction, from 1 to 1000 a second [default: 15]
    #[arg(long, value_name = "RATE")]
    pub easing: Option<f32>,

    /// All but snapshots: how often clients compare their state with the server's [default: 250]
    #[arg(long, value_name = "MS")]
    pub hash_interval_ms: Option<u64>,
}

impl NetcodeFlags {
    /// The defaults for the netcode, with these options. An option of another netcode is an error.
    pub fn config(&self) -> Result<ServerConfig, HostError> {
        let (mut netcode, mut unused) = (self.netcode.unwrap_or_default(), self.clone());
        let time = |flag: &mut Option<u64>, default| flag.take().map_or(default, Duration::from_millis);
        match &mut netcode {
            Netcode::Lockstep { delay, .. } => *delay = time(&mut unused.input_delay_ms, *delay),
            Netcode::Rollback { window, decay, easing, .. } => {
                *window = time(&mut unused.rollback_window_ms, *window);
                *decay = unused.guess_decay.take().map_or(*decay, |percent| percent / 100.0);
                *easing = unused.easing.take().unwrap_or(*easing);
            }
            _ => {}
        }
        let mut config = MatchSettings::default_server_config(netcode);
        if netcode != Netcode::Snapshots {
            config.hash_interval = time(&mut unused.hash_interval_ms, config.hash_interval);
        }
        let flags = [
            ("--input-delay-ms", unused.input_delay_ms.is_some()),
            ("--rollback-window-ms", unused.rollback_window_ms.is_some()),
            ("--guess-decay", unused.guess_decay.is_some()),
            ("--easing", unused.easing.is_some()),
            ("--hash-interval-ms", unused.hash_interval_ms.is_some()),
        ];
        match flags.into_iter().find(|(_, is_unused)| *is_unused) {
            Some((flag, _)) => Err(HostError::OtherNetcode { flag, netcode: netcode.name() }),
            None => Ok(config),
        }
    }
}
