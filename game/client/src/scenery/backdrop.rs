//! The hall behind the map: far windows, nearer pillars and chains, each sliding at its own pace.
//!
//! Software GL pays for every pixel, so the layers are narrow shapes on a cleared background.

use super::{cells, grain};
use crate::paint::colour::{self, FLAME, rgb};
use crate::paint::{Canvas, Colour, Finish};
use cinderkeep_engine::glam::{IVec2, Vec2, vec2};

pub const BACKGROUND: Colour = rgb(0x11101b);
const MOONLIGHT: Colour = rgb(0x1f2744);
const FAR_STONE: Colour = rgb(0x171624);
const PILLAR: Colour = rgb(0x1b1927);

pub fn draw(canvas: &mut Canvas, map_size: Vec2, seconds: f32) {
    canvas.with(Finish::Opaque, |canvas| {
        repeat(canvas, map_size, 0.25, vec2(11.0, 13.0), window);
        repeat(canvas, map_size, 0.5, vec2(16.0, 12.0), pillar);
    });
    repeat(canvas, map_size, 0.8, vec2(5.0, 5.0), |canvas, at, chance| {
        let age = (seconds * 0.12 + chance * 7.0).fract();
        let cinder = at + vec2(4.0 * chance + 0.6 * (seconds * 0.7 + chance * 50.0).sin(), 2.5 - 5.0 * age);
        canvas.rect(cinder, cinder + 0.06, colour::light(FLAME, 2.4 * age * (1.0 - age)));
    });
}

/// Draws `motif` on a grid that moves `pace` times as fast as the map does.
fn repeat(
    canvas: &mut Canvas,
    map_size: Vec2,
    pace: f32,
    spacing: Vec2,
    motif: impl Fn(&mut Canvas, Vec2, f32),
) {
    let (min, max) = canvas.projection().bounds();
    let origin = (map_size / 2.0).lerp(min.midpoint(max), 1.0 - pace);
    let [first, last] = [min, max].map(|corner| ((corner - origin) / spacing).floor().as_ivec2());
    for cell in cells(first, last + IVec2::ONE) {
        motif(canvas, origin + cell.as_vec2() * spacing, grain(cell));
    }
}

fn window(canvas: &mut Canvas, centre: Vec2, chance: f32) {
    let arch = [(-1.2, 3.0), (-1.2, -1.2), (-1.05, -2.0), (-0.62, -2.7), (0.0, -3.2)];
    let outline: [Vec2; 9] = std::array::from_fn(|at| match arch.get(at) {
        Some(&(x, y)) => centre + vec2(x, y),
        None => centre + Vec2::from(arch[8 - at]) * vec2(-1.0, 1.0),
    });
    canvas.facet(&outline, BACKGROUND.lerp(MOONLIGHT, 0.6 + 0.4 * chance));
    canvas.rect(centre + vec2(-0.07, -3.2), centre + vec2(0.07, 3.0), BACKGROUND);
    for y in [-1.2, 0.9] {
        canvas.rect(centre + vec2(-1.25, y), centre + vec2(1.25, y + 0.12), BACKGROUND);
    }
    canvas.rect(centre + vec2(-1.6, 3.0), centre + vec2(1.6, 3.35), FAR_STONE);
}

/// One storey of a pillar, with a chain hanging beside it.
fn pillar(canvas: &mut Canvas, centre: Vec2, chance: f32) {
    let shade = |corner: Vec2| colour::darkened(PILLAR, if corner.x < centre.x { 1.1 } else { 0.72 });
    canvas.shaded_rect(centre + vec2(-0.8, -6.0), centre + vec2(0.8, 6.05), shade);
    for (half_width, top, bottom) in [(1.0, -0.55, 0.55), (1.25, -0.22, 0.22)] {
        let paint = colour::darkened(PILLAR, half_width);
        canvas.rect(centre + vec2(-half_width, top), centre + vec2(half_width, bottom), paint);
    }
    let side = if chance < 0.5 { -1.1 } else { 1.1 };
    for link in 0..(6.0 + 10.0 * chance) as u8 {
        let at = centre + vec2(side, 0.22 + 0.3 * f32::from(link));
        let half_width = if link % 2 == 0 { 0.04 } else { 0.1 };
        canvas.rect(at - vec2(half_width, 0.0), at + vec2(half_width, 0.3), colour::darkened(PILLAR, 1.15));
    }
}
