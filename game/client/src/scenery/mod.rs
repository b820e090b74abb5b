//! The map as a torch-lit dungeon. All of it follows from the tiles, so any map looks the part.

mod backdrop;
mod lighting;
mod tiles;
mod torches;

pub use backdrop::BACKGROUND;

use crate::paint::Canvas;
use cinderkeep_engine::{Random, Vec2, glam::IVec2};
use cinderkeep_sim::{Map, Tile};
use lighting::Lighting;

pub struct Scenery {
    size: Vec2,
    torches: Vec<Vec2>,
    lighting: Lighting,
}

impl Scenery {
    pub fn new(map: &Map) -> Self {
        let torches = torches::place(map);
        Self { size: size_of(map).as_vec2(), lighting: Lighting::new(map, &torches), torches }
    }

    /// In tiles.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub fn draw(&self, canvas: &mut Canvas, map: &Map, seconds: f32) {
        backdrop::draw(canvas, self.size, seconds);
        torches::draw(canvas, &self.torches, seconds);
        tiles::draw(canvas, map, &self.lighting, seconds);
    }
}

fn size_of(map: &Map) -> IVec2 {
    IVec2::new(map.width(), map.height())
}

/// The tile that covers `point`.
pub fn tile_under(map: &Map, point: Vec2) -> Tile {
    tile_at(map, point.floor().as_ivec2())
}

fn tile_at(map: &Map, cell: IVec2) -> Tile {
    map.tile(cell.x, cell.y)
}

/// Every cell from `min` to `max`, both included, row by row.
fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// A number from 0 to 1 that is always the same for one cell.
fn grain(cell: IVec2) -> f32 {
    Random::new(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).range(0.0..1.0)
}
