//! Chooses which moves between two floors are worth simulating, and makes edges of those that work.

use super::NavEdge;
use super::nodes::{Floor, NavNode, NavNodes};
use crate::bot::move_controller::{Move, Takeoff};
use crate::tuning::movement::{AIR_JUMP_TILES, JUMP_TILES};
use crate::{JumpPad, Map, PlayerCharacter, Tile};
use cinderkeep_engine::Vec2;
use std::cell::Cell;

/// The furthest floors that are tried, apart from those at the foot of a sheer drop.
const REACH_ACROSS_TILES: f32 = 12.0;
const REACH_UP_TILES: f32 = JUMP_TILES + AIR_JUMP_TILES;
const REACH_DOWN_TILES: f32 = 8.0;
/// How far back from the nearest point of a floor a move may start.
const RUN_UP_TILES: f32 = 3.0;
/// How far apart two moves between the same floors start.
const SPACING_TILES: usize = 4;
/// How far above its end a long fall starts to steer.
const LATE_TURN_TILES: f32 = 4.0;
/// The extra cost of a jump or a fall, for its risk and for lining up.
const LINE_UP_MS: u32 = 150;
/// Each fall of this many tiles costs as much to simulate as one more short move.
const TILES_PER_EFFORT: f32 = 8.0;

pub(super) struct EdgeFinder<'a> {
    pub map: &'a Map,
    pub nodes: &'a NavNodes,
    /// Counts the moves that are tried.
    pub effort: &'a Cell<u32>,
}

impl EdgeFinder<'_> {
    fn ends(&self, floor: &Floor) -> (Vec2, Vec2) {
        (self.nodes[floor.start], self.nodes[floor.end - 1])
    }

    pub fn neighbours(&self, floor: &Floor) -> Vec<Floor> {
        let (left, right) = self.ends(floor);
        let (top, bottom) = floor
            .clone()
            .fold((left, right), |(min, max), at| (min.min(self.nodes[at]), max.max(self.nodes[at])));
        let min = top - Vec2::new(REACH_ACROSS_TILES, REACH_UP_TILES);
        let max = bottom + Vec2::new(REACH_ACROSS_TILES, REACH_DOWN_TILES);
        let mut floors: Vec<_> = self.nodes.floors_within(min, max).collect();
        for (_, pad) in self.pads_beside(floor) {
            let reach = Vec2::new(REACH_ACROSS_TILES, pad.height_tiles + AIR_JUMP_TILES + 1.0);
            floors.extend(self.nodes.floors_within(pad.position - reach, pad.position + reach.with_y(0.0)));
        }
        let ledges =
            [left - Vec2::X, right + Vec2::X].into_iter().chain(floor.clone().map(|at| self.nodes[at]));
        for foot in ledges.map(|ledge| self.foot_of_drop(ledge)).filter(|foot| foot.y > max.y) {
            let around = Vec2::new(REACH_ACROSS_TILES, LATE_TURN_TILES);
            floors.extend(self.nodes.floors_within(foot - around, foot + around));
        }
        floors.sort_unstable_by_key(|it| it.start);
        floors.dedup();
        floors.retain(|it| it != floor);
        floors
    }

    /// The jump pads at which `floor` ends, each with the node before it.
    fn pads_beside(&self, floor: &Floor) -> impl Iterator<Item = (NavNode, &JumpPad)> {
        let beside = |(node, way): (NavNode, Vec2)| {
            Some((node, self.map.jump_pad_at(self.nodes[node] + way, PlayerCharacter::HALF_SIZE + 0.5)?))
        };
        [(floor.start, Vec2::NEG_X), (floor.end - 1, Vec2::X)].into_iter().filter_map(beside)
    }

    /// Where a fall from `ledge` first meets something, or the brink if it never does.
    fn foot_of_drop(&self, ledge: Vec2) -> Vec2 {
        let (x, top) = (ledge.x.floor() as i32, ledge.y as i32 + 1);
        let stops = |y: &i32| {
            if *y == top { self.map.tile(x, *y).blocks() } else { self.map.tile(x, *y) != Tile::Empty }
        };
        Vec2::new(ledge.x, (top..=self.nodes.bottom()).find(stops).unwrap_or(top) as f32 - 0.5)
    }

    /// Finds a few moves from `floor` to `other`, the shortest first.
    pub fn join(&self, floor: &Floor, other: &Floor, found: &mut impl FnMut(NavEdge)) {
        let (nodes, (left, right)) = (self.nodes, self.ends(other));
        for (from, pad) in self.pads_beside(floor) {
            let to = nodes.landing_on(other, pad.position.x);
            // It steers as soon as it is launched, or else once it is level with where it lands.
            let turns = [nodes[from].y - 1.0, nodes[to].y]
                .map(|y| Vec2::new(pad.position.x, y.min(nodes[from].y - 1.0)));
            let moves = turns.map(|turn| Move { takeoff: Takeoff::JumpPad, corner: Some(turn) });
            self.edge(from, to, moves).into_iter().for_each(&mut *found);
        }
        let gap = |at: &NavNode| (left.x - nodes[*at].x).max(nodes[*at].x - right.x).max(0.0);
        let longest = gap(&nodes.nearest_on(floor, left.x)) + RUN_UP_TILES;
        let mut starts: Vec<_> = (nodes.nearest_on(floor, left.x - longest)
            ..=nodes.nearest_on(floor, right.x + longest))
            .collect();
        let first = starts[0];
        let mut is_served = vec![false; starts.len() + SPACING_TILES];
        starts.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        for from in starts {
            if is_served[from - first] {
                continue;
            }
            let x = nodes[from].x;
            let (inside, nearest) = (nodes.landing_on(other, x), nodes.nearest_on(other, x));
            let edge_to = |to| self.edge(from, to, self.moves(from, to).into_iter().flatten());
            if let Some(edge) = edge_to(inside).or_else(|| (nearest != inside).then(|| edge_to(nearest))?) {
                found(edge);
                is_served[(from - first + 1).saturating_sub(SPACING_TILES)..from - first + SPACING_TILES]
                    .fill(true);
            }
        }
    }

    /// The first of `moves` that works.
    fn edge(&self, from: NavNode, to: NavNode, moves: impl IntoIterator<Item = Move>) -> Option<NavEdge> {
        moves.into_iter().find_map(|how| {
            let fall = (self.nodes[to].y - self.nodes[from].y) / TILES_PER_EFFORT;
            self.effort.set(self.effort.get() + 1 + fall as u32);
            let seconds = self.nodes.verify_move(self.map, from, how, to)?;
            Some(NavEdge { from, to, how: Some(how), cost_ms: (seconds * 1000.0) as u32 + LINE_UP_MS })
        })
    }

    /// The moves that might do, the quickest first.
    fn moves(&self, from: NavNode, to: NavNode) -> [Option<Move>; 4] {
        let (start, end) = (self.nodes[from], self.nodes[to]);
        let around = |takeoff, x, y| Move { takeoff, corner: Some(Vec2::new(x, y)) };
        if end.y > start.y {
            let ledge = self.beside(from, start.x).filter(|x| (x - start.x).abs() <= 1.0);
            let on_platform = self.map.tile(start.x as i32, start.y as i32 + 1) == Tile::Platform;
            let drop_x = if on_platform { Some(start.x) } else { ledge };
            let late_y = end.y - LATE_TURN_TILES;
            return [
                drop_x.map(|_| Takeoff::Fall.into()),
                ledge.map(|x| around(Takeoff::Fall, x, start.y + 0.5)),
                drop_x.filter(|_| late_y > start.y).map(|x| around(Takeoff::Fall, x, late_y)),
                ((end.x - start.x).abs() > 1.0).then(|| Takeoff::FullJump.into()),
            ];
        }
        let is_under = self.nodes[self.nodes.nearest_on(&self.nodes.floor_of(to), start.x)].x == start.x;
        let is_level = start.y - end.y < JUMP_TILES;
        let is_near = |x: &f32| end.y < start.y && (x - start.x).abs() <= RUN_UP_TILES;
        [
            Some(Takeoff::ShortJump.into()),
            is_level.then(|| Takeoff::FullJump.into()),
            self.beside(to, start.x)
                .filter(is_near)
                .map(|x| around(if is_under { Takeoff::LedgeJump } else { Takeoff::ShortJump }, x, end.y)),
            is_level.then(|| Takeoff::DoubleJump.into()),
        ]
    }

    /// The column just past the end of `place`'s floor that is nearest to `x`, unless walls close both.
    fn beside(&self, place: NavNode, x: f32) -> Option<f32> {
        let (left, right) = self.ends(&self.nodes.floor_of(place));
        let is_open = |it: &Vec2| self.map.tile(it.x.floor() as i32, it.y as i32) != Tile::Solid;
        let open = [left - Vec2::X, right + Vec2::X].into_iter().filter(is_open).map(|it| it.x);
        open.min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))
    }
}
