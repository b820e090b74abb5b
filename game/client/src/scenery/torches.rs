//! Torches, and the patch of wall that each one lights.

use super::{cells, grain, size_of, tile_at};
use crate::paint::colour::{self, FLAME, FLAME_CORE, rgb};
use crate::paint::{Canvas, Colour, Finish};
use cinderkeep_engine::glam::{IVec2, Vec2, vec2};
use cinderkeep_sim::{Map, Tile};

const SPACING_TILES: f32 = 10.0;
const WALL_RADIUS_TILES: f32 = 3.2;
const LIT_WALL: Colour = rgb(0x74442a);
const SCORCHED_WALL: Colour = rgb(0xe08a3c);
const IRON: Colour = rgb(0x1a1519);

/// Above head height over floors, in open air, and well apart.
pub fn place(map: &Map) -> Vec<Vec2> {
    let mut floors: Vec<IVec2> =
        cells(IVec2::ZERO, size_of(map) - 1).filter(|&at| has_room(map, at)).collect();
    floors.sort_by(|&one, &other| grain(one).total_cmp(&grain(other)));
    let mut torches: Vec<Vec2> = Vec::new();
    for torch in floors.into_iter().map(|floor| floor.as_vec2() + vec2(0.5, -2.5)) {
        if torches.iter().all(|other| other.distance(torch) >= SPACING_TILES) {
            torches.push(torch);
        }
    }
    torches
}

fn has_room(map: &Map, floor: IVec2) -> bool {
    let stands = |cell| matches!(tile_at(map, cell), Tile::Solid | Tile::Platform);
    cells(floor - IVec2::X, floor + IVec2::X).all(stands)
        && cells(floor + IVec2::new(-1, -3), floor + IVec2::new(1, -1))
            .all(|it| tile_at(map, it) == Tile::Empty)
}

pub fn draw(canvas: &mut Canvas, torches: &[Vec2], seconds: f32) {
    let projection = canvas.projection();
    let in_view = torches.iter().filter(|&&torch| projection.shows(torch, WALL_RADIUS_TILES));
    let out_of_step = in_view.map(|&torch| (torch, seconds + 40.0 * grain(torch.as_ivec2())));
    // Bricks that fade into the dark, so that a torch does not hang in front of the far backdrop.
    canvas.with(Finish::BlendedBricks, |canvas| {
        for (torch, time) in out_of_step.clone() {
            let [near, far] = [SCORCHED_WALL, LIT_WALL * 0.8].map(|it| colour::darkened(it, flicker(time)));
            canvas.rings(torch, [(0.0, near), (1.1, far), (WALL_RADIUS_TILES, Colour::ZERO)]);
        }
    });
    out_of_step.for_each(|(torch, time)| draw_torch(canvas, torch, time));
}

fn flicker(time: f32) -> f32 {
    1.0 + 0.06 * (time * 11.0).sin() + 0.05 * (time * 17.3).sin()
}

fn draw_torch(canvas: &mut Canvas, torch: Vec2, time: f32) {
    canvas.rect(torch + vec2(-0.055, 0.2), torch + vec2(0.055, 0.8), IRON);
    let cup = [vec2(-0.22, 0.12), vec2(0.22, 0.12), vec2(0.1, 0.34), vec2(-0.1, 0.34)];
    canvas.facet(&cup.map(|corner| torch + corner), IRON);
    for (size, paint) in [(1.0, FLAME), (0.58, FLAME_CORE)] {
        let tip = vec2(0.07 * (time * 7.0).sin(), -0.68 * flicker(time).powi(2));
        let flame = [vec2(-0.11, 0.0), vec2(-0.19, -0.18), tip, vec2(0.19, -0.18), vec2(0.11, 0.0)];
        canvas.polygon(&flame.map(|corner| torch + vec2(0.0, 0.12) + corner * size), paint);
    }
    for ember in [0.0, 0.37, 0.71] {
        let age = (time * 0.55 + ember).fract();
        let at = torch + vec2(0.35 * age * (time * 2.0 + ember * 20.0).sin(), -0.4 - 1.6 * age);
        canvas.rect(at, at + 0.06, colour::light(FLAME, 1.0 - age));
    }
}
