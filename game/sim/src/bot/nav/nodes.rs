//! The graph's nodes: the tiles that a character can stand on unharmed, indexed by position.

use crate::map::{Platforms, Walk, WalkEnd};
use crate::rules::is_in_hazard;
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::ops::{Index, Range};

const HALF_SIZE: Vec2 = PlayerCharacter::HALF_SIZE;
/// How far under a point in the air a node is looked for.
const BELOW_TILES: i32 = 12;
/// How far a body must stay beside a jump pad, so that it can stop at a node without being launched.
const PAD_MARGIN_TILES: f32 = 0.3;
/// How much higher or lower the steepest ramp is one column on.
const STEEPEST_RISE_TILES: i32 = 2;

/// An index into the nodes, which are listed floor by floor.
pub(crate) type NavNode = usize;
/// Nodes in consecutive columns, from left to right, between which a body can run both ways.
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
    /// The nodes row by row. A node is in the cell that its feet are in, or at the bottom of.
    by_cell: Vec<NavNode>,
    /// For each cell, and the end of the area, how many of those come before it.
    before: Vec<u32>,
}

impl NavNodes {
    /// The nodes in the cells from `min` up to `end`, unless there are more than `limit`.
    pub fn between(map: &Map, min: IVec2, end: IVec2, limit: usize) -> Option<Self> {
        let (corner, end) = (min.max(IVec2::ZERO), end.min(IVec2::new(map.width(), map.height())));
        let (mut positions, mut before) = (Vec::new(), vec![0]);
        for (x, y) in (corner.y..end.y).flat_map(|y| (corner.x..end.x).map(move |x| (x, y))) {
            positions.extend(standing_in(map, x, y));
            if positions.len() > limit {
                return None;
            }
            before.push(positions.len() as u32);
        }
        let (by_cell, size) = ((0..positions.len()).collect(), (end - corner).max(IVec2::ZERO));
        Some(Self { corner, size, positions, floors: Vec::new(), by_cell, before }.grouped_by_floor(map))
    }

    /// Renumbers nodes that are listed row by row.
    fn grouped_by_floor(self, map: &Map) -> Self {
        let rights: Vec<_> = (0..self.len()).map(|node| self.right_of(map, node)).collect();
        let mut is_first = vec![true; self.len()];
        rights.iter().flatten().for_each(|right| is_first[*right] = false);
        let (mut positions, mut floors, mut by_cell) = (Vec::new(), Vec::new(), vec![0; self.len()]);
        for first in (0..self.len()).filter(|it| is_first[*it]) {
            for node in std::iter::successors(Some(first), |it| rights[*it]) {
                by_cell[node] = positions.len();
                positions.push(self[node]);
            }
            floors.resize(positions.len(), floors.len()..positions.len());
        }
        Self { positions, floors, by_cell, ..self }
    }

    fn right_of(&self, map: &Map, node: NavNode) -> Option<NavNode> {
        let (from, IVec2 { x, y }) = (self[node], cell_of(self[node]));
        if !map.has_shapes_in(from + Vec2::X / 2.0, HALF_SIZE + 1.0) {
            return self.in_row(y, x + 1, x + 1).next();
        }
        let rows = y - STEEPEST_RISE_TILES..=y + STEEPEST_RISE_TILES;
        let mut beside = rows.flat_map(|y| self.in_row(y, x + 1, x + 1));
        beside.find(|it| runs_to(map, from, self[*it]) && runs_to(map, self[*it], from))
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
        // On a steep ramp, a body may be well below the node of its column.
        let is_on_ramp = |at: &NavNode| self.is_sloped(*at);
        self.first_down(position, 2).or_else(|| self.first_down(position - Vec2::Y, 4).filter(is_on_ramp))
    }

    fn is_sloped(&self, node: NavNode) -> bool {
        let beside = [node.wrapping_sub(1), node + 1];
        beside.into_iter().any(|it| self.floors[node].contains(&it) && self[it].y != self[node].y)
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

    /// Every floor with a node between two corners. One that leaves that area and comes back is given again.
    pub fn floors_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Floor> {
        let (min, max) = (min.floor().as_ivec2(), max.floor().as_ivec2());
        (min.y.max(self.corner.y)..=max.y.min(self.bottom())).flat_map(move |y| {
            let is_within = move |cell: IVec2| cell.cmpge(min).all() && cell.cmple(max).all();
            let enters =
                move |at: &NavNode| self.floors[*at].start == *at || !is_within(cell_of(self[at - 1]));
            self.in_row(y, min.x, max.x).filter(enters).map(|at| self.floor_of(at))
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
    fn in_row(&self, y: i32, left: i32, right: i32) -> impl Iterator<Item = NavNode> {
        let column = |x: i32| x.saturating_sub(self.corner.x).clamp(0, self.size.x);
        let before = |x| self.before[((y - self.corner.y) * self.size.x + column(x)) as usize] as usize;
        let is_listed = (self.corner.y..self.bottom()).contains(&y) && left <= right;
        let range = if is_listed { before(left)..before(right.saturating_add(1)) } else { 0..0 };
        self.by_cell[range].iter().copied()
    }
}

/// The centre of a character that stands unharmed in the middle of a column, with its feet in row `y`.
fn standing_in(map: &Map, x: i32, y: i32) -> Option<Vec2> {
    if !matches!(map.tile(x, y), Tile::Partial(_))
        && !matches!(map.tile(x, y + 1).whole(), Tile::Solid | Tile::Platform)
    {
        return None;
    }
    let above = Vec2::new(x as f32 + 0.5, y as f32 - HALF_SIZE.y + 1.0 / 16.0);
    let (centre, _) = map.ground_within(above, HALF_SIZE, 15.0 / 16.0, Platforms::Block)?;
    let is_by_pad = map.jump_pad_at(centre, HALF_SIZE + Vec2::X * PAD_MARGIN_TILES).is_some();
    (!map.is_blocked(centre, HALF_SIZE) && !is_in_hazard(map, centre) && !is_by_pad).then_some(centre)
}

fn cell_of(centre: Vec2) -> IVec2 {
    IVec2::new(centre.x.floor() as i32, (centre.y + HALF_SIZE.y).ceil() as i32 - 1)
}

/// Whether a body that runs from one column's node toward the next column's gets there on the ground.
fn runs_to(map: &Map, from: Vec2, to: Vec2) -> bool {
    let mut centre = from;
    // A steep ramp takes two tiles of running for one across, so the rest shrinks by half each time.
    for _ in 0..10 {
        let walk = Walk {
            centre,
            half_size: HALF_SIZE,
            distance: to.x - centre.x,
            platforms: Platforms::Block,
            is_fast: false,
        };
        let (next, WalkEnd::Ground(_)) = map.walk(walk) else { return false };
        centre = next;
    }
    centre.distance(to) < 0.125
}

impl Index<NavNode> for NavNodes {
    type Output = Vec2;

    fn index(&self, node: NavNode) -> &Vec2 {
        &self.positions[node]
    }
}
