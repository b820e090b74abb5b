//! Shapes and colours in the world, on their way to pixels.

mod canvas;
pub mod colour;
mod finish;
mod pane;
mod projection;
mod shapes;

pub use canvas::{BATCH_VERTICES, Canvas};
pub use colour::Colour;
pub use finish::Finish;
pub use pane::Pane;
pub use projection::Projection;
