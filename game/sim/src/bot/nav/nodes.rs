//! The graph's nodes: the tiles that a character can stand on unharmed, indexed by position.

use crate::map::Platforms;
use crate::rules::is_in_hazard;
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::ops::{Index, Range};

const HALF_SIZE: Vec2 = PlayerCharacter::HALF_SIZE;
/// How far under a point in the air a node is looked for.
const BELOW_TILES: i32 = 12;

/// An index into the nodes, which are listed row by row.
pub(crate) type NavNode = usize;
/// An unbroken row of nodes.
pub(crate) type Floor = Range<NavNode>;

#[derive(Clone, Debug, Default)]
pub(crate) struct NavNodes {
    /// The first cell of the area that they are in.
    corner: IVec2,
    size: IVec2,
    /// The centre of a character on each.
    positions: Vec<Vec2>,
    /// The floor of each.
    floors: Vec<Floor>,
    /// For each cell, and the end of the area, how many nodes come before it.
    before: Vec<u32>,
}

impl NavNodes {
    /// The nodes in the cells from `min` up to `end`, unless there are more than `limit`.
    pub fn between(map: &Map, min: IVec2, end: IVec2, limit: usize) -> Option<Self> {
        let (corner, end) = (min.max(IVec2::ZERO), end.min(IVec2::new(map.width(), map.height())));
        let (mut positions, mut before) = (Vec::new(), vec![0]);
        for (x, y) in (corner.y..end.y).flat_map(|y| (corner.x..end.x).map(move |x| (x, y))) {
            let centre = Vec2::new(x as f32 + 0.5, (y + 1) as f32 - HALF_SIZE.y);
            let fits = || !map.overlaps(centre, HALF_SIZE, Tile::Solid) && !is_in_hazard(map, centre);
            if map.carries(x, y + 1, Platforms::Block) && fits() {
                positions.push(centre);
                if positions.len() > limit {
                    return None;
                }
            }
            before.push(positions.len() as u32);
        }
        let mut floors = Vec::with_capacity(positions.len());
        for floor in positions.chunk_by(|left, right| *right - *left == Vec2::X) {
            let range = floors.len()..floors.len() + floor.len();
            floors.resize(range.end, range);
        }
        Some(Self { corner, size: (end - corner).max(IVec2::ZERO), positions, floors, before })
    }

    /// The row under the last one of the area.
    pub fn bottom(&self) -> i32 {
        self.corner.y + self.size.y
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn floor_of(&self, node: NavNode) -> Floor {
        self.floors[node].clone()
    }

    /// The node that a body at `position` stands on, even by its edge, or is about to land on.
    pub fn under(&self, position: Vec2) -> Option<NavNode> {
        self.first_down(position, 2)
    }

    /// The first node below `position`, whatever is in between.
    pub fn below(&self, position: Vec2) -> Option<NavNode> {
        self.first_down(position, BELOW_TILES)
    }

    fn first_down(&self, position: Vec2, rows: i32) -> Option<NavNode> {
        let top = (position.y + HALF_SIZE.y / 2.0).floor() as i32;
        (top..top.saturating_add(rows)).find_map(|y| {
            let column = |offset: f32| (position.x + offset).floor() as i32;
            [0.0, -HALF_SIZE.x, HALF_SIZE.x]
                .into_iter()
                .find_map(|it| self.in_row(y, column(it), column(it)).next())
        })
    }

    /// Every floor with a node between two corners.
    pub fn floors_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Floor> {
        let (min, max) = (min.floor().as_ivec2(), max.floor().as_ivec2());
        (min.y.max(self.corner.y)..=max.y.min(self.bottom())).flat_map(move |y| {
            let row = self.in_row(y, min.x, max.x);
            let first = row.start;
            row.filter(move |at| *at == first || self.floors[*at].start == *at).map(|at| self.floor_of(at))
        })
    }

    /// The node of `floor` that is nearest to `x`.
    pub fn nearest_on(&self, floor: &Floor, x: f32) -> NavNode {
        floor.start + ((x - self[floor.start].x).round() as usize).min(floor.len() - 1)
    }

    /// How far `point` is from the nearest node of `floor`.
    pub fn tiles_to(&self, floor: &Floor, point: Vec2) -> f32 {
        self[self.nearest_on(floor, point.x)].distance(point)
    }

    /// How near two floors come to each other, in tiles.
    pub fn gap_between(&self, floor: &Floor, other: &Floor) -> f32 {
        self.tiles_to(other, self[self.nearest_on(floor, self[other.start].x)])
    }

    /// The same as [`Self::nearest_on`], but off the very ends where there is room.
    pub fn landing_on(&self, floor: &Floor, x: f32) -> NavNode {
        let margin = usize::from(floor.len() >= 3);
        self.nearest_on(&(floor.start + margin..floor.end - margin), x)
    }

    /// Those in row `y`, from the column `left` to `right`.
    fn in_row(&self, y: i32, left: i32, right: i32) -> Range<NavNode> {
        if !(self.corner.y..self.bottom()).contains(&y) {
            return 0..0;
        }
        let column = |x: i32| x.saturating_sub(self.corner.x).clamp(0, self.size.x);
        let before = |x| self.before[((y - self.corner.y) * self.size.x + column(x)) as usize] as usize;
        before(left)..before(right.saturating_add(1))
    }
}

impl Index<NavNode> for NavNodes {
    type Output = Vec2;

    fn index(&self, node: NavNode) -> &Vec2 {
        &self.positions[node]
    }
}
