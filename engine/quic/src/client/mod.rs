//! An engine client whose network runs on its own thread, since a window can block frames.

pub(crate) mod address;
mod cache;
pub(crate) mod channel;
pub(crate) mod dial;
mod inbox;
mod line;
mod network;
mod options;
mod pulse;
mod recovery;
mod remote;
mod socket;

pub use options::ConnectOptions;
pub use remote::Remote;

#[cfg(test)]
mod cache_tests;
#[cfg(test)]
mod last_call_tests;
#[cfg(test)]
mod tests;
