//! The session layer's client, with its network on a thread of its own, since a window can block frames.

#[cfg(test)]
mod cache_tests;
pub(crate) mod channel;
mod inbox;
#[cfg(test)]
mod last_message_tests;
mod network;
mod options;
mod remote;
mod transport;

pub use options::ConnectOptions;
pub use remote::Remote;
