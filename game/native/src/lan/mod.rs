//! Servers on the local network, announced and found by multicast DNS.
//!
//! An announcement holds only an address. All else is asked of the server itself.

mod announcement;
mod browser;
mod daemon;
mod heard;

pub use announcement::Announcement;
pub use browser::Browser;

const SERVICE: &str = "_cinderkeep._udp.local.";
