//! Shapes and colours in the world, on their way to pixels.

mod canvas;
pub mod colour;
mod finish;
mod projection;
mod shapes;

pub use canvas::{BATCH_VERTICES, Canvas};
pub use colour::Colour;
pub use finish::Finish;
pub use projection::Projection;
