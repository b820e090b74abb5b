//! Draws the map's jump pads.

use super::art;
use crate::world::render::colour::{self, rgb};
use crate::world::render::{Canvas, Colour};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{JumpPad, Map};

const GLOW: Colour = rgb(0x48b0e0);

pub fn draw(canvas: &mut Canvas, map: &Map, seconds: f32) {
    let view = canvas.projection();
    for JumpPad { position, .. } in map.jump_pads().iter().filter(|it| view.shows(it.position, 2.0)) {
        canvas.glow(position - Vec2::Y * 0.4, 1.2, colour::light(GLOW, 0.35));
        canvas.sprite(art::JUMP_PAD.looped(seconds * 2.0), *position);
    }
}
