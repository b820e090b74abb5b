//! Dust that drifts in the air. Each speck's position is a function of the time, so none is stored.

use super::{atlas, cell_hash, cells, look::Look};
use crate::world::render::Canvas;
use cinderkeep_engine::glam::vec2;

pub fn draw(canvas: &mut Canvas, look: &Look, seconds: f32) {
    let (min, max) = canvas.projection().bounds();
    let mote = atlas::MOTE.sprite(look.sheet(), 0, vec2(0.0, 0.0));
    // Two swarms at different speeds, or the air would seem to move as one sheet.
    for (swarm, pace) in [(0, 0.6), (4, 1.0)] {
        let (blown, spacing) = (look.wind * pace * seconds, look.mote_spacing * std::f32::consts::SQRT_2);
        let [first, last] = [min - 1.0, max + 1.0].map(|it| ((it - blown) / spacing).floor().as_ivec2());
        for cell in cells(first, last) {
            let home = (cell.as_vec2() + vec2(cell_hash(cell, swarm), cell_hash(cell, swarm + 1))) * spacing;
            let time = seconds * (0.6 + cell_hash(cell, swarm + 2)) + 9.0 * cell_hash(cell, swarm + 3);
            let wander = vec2(0.6 * time.sin(), 0.3 * (1.3 * time).cos());
            canvas.sprite(
                mote.tint(look.motes * pace * (0.6 + 0.4 * (2.0 * time).sin())),
                home + blown + wander,
            );
        }
    }
}
