//! Builds and runs Cinderkeep's real programs, for the tests beside this crate.

#![warn(missing_docs)]

mod internet;
mod map_files;
mod network;
mod other_build;
mod player;
mod programs;
mod server_process;
mod stand_in_router;
mod waiting;

pub use internet::{Internet, Namespace, NatKind, PUBLIC_IP};
pub use map_files::{YARD, bulky_map};
pub use network::{LAN_HOST, LAN_ROUTER, has_own_network, in_own_network};
pub use other_build::OtherBuild;
pub use player::{Player, own_character, refusal};
pub use programs::program;
pub use server_process::ServerProcess;
pub use stand_in_router::{RouterState, StandInRouter};
pub use waiting::{KillOnDrop, PATIENCE, run_to_end, wait_for};
