//! Why a replay cannot be written or played.

use super::VERSION;

/// Each displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes are something else.
    #[error("it is not a replay")]
    NotAReplay,
    /// It has this format version, which is newer than this build.
    #[error("a newer version wrote it (format {0}; this one reads up to {VERSION}): update to watch it")]
    Newer(u32),
    /// It was recorded by the game of this name.
    #[error("it is a replay of another game, {0:?}")]
    OtherGame(String),
    /// It is cut off before the end of its first block.
    #[error("it ends before its first tick")]
    Empty,
    /// Some of its bytes have changed.
    #[error("it is damaged at byte {offset}: {reason}")]
    Damaged {
        /// Where the part that is damaged begins.
        offset: u64,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Its source failed, with this message.
    #[error("{0}")]
    Unreadable(String),
    /// The match is past one of the format's limits, or its frames do not follow one another.
    #[error("the match cannot be recorded: {0}")]
    Unrecordable(&'static str),
}

impl From<std::io::Error> for ReplayError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// What is wrong with a part of the file, before its offset is known.
pub(super) type Reason = &'static str;

pub(super) fn damaged_at(offset: u64) -> impl Fn(Reason) -> ReplayError {
    move |reason| ReplayError::Damaged { offset, reason }
}
