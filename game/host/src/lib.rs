//! Runs Cinderkeep matches. The dedicated server, hosting from the menu and solo play all start here.
//!
//! It does no I/O and has no clock or thread. What needs those is passed in as [`Services`].
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod bots;
mod error;
mod pings;
mod playlist;
mod replay;
mod replay_header;
mod rooms;
mod rotation;
mod rule_choices;
mod services;
mod settings;
mod shared_map;

pub use error::HostError;
pub use replay::{KillMark, OpenError, Replay};
pub use replay_header::GameHeader;
pub use rooms::{HostSettings, PoolSettings};
pub use rule_choices::RuleChoices;
pub use services::Services;
pub use settings::{MatchSettings, RecordingSettings, excess_bots};
pub use shared_map::{LoadedMaps, SharedMap, check_mode};
