//! The map in pixel art. All of it follows from the tiles and the map's `look`, so any map looks the
//! part, and only what is near the view is worked out.

mod atlas;
mod backdrop;
mod chunks;
mod decor;
mod joining;
mod look;
mod motes;
mod plan;
mod tiles;

use crate::paint::{Canvas, Colour, colour};
use chunks::Chunks;
use cinderkeep_engine::{Random, Vec2, glam::IVec2};
use cinderkeep_sim::{Map, Tile};
use look::Look;
use plan::Plan;
use std::cell::RefCell;

/// Where no scenery is drawn, as between the sandbox's panes.
pub const BACKGROUND: Colour = colour::rgb(0x11101b);

pub struct Scenery {
    size: Vec2,
    look: &'static Look,
    chunks: RefCell<Chunks>,
}

impl Scenery {
    pub fn new(map: &Map) -> Self {
        Self { size: size_of(map).as_vec2(), look: Look::of(map), chunks: RefCell::default() }
    }

    /// In tiles.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Covers the whole pane.
    pub fn draw(&self, canvas: &mut Canvas, map: &Map, seconds: f32) {
        let (view, look, mut chunks) = (canvas.projection(), self.look, self.chunks.borrow_mut());
        let is_solid = |cell| tile_at(map, cell) == Tile::Solid;
        chunks.cover(view, Plan { map, look });
        canvas.illuminate(
            look.ambient,
            chunks.decor().iter().filter_map(|it| it.light(look, seconds)),
            is_solid,
        );
        canvas.scenery(backdrop::behind(view, look, self.size), |canvas| {
            joining::draw(canvas, look.sheet(), atlas::WALL, |cell| chunks.has_wall(cell));
            chunks.decor().iter().for_each(|decor| decor.draw(canvas, look, seconds));
            motes::draw(canvas, look, seconds);
            joining::draw(canvas, look.sheet(), atlas::GROUND, is_solid);
            tiles::draw(canvas, look.sheet(), map, seconds);
        });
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

/// A number from 0 to 1 that is always the same for one cell and one `purpose`.
fn grain(cell: IVec2, purpose: u64) -> f32 {
    Random::new(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).fork(purpose).range(0.0..1.0)
}
