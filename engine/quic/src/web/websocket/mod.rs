//! The game's packets over a WebSocket. Each is one binary message: a byte for its kind, and then the payload.

mod metered;
mod pings;
mod state;
mod task;
mod transport;

pub(super) use task::serve;
