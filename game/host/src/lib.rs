//! Runs Cinderkeep matches. The dedicated server, hosting from the menu and solo play all start here.

mod bots;
mod error;
mod flags;
mod host;
pub mod lan;
mod library;
mod machine;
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
pub use flags::MatchFlags;
pub use host::Host;
pub use machine::{NO_MULTICAST, data_dir, fresh_seed};
pub use netcode_flags::NetcodeFlags;
pub use plan::{HostPlan, PoolSettings};
pub use settings::MatchSettings;
