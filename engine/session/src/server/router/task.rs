//! Work that the router hands to its driver.

use crate::server::room::RoomSupervisor;
use cinderkeep_engine::Game;

/// Something for a driver to run.
pub enum Task<G: Game> {
    /// Poll it until it has closed.
    Room(RoomSupervisor<G>),
    /// Call it on a thread that runs no room.
    Blocking(Box<dyn FnOnce() + Send>),
}
