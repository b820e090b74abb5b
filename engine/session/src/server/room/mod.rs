//! One room: its match, its clients, and the supervisor that runs and restarts it.

mod clients;
mod event_log;
mod load_control;
mod running_match;
mod supervisor;

pub(super) use running_match::{DRAINING, Room, RoomServices};
pub(super) use supervisor::RoomLifetime;
pub use supervisor::{RoomState, RoomSupervisor};
