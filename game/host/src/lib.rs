//! Runs Cinderkeep matches. The dedicated server, hosting from the menu and solo play all start here.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod bots;
mod error;
mod host;
pub mod lan;
mod machine;
mod map_library;
mod match_flags;
mod netcode_flags;
mod pings;
mod plan;
mod playlist;
pub mod program;
pub mod recording;
mod rotation;
pub mod router;
mod settings;

pub use error::HostError;
pub use host::Host;
pub use machine::{NO_MULTICAST, data_dir, fresh_seed};
pub use match_flags::{MatchFlags, excess_bots};
pub use netcode_flags::NetcodeFlags;
pub use plan::{HostPlan, PoolSettings};
pub use settings::MatchSettings;
