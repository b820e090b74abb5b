//! Replays as files: written while a match runs, listed, and played.

mod folder;
mod header;
mod listing;
mod names;
mod recorder;
mod replay;
mod space;
mod status;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use folder::ReplayFolder;
pub use listing::{ReplayList, ReplaySummary, list};
pub use names::EXTENSION;
pub(crate) use recorder::Recorder;
pub use replay::{KillMark, OpenError, Replay};
pub use status::RecordingMonitor;
