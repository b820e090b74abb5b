//! The visuals' side of the engine: a state to draw, and callbacks that can only read it.

pub mod scene;
pub mod shown;
pub mod watch;
