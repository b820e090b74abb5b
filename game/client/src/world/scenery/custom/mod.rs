//! Draws a map's own art: unlit, and as Tiled shows it.

mod layout;
#[cfg(test)]
mod tests;

use crate::world::render::{Bitmap, Canvas, Colour};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::Map;
use cinderkeep_sim::art::{Art, Depth, Image};
use layout::LayerLayout;
use std::hash::{DefaultHasher, Hasher};

/// How many cells and repeats a frame may look at for each depth.
const MAX_STEPS: usize = 2_000_000;

pub struct CustomArt {
    /// A hash that identifies this map's images.
    key: u64,
    overhang: Vec2,
}

impl CustomArt {
    pub fn of(map: &Map) -> Option<Self> {
        let (overhang, mut hasher) = (layout::overhang(map.art()?), DefaultHasher::new());
        hasher.write(map.package());
        Some(Self { key: hasher.finish(), overhang })
    }

    /// Whether the art can be drawn in this frame. It cannot while it is being decoded, or if it is damaged.
    pub fn begin_frame(&self, canvas: &mut Canvas, map: &Map) -> bool {
        canvas.load_map_images(self.key, || {
            let map = map.clone();
            let decode = |image: &Image| Some(Bitmap::from_rgba(image.size_pixels.x, image.decode()?));
            move || map.art()?.images.iter().map(decode).collect()
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, art: &Art, depth: Depth, seconds: f32) {
        let (view, overhang) = (canvas.projection(), self.overhang);
        let mut layout =
            LayerLayout { art, view, overhang, time_ms: (seconds * 1000.0) as u64, steps_left: MAX_STEPS };
        for layer in art.layers.iter().filter(|layer| layer.depth == depth && layer.tint[3] > 0) {
            let tint = premultiplied(layer.tint);
            if layout
                .lay_out(layer, |rect, frame, opacity| canvas.map_image(rect, frame, tint * opacity))
                .is_none()
            {
                return canvas.disable_map_images("it has too much to draw in one view");
            }
        }
    }
}

pub fn premultiplied(rgba: [u8; 4]) -> Colour {
    let colour = Colour::from(rgba.map(f32::from)) / 255.0;
    colour.with_w(1.0) * colour.w
}
