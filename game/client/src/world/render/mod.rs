//! The 2D renderer: sprites, shapes and lighting.

mod canvas;
pub mod colour;
mod light;
mod map_image_drawing;
mod map_images;
mod parallax;
mod projection;
mod resampling;
mod scenery_buffer;
mod scenery_pass;
mod shaders;
mod shapes;
mod sprite;
mod trim;
mod viewport;

pub use canvas::Canvas;
pub use colour::Colour;
pub use light::{Light, MAX_REACH_TILES};
pub use map_images::{Bitmap, ImageRect, ScreenQuad};
pub use parallax::{Backdrop, LAYERS};
pub use projection::{ART_PIXEL, ART_PIXELS_PER_TILE, Projection};
pub use sprite::{Sheet, Sprite};
pub use viewport::Viewport;
