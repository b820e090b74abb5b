//! Getting into a match: the list of maps, and the connection to a server in this process or elsewhere.

mod connection;
mod map_list;

pub use connection::{ExitReason, MatchConnection, RemoteConnection};
pub use map_list::{MapEntry, MapList};
