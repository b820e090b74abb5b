//! An engine server behind a socket: one task runs the match, and one for each client feeds it.

mod addresses;
mod admission;
mod allowance;
mod authority;
mod gate;
mod guest;
mod ledger;
mod limits;
mod listener;
mod refusals;
mod status;

pub use addresses::address_group;
pub(crate) use gate::Admin;
pub use gate::Gate;
pub use limits::Limits;
pub use listener::{Hosted, ListenError, Listener};
pub(crate) use refusals::Denial;
pub use refusals::Refusal;
pub use status::{PoolStatus, RoomStatus, ServerStatus};
