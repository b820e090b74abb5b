//! Presentation: the scene to draw, and read-only callbacks for its changes.

pub mod object;
mod objects;
mod relative;
pub mod scene;
pub mod watch;
