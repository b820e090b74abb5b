//! Engine servers behind a socket: a task runs each room's match, and one for each client reads its messages.

mod addresses;
mod admission;
mod allowance;
mod binding;
mod error;
mod gate;
mod guest;
mod hosted;
mod ledger;
mod limits;
mod listener;
mod network;
mod refusals;
mod rooms;
mod status;

pub use binding::parse_listen_address;
pub use error::ListenError;
pub(crate) use gate::Admin;
pub use gate::Gate;
pub use hosted::Hosted;
pub use limits::Limits;
pub use listener::Listener;
pub(crate) use network::Connection;
#[cfg(test)]
pub(crate) use network::Network;
pub(crate) use refusals::Denial;
pub use refusals::Refusal;
pub use rooms::{
    Control, Counters, Histogram, Match, Person, RoomCounters, RoomError, Rooms, check_room_name,
};
pub use status::{PoolStatus, RoomStatus, ServerStatus};
