//! Torches, and the patch of wall that each one lights.

use super::{cells, grain, size_of, tile_at, tile_under};
use crate::paint::colour::{self, FLAME, FLAME_CORE, rgb};
use crate::paint::{Canvas, Colour};
use cinderkeep_engine::glam::{IVec2, Vec2, vec2};
use cinderkeep_sim::{Map, Tile};

const SPACING_TILES: f32 = 10.0;
const WALL_RADIUS_TILES: f32 = 3.6;
const LIT_WALL: Colour = rgb(0x6b3f26);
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

pub fn draw(canvas: &mut Canvas, map: &Map, torch: Vec2, seconds: f32) {
    if !canvas.projection().shows(torch, WALL_RADIUS_TILES + 1.0) {
        return;
    }
    let time = seconds + 40.0 * grain(torch.as_ivec2());
    let flicker = 1.0 + 0.06 * (time * 11.0).sin() + 0.05 * (time * 17.3).sin();
    draw_wall(canvas, map, torch, flicker);
    canvas.glow(torch, 1.7 * flicker, colour::light(FLAME, 0.55));
    canvas.bar(torch + vec2(0.0, 0.2), torch + vec2(0.0, 0.8), 0.11, IRON);
    let cup = [vec2(-0.22, 0.12), vec2(0.22, 0.12), vec2(0.1, 0.34), vec2(-0.1, 0.34)];
    canvas.polygon(&cup.map(|corner| torch + corner), IRON);
    for (size, paint) in [(1.0, FLAME), (0.58, FLAME_CORE)] {
        let tip = vec2(0.07 * (time * 7.0).sin(), -0.68 * flicker * flicker);
        let flame = [vec2(-0.11, 0.0), vec2(-0.19, -0.18), tip, vec2(0.19, -0.18), vec2(0.11, 0.0)];
        canvas.polygon(&flame.map(|corner| torch + vec2(0.0, 0.12) + corner * size), paint);
    }
    for ember in [0.0, 0.37, 0.71] {
        let age = (time * 0.55 + ember).fract();
        let at = torch + vec2(0.35 * age * (time * 2.0 + ember * 20.0).sin(), -0.4 - 1.6 * age);
        canvas.rect(at, at + 0.06, colour::light(FLAME, 1.0 - age));
    }
}

/// Bricks that fade into the dark, so that the torch does not hang in front of the far backdrop.
fn draw_wall(canvas: &mut Canvas, map: &Map, torch: Vec2, flicker: f32) {
    let reach = IVec2::new(1, 2) * WALL_RADIUS_TILES.ceil() as i32;
    let middle = (torch * vec2(1.0, 2.0)).as_ivec2();
    for brick in cells(middle - reach, middle + reach) {
        let min = vec2(brick.x as f32 + if brick.y % 2 == 0 { 0.0 } else { 0.5 }, brick.y as f32 / 2.0);
        let max = min + vec2(0.94, 0.44);
        let hidden = [min, max].iter().all(|&corner| tile_under(map, corner) == Tile::Solid);
        if !hidden && min.midpoint(max).distance(torch) < WALL_RADIUS_TILES {
            let paint = colour::darkened(LIT_WALL, flicker * (0.7 + 0.4 * grain(brick)));
            let nearness = |corner: Vec2| (1.0 - corner.distance(torch) / WALL_RADIUS_TILES).max(0.0);
            canvas.shaded_rect(min, max, |corner| paint * (1.15 * nearness(corner)).min(1.0));
        }
    }
}
