//! Caches the wall and the decorations around the view, in square chunks.

use super::cells;
use super::decor::Decor;
use super::planner::{DecorPlanner, LONGEST_TILES};
use crate::world::render::{MAX_REACH_TILES, Projection};
use cinderkeep_engine::glam::IVec2;

/// Small, so that planning a new row of them does not hold up a frame.
const SIDE: IVec2 = IVec2::splat(8);
/// A light is up to three tiles from its cell.
const MARGIN_TILES: f32 = (LONGEST_TILES as f32).max(MAX_REACH_TILES + 3.0);

struct DecorChunk {
    place: IVec2,
    /// Row by row.
    walls: Vec<bool>,
    decor: Vec<Decor>,
}

#[derive(Default)]
pub struct ChunkCache {
    /// The coordinates of the first and the last chunk.
    span: [IVec2; 2],
    /// Row by row.
    chunks: Vec<DecorChunk>,
    /// The decorations of all chunks, from back to front.
    decor: Vec<Decor>,
}

impl ChunkCache {
    pub fn cover(&mut self, view: Projection, planner: DecorPlanner) {
        let (min, max) = view.bounds();
        let span = [min - MARGIN_TILES, max + MARGIN_TILES].map(|it| it.floor().as_ivec2().div_euclid(SIDE));
        if span == self.span {
            return;
        }
        let mut known = std::mem::take(&mut self.chunks);
        self.chunks.extend(cells(span[0], span[1]).map(|place| {
            match known.iter().position(|chunk| chunk.place == place) {
                Some(index) => known.swap_remove(index),
                None => DecorChunk::new(place, planner),
            }
        }));
        self.span = span;
        self.decor.clear();
        self.decor.extend(self.chunks.iter().flat_map(|chunk| &chunk.decor));
        self.decor.sort_by_key(|decor| decor.kind);
    }

    /// Valid only for a cell near the view.
    pub fn has_wall(&self, cell: IVec2) -> bool {
        let [first, last] = self.span;
        let (place, within) = (cell.div_euclid(SIDE) - first, cell.rem_euclid(SIDE));
        let chunk = self.chunks.get((place.y * (last.x - first.x + 1) + place.x) as usize);
        chunk.is_some_and(|chunk| chunk.walls[(within.y * SIDE.x + within.x) as usize])
    }

    pub fn decor(&self) -> &[Decor] {
        &self.decor
    }
}

impl DecorChunk {
    fn new(place: IVec2, planner: DecorPlanner) -> Self {
        let (min, max) = (place * SIDE, (place + 1) * SIDE - 1);
        Self {
            place,
            walls: cells(min, max).map(|cell| planner.has_wall(cell)).collect(),
            decor: planner.decor(min, max),
        }
    }
}
