//! Helpers for any program that draws a match. The rules do not use them.

mod firebombs;
mod registry;
mod tracers;
mod tuning;

pub use firebombs::{FirebombTracker, TrackedFirebomb};
pub use registry::{Announcement, Registries, Registry};
pub use tracers::Tracer;
pub use tuning::DrawingTuning;
