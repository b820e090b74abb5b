//! Getting into a match: the list of maps, the player's key, the connection to a server in this process or elsewhere,
//! and what that server says of its room.

mod connection;
mod map_list;
pub mod player_secret;
mod room;

pub use connection::{ExitReason, MatchConnection, RemoteConnection};
pub use map_list::{MapEntry, MapList};
pub use room::{MatchResult, RoomState};
