//! Replays as files: written while a match runs, listed, and played.

mod folder;
mod listing;
mod names;
mod opening;
mod recorder;
mod space;
mod status;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use folder::ReplayFolder;
pub use listing::{ReplayList, ReplaySummary, list};
pub use names::EXTENSION;
pub use opening::open_replay;
pub use recorder::Recorder;
pub use status::RecordingMonitor;
