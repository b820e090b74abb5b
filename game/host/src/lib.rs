//! Runs Cinderkeep matches. The dedicated server, hosting from the menu and solo play all start here.

mod bots;
mod error;
mod machine;
pub mod program;
mod settings;

pub use error::HostError;
pub use machine::{data_dir, fresh_seed};
pub use settings::MatchSettings;
