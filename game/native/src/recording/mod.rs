//! Replays as files: written while a match runs, listed, and played.

mod about;
mod folder;
mod listing;
mod names;
mod recorder;
mod replay;
mod space;
mod status;
#[cfg(test)]
mod tests;
mod writer;

pub use listing::{Listing, Summary, list};
pub use names::EXTENSION;
pub(crate) use recorder::Recorder;
pub use recorder::{RecordError, Recording};
pub use replay::{KillMark, OpenError, Replay};
pub(crate) use status::RecorderStatus;
pub use status::RecordingMonitor;
