//! Builds and runs Cinderkeep's real programs, for the tests beside this crate.

#![warn(missing_docs)]

mod map_files;
mod player;
mod programs;
mod server_process;
mod waiting;

pub use map_files::{YARD, bulky_map};
pub use player::{Player, own_character, refusal};
pub use programs::program;
pub use server_process::ServerProcess;
pub use waiting::{KillOnDrop, PATIENCE, run_to_end, wait_for};
