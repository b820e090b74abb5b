//! Why a match cannot be hosted.

use crate::recording::RecordError;
use cinderkeep_engine::ConfigError;
use cinderkeep_quic::internal::RoomError;
use cinderkeep_sim::{MapError, Say};
use std::path::PathBuf;

/// A reason that reads as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// The map is missing or faulty.
    #[error(transparent)]
    Map(#[from] MapError),
    /// The engine refuses a setting.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The folder for replays cannot be written.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A room or pool is ill named or unknown, or does not answer.
    #[error(transparent)]
    Room(#[from] RoomError),
    /// A line for the chat is blank or too long.
    #[error("a line of chat takes 1 to {} characters", Say::MAX_CHARACTERS)]
    Unsayable,
    /// A map has too few goals for the mode.
    #[error("the map {0:?} has no two goals, which the mode goals needs; the map court has four")]
    NoGoals(String),
    /// A map's new version lacks the goals that another room's rotation needs of it.
    #[error("the map {0:?} has no two goals now, and another room or pool plays it in the mode goals")]
    NoGoalsForOtherRoom(String),
    /// No map has the name, on a server that has maps from files.
    #[error("{error}; those from files are: {}", from_files.join(", "))]
    UnknownMap {
        /// It lists the built-in maps.
        error: MapError,
        /// The other maps' names.
        from_files: Vec<String>,
    },
    /// Several files hold a map of the name that was asked for.
    #[error("several maps have that name, so give one of the files {0:?}")]
    AmbiguousMap(Vec<PathBuf>),
    /// A flag was given that the netcode has no use for.
    #[error("{flag} does not go with the netcode {netcode}")]
    OtherNetcode {
        /// The flag.
        flag: &'static str,
        /// The netcode's name.
        netcode: &'static str,
    },
    /// The platform names no folder for a program's data.
    #[error("there is no home folder to keep data in: name a folder with --data-dir")]
    NoDataDir,
}
