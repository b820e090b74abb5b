//! Engine servers behind a socket: a task runs each room's match, and one for each client reads its messages.

mod addresses;
mod admission;
mod allowance;
mod gate;
mod guest;
mod ledger;
mod limits;
mod listener;
mod network;
mod refusals;
mod rooms;
mod status;

pub use addresses::address_group;
pub(crate) use gate::Admin;
pub use gate::Gate;
pub use limits::Limits;
pub use listener::{Hosted, ListenError, Listener};
pub(crate) use network::Connection;
#[cfg(test)]
pub(crate) use network::Network;
pub(crate) use refusals::Denial;
pub use refusals::Refusal;
pub use rooms::{Control, Counters, Histogram, Match, Person, RoomError, Rooms};
pub use status::{PoolStatus, RoomStatus, ServerStatus};
