//! The visuals' side of the engine: a state to draw, and callbacks that can only read it.

mod lineup;
pub mod scene;
pub mod shown;
pub mod watch;
