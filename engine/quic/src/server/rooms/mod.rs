//! Many matches behind one socket.
//!
//! The [`Router`] sends each client to a room. A room's keeper holds it while it sleeps, lends it to
//! a thread while it plays, and replaces it if it fails. The directory is all that they share.

mod control;
mod counters;
mod directory;
mod keeper;
mod matches;
mod orders;
mod overload;
mod peers;
mod plan;
mod pool;
mod pool_share;
mod room;
mod router;
mod threads;

pub use control::{Control, Person, RoomError};
pub use counters::{Counters, Histogram, RoomCounters};
pub use matches::Match;
pub use plan::{Rooms, check_room_name};
pub(super) use router::Router;
