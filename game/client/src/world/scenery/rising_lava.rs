//! The lava that fills the map in survival.

use super::{atlas, cells, tiles::LAVA_FRAMES_PER_SECOND};
use crate::world::render::colour::FLAME;
use crate::world::render::{ART_PIXELS_PER_TILE, Canvas, Sheet};
use cinderkeep_engine::glam::{IVec2, Vec2};

/// It goes behind the ground, so that a player who is in it can see the way out.
pub fn draw(canvas: &mut Canvas, sheet: Sheet, level: f32, seconds: f32) {
    let surface = Vec2::Y * (level * ART_PIXELS_PER_TILE).round() / ART_PIXELS_PER_TILE;
    let (min, max) = canvas.projection().bounds();
    let [min, max] = [min, max].map(|corner| (corner - surface).floor().as_ivec2());
    let frame = (seconds * LAVA_FRAMES_PER_SECOND) as u32 as u16;
    for cell in cells(min.max(IVec2::new(min.x, 0)), max) {
        let strip = if cell.y == 0 { atlas::LAVA_SURFACE } else { atlas::LAVA_BODY };
        canvas.sprite(
            strip.tiles(sheet, frame, cell.rem_euclid(strip.size_in_tiles()), 1),
            surface + cell.as_vec2(),
        );
    }
}

/// Tints all that is under the surface, so that it shows whatever art the map has in front of it.
pub fn draw_glow(canvas: &mut Canvas, level: f32) {
    let view = canvas.projection();
    let top = view.to_pixels(Vec2::Y * level).y.clamp(0.0, view.window().y);
    canvas.fill_between(Vec2::Y * top, view.window(), FLAME * 0.25);
}
