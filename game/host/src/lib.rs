//! Runs Cinderkeep matches. The dedicated server, hosting from the menu and solo play all start here.
//!
//! It does no I/O and has no clock or thread. What needs those is passed in as [`Services`].
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod error;
mod moderation;
mod player_key;
mod playlist;
mod prepared;
mod records;
mod replay;
mod replay_header;
mod room;
mod rooms;
mod rule_choices;
mod services;
mod settings;
mod shared_map;

pub use error::HostError;
pub use moderation::{Identifiers, Moderation};
pub use player_key::{PlayerKey, PlayerSecret};
pub use records::{MatchRecord, PlayerRecord, ServerRecords};
pub use replay::{KillMark, OpenError, Replay};
pub use replay_header::GameHeader;
pub use room::{Member, RoomHost};
pub use rooms::{HostSettings, PoolSettings, RoomSetups};
pub use rule_choices::{RuleChoices, check_setting, ignored_rules, within};
pub use services::Services;
pub use settings::{MatchSettings, RecordingSettings, excess_bots};
pub use shared_map::{LoadedMaps, SharedMap, check_mode};
