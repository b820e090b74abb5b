//! Stone, planks and lava.

use super::{cells, grain, lighting::Lighting, tile_at};
use crate::paint::colour::{self, FLAME, FLAME_CORE, rgb};
use crate::paint::{Canvas, Colour, Finish};
use cinderkeep_engine::glam::{IVec2, Vec2, vec2};
use cinderkeep_sim::{Map, Tile};

const STONE: Colour = rgb(0x6a6572);
const LIT_EDGE: Colour = rgb(0xc9c0bb);
const WOOD: Colour = rgb(0xa8794a);
const LAVA: Colour = rgb(0xb3200e);
const LAVA_GLOW_TILES: f32 = 1.6;

pub fn draw(canvas: &mut Canvas, map: &Map, lighting: &Lighting, seconds: f32) {
    let (min, max) = canvas.projection().bounds();
    let in_view = |margin: f32| cells((min - margin).floor().as_ivec2(), (max + margin).floor().as_ivec2());
    for cell in in_view(LAVA_GLOW_TILES) {
        if tile_at(map, cell) == Tile::Lava && tile_at(map, cell - IVec2::Y) != Tile::Lava {
            canvas.glow(
                cell.as_vec2() + vec2(0.5, 0.2),
                LAVA_GLOW_TILES,
                colour::light(LAVA.lerp(FLAME, 0.5), 0.2),
            );
        }
    }
    canvas.with(Finish::OpaqueBricks, |canvas| {
        for cell in in_view(0.0).filter(|&cell| tile_at(map, cell) == Tile::Solid) {
            Brush { canvas, map, lighting, cell }.fill([0.0, 0.0, 1.0, 1.0], STONE);
        }
    });
    canvas.with(Finish::Opaque, |canvas| {
        for cell in in_view(0.0) {
            let mut brush = Brush { canvas, map, lighting, cell };
            match tile_at(map, cell) {
                Tile::Empty => {}
                Tile::Solid => brush.stone_edges(),
                Tile::Platform => brush.plank(),
                Tile::Spikes | Tile::Lava => brush.lava(seconds),
            }
        }
    });
}

/// Paints within one cell, from (0, 0) to (1, 1).
struct Brush<'a> {
    canvas: &'a mut Canvas,
    map: &'a Map,
    lighting: &'a Lighting,
    cell: IVec2,
}

impl Brush<'_> {
    fn neighbour(&self, x: i32, y: i32) -> Tile {
        tile_at(self.map, self.cell + IVec2::new(x, y))
    }

    fn fill(&mut self, [left, top, right, bottom]: [f32; 4], paint: Colour) {
        let origin = self.cell.as_vec2();
        let shade = |corner| colour::lit(paint, self.lighting.at(corner));
        self.canvas.shaded_rect(origin + vec2(left, top), origin + vec2(right, bottom), shade);
    }

    fn stone_edges(&mut self) {
        let edges = [
            ((-1, 0), [0.0, 0.0, 0.07, 1.0], 0.68),
            ((1, 0), [0.93, 0.0, 1.0, 1.0], 0.68),
            ((0, 1), [0.0, 0.93, 1.0, 1.0], 0.48),
            ((0, -1), [0.0, 0.0, 1.0, 0.14], 1.0),
        ];
        for ((x, y), edge, brightness) in edges {
            if self.neighbour(x, y) != Tile::Solid {
                self.fill(edge, colour::darkened(LIT_EDGE, brightness));
            }
        }
    }

    /// Thin, and on brackets, so that it reads as something to jump through.
    fn plank(&mut self) {
        let origin = self.cell.as_vec2();
        let wood = colour::darkened(WOOD, 0.72 + 0.28 * grain(self.cell));
        for (side, x) in [(-1, 0.2), (1, 0.8)] {
            if self.neighbour(side, 0) != Tile::Platform {
                let bracket = [vec2(x - 0.12, 0.2), vec2(x + 0.12, 0.2), vec2(x, 0.56)].map(|it| origin + it);
                let shaded = colour::lit(colour::darkened(WOOD, 0.55), self.lighting.at(origin));
                self.canvas.facet(&bracket, shaded);
            }
        }
        self.fill([0.0, 0.0, 1.0, 0.08], colour::darkened(wood, 1.45));
        self.fill([0.0, 0.08, 1.0, 0.26], wood);
    }

    fn lava(&mut self, seconds: f32) {
        const SLICES: u8 = 6;
        let origin = self.cell.as_vec2();
        let churn = |at: Vec2| 0.5 + 0.5 * (at.x * 1.7 + seconds * 1.6).sin() * (at.y * 2.3 - seconds).cos();
        if self.neighbour(0, -1) == Tile::Lava {
            return self.canvas.shaded_rect(origin, origin + 1.0, |at| LAVA.lerp(FLAME, 0.25 * churn(at)));
        }
        for slice in 0..SLICES {
            let [left, right] = [slice, slice + 1].map(|at| origin.x + f32::from(at) / f32::from(SLICES));
            let surface = origin.y + 0.1 + 0.07 * (left * 2.6 + seconds * 2.4).sin();
            let shade = |at: Vec2| LAVA.lerp(FLAME, if at.y > surface { 0.25 * churn(at) } else { 1.0 });
            self.canvas.shaded_rect(vec2(left, surface), vec2(right, origin.y + 1.0), shade);
            self.canvas.rect(vec2(left, surface), vec2(right, surface + 0.07), FLAME_CORE);
        }
    }
}
