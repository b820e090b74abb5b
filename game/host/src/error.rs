//! Why a match cannot be hosted.

use cinderkeep_engine::ConfigError;
use cinderkeep_session::RoomError;
use cinderkeep_sim::{MapError, Mode, Say};
use std::path::PathBuf;

/// Each message is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("cannot record in {dir:?}: {reason}")]
    Record { dir: PathBuf, reason: String },
    /// A room or pool has an invalid name, is unknown or does not answer.
    #[error(transparent)]
    Room(#[from] RoomError),
    /// A room would not carry out a command, for this reason.
    #[error("{0}")]
    Refused(String),
    #[error("a line of chat takes 1 to {} characters", Say::MAX_CHARACTERS)]
    InvalidChatLine,
    #[error("the map {map:?} lacks {lacking}, which the mode {mode} needs; try the map {}", mode.default_map())]
    UnfitMap { map: String, mode: Mode, lacking: &'static str },
    /// A map's new version lacks what another room's rotation needs of it.
    #[error("another room or pool plays it too, and {0}")]
    UnfitForOtherRoom(Box<Self>),
    /// No map has the name, on a server that has maps from files.
    #[error("{error}; those from files are: {}", from_files.join(", "))]
    UnknownMap { error: MapError, from_files: Vec<String> },
    #[error("several maps have that name, so give one of the files {0:?}")]
    AmbiguousMap(Vec<PathBuf>),
    #[error("{flag} does not go with the netcode {netcode}")]
    OtherNetcode { flag: &'static str, netcode: &'static str },
}
