//! An engine server behind a socket: one task runs the match, and one for each client feeds it.

mod admission;
mod allowance;
mod authority;
mod listener;

pub use listener::{Hosted, ListenError, Listener};
