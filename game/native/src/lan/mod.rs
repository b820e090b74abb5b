//! Servers on the local network, announced and found by multicast DNS.
//!
//! An announcement holds only an address. Clients query the server for the rest.

mod advertisement;
mod daemon;
mod discovery;
mod server_list;

pub use advertisement::Advertisement;
pub use discovery::Discovery;

const SERVICE: &str = "_cinderkeep._udp.local.";
