//! Getting into a match: the lists of maps and servers, launching and connecting.

mod connection;
mod launch;
mod map_list;
mod recording_notice;
pub mod server_list;

pub use connection::{ExitReason, HostInfo, MatchConnection};
pub use launch::{LaunchMode, LaunchOptions, Listen, prepare_to_host, replays_folder};
pub use map_list::{MapEntry, MapList};
pub use recording_notice::RecordingNotice;
