//! Shapes and colours in the world, on their way to pixels.

mod canvas;
pub mod colour;
mod projection;

pub use canvas::{BATCH_VERTICES, Canvas};
pub use colour::Colour;
pub use projection::Projection;
