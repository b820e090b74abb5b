//! Sprites, shapes and light in the world, on their way to pixels.

mod canvas;
pub mod colour;
mod gallery;
mod layers;
mod light;
mod pane;
mod projection;
mod resampling;
mod shaders;
mod shapes;
mod sprite;
mod stage;
mod trim;

pub use canvas::Canvas;
pub use colour::Colour;
pub use gallery::{Bitmap, Cut, Frame};
pub use layers::{Backdrop, LAYERS};
pub use light::{Light, MAX_REACH_TILES};
pub use pane::Pane;
pub use projection::{ART_PIXEL, ART_PIXELS_PER_TILE, Projection};
pub use sprite::{Sheet, Sprite};
