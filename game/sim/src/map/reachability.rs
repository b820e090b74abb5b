//! Where on a map a character can get to.
//!
//! It floods a grid of half tiles with limits on climbing and on crossing the air. They are generous, so what it
//! calls unreachable is so by running and jumping. The bots' graph errs the other way, and covers only small maps.

use super::{Map, Tile};
use crate::PlayerCharacter;
use crate::tuning::movement::{AIR_JUMP_TILES, JUMP_TILES};
use crate::tuning::pickup::REACH_TILES;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::IVec2;
use std::collections::VecDeque;

const NODES_PER_TILE: f32 = 2.0;
/// A body is this many nodes high, and one wide.
const BODY_NODES: i32 = (2.0 * PlayerCharacter::HALF_SIZE.y * NODES_PER_TILE) as i32;
/// The air around an open map that a way may lead through.
const MARGIN_NODES: i32 = 8;
/// A little more than two jumps carry a running body.
const CROSSING_TILES: f32 = 17.0;
/// A space under this size is sealed even if it holds every spawn point, provided that the map has far more.
const TINY_AREA_TILES: f32 = 100.0;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// How many more nodes a body can go up before it must land, and how many in all. A fall adds to the latter.
#[derive(Clone, Copy, PartialEq)]
struct AirRange {
    climb: u8,
    crossing: u8,
}

impl AirRange {
    const FROM_GROUND: Self = Self::of(JUMP_TILES + AIR_JUMP_TILES, CROSSING_TILES);
    const FALLING: Self = Self::of(AIR_JUMP_TILES, CROSSING_TILES);

    const fn of(climb_tiles: f32, crossing_tiles: f32) -> Self {
        Self {
            climb: (climb_tiles * NODES_PER_TILE + 0.5) as u8,
            crossing: (crossing_tiles * NODES_PER_TILE) as u8,
        }
    }

    fn max(self, other: Self) -> Self {
        Self { climb: self.climb.max(other.climb), crossing: self.crossing.max(other.crossing) }
    }

    fn after(self, way: IVec2) -> Option<Self> {
        let Self { climb, crossing } = self;
        Some(match way {
            IVec2::NEG_Y => Self { climb: climb.checked_sub(1)?, crossing: crossing.checked_sub(1)? },
            IVec2::Y => Self {
                climb: climb.min(Self::FALLING.climb),
                crossing: crossing.max((crossing + 1).min(Self::FALLING.crossing)),
            },
            _ => Self { climb, crossing: crossing.checked_sub(1)? },
        })
    }
}

/// A node is the half tile that a body's feet are in.
pub struct Reachability<'a> {
    map: &'a Map,
    /// With the margins.
    size: IVec2,
    fits: Vec<bool>,
    ranges: Vec<Option<AirRange>>,
    /// For each of the map's spawn points.
    is_sealed: Vec<bool>,
}

impl<'a> Reachability<'a> {
    pub fn of(map: &'a Map) -> Self {
        let size = IVec2::new(map.width(), map.height()) * NODES_PER_TILE as i32 + 2 * MARGIN_NODES;
        let (mut fits, mut headroom) =
            (Vec::new(), vec![i32::from(map.is_open()) * BODY_NODES; size.x as usize]);
        for y in 0..size.y {
            for (x, rows) in (0..).zip(&mut headroom) {
                *rows = if map.is_solid_at(centre_of(IVec2::new(x, y))) { 0 } else { *rows + 1 };
                fits.push(*rows >= BODY_NODES);
            }
        }
        let mut reach = Self { map, size, ranges: vec![None; fits.len()], fits, is_sealed: Vec::new() };
        let starts: Vec<_> = map.spawns().iter().map(|it| reach.start_at(*it)).collect();
        reach.is_sealed = reach.find_sealed(&starts);
        let are_all_sealed = !reach.is_sealed.contains(&false);
        let unsealed =
            starts.iter().zip(&reach.is_sealed).filter(|(_, is_sealed)| are_all_sealed || !**is_sealed);
        reach.flood(unsealed.filter_map(|(start, _)| *start).collect());
        reach
    }

    /// The spawn points that are walled off from the rest of the map.
    pub fn sealed_spawns(&self) -> impl Iterator<Item = Vec2> {
        self.map.spawns().iter().zip(&self.is_sealed).filter(|(_, it)| **it).map(|(spawn, _)| *spawn)
    }

    /// Whether a character can come near enough to `point` to take a pickup there.
    pub fn touches(&self, point: Vec2) -> bool {
        let spare = REACH_TILES + 0.25;
        let [min, max] = [point - spare, point + spare].map(node_at);
        (min.y..=max.y).any(|y| (min.x..=max.x).any(|x| self.includes(centre_of(IVec2::new(x, y)))))
    }

    /// Whether any part of a character can be at `point`.
    pub fn includes(&self, point: Vec2) -> bool {
        let mut feet = (0..BODY_NODES).filter_map(|below| self.index(node_at(point) + IVec2::Y * below));
        feet.any(|it| self.ranges[it].is_some())
    }

    fn index(&self, node: IVec2) -> Option<usize> {
        (node.cmpge(IVec2::ZERO).all() && node.cmplt(self.size).all())
            .then(|| (node.y * self.size.x + node.x) as usize)
    }

    /// The index of `node`, if a body fits there.
    fn fitting(&self, node: IVec2) -> Option<usize> {
        self.index(node).filter(|it| self.fits[*it])
    }

    fn start_at(&self, position: Vec2) -> Option<IVec2> {
        let feet = node_at(position + Vec2::Y * (PlayerCharacter::HALF_SIZE.y - 0.25));
        [feet, feet + IVec2::Y, feet - IVec2::Y].into_iter().find(|it| self.fitting(*it).is_some())
    }

    /// The main space is the largest that has a spawn point. Every other is sealed.
    fn find_sealed(&self, starts: &[Option<IVec2>]) -> Vec<bool> {
        let (mut is_unseen, mut spaces) = (self.fits.clone(), vec![None; starts.len()]);
        let (total, mut main) = (self.fits.iter().filter(|it| **it).count(), None);
        for (space, start) in starts.iter().enumerate() {
            let mut visit =
                |node: &IVec2| self.index(*node).is_some_and(|it| std::mem::take(&mut is_unseen[it]));
            let (mut queue, mut area) = (VecDeque::from_iter(start.filter(&mut visit)), 0);
            while let Some(node) = queue.pop_front() {
                area += 1;
                queue.extend(WAYS.map(|way| node + way).into_iter().filter(&mut visit));
            }
            for (own, start) in spaces.iter_mut().zip(starts).filter(|(own, _)| own.is_none() && area > 0) {
                if start.and_then(|it| self.index(it)).is_some_and(|it| !is_unseen[it]) {
                    *own = Some(space);
                }
            }
            let is_tiny =
                (area as f32) < TINY_AREA_TILES * NODES_PER_TILE * NODES_PER_TILE && 4 * area < total;
            main = main.max((!is_tiny).then_some((area, space)));
        }
        spaces.into_iter().map(|space| space.is_some() && space != main.map(|it| it.1)).collect()
    }

    fn flood(&mut self, starts: Vec<IVec2>) {
        let mut queue = VecDeque::new();
        starts.into_iter().for_each(|start| self.arrive(start, AirRange::FALLING, &mut queue));
        while let Some((node, range)) = queue.pop_front() {
            if self.index(node).is_some_and(|it| self.ranges[it] == Some(range)) {
                for (way, left) in WAYS.into_iter().filter_map(|way| Some((way, range.after(way)?))) {
                    self.arrive(node + way, left, &mut queue);
                }
            }
        }
    }

    /// Each node keeps the greatest `climb` and the greatest `crossing` that any path to it has left.
    fn arrive(&mut self, node: IVec2, left: AirRange, queue: &mut VecDeque<(IVec2, AirRange)>) {
        let Some(index) = self.fitting(node) else { return };
        let known = self.ranges[index];
        if known.is_some_and(|it| it.max(left) == it) {
            return;
        }
        let renewed = self.renewed_at(node);
        let best = known.into_iter().chain(renewed).fold(left, AirRange::max);
        self.ranges[index] = Some(best);
        // Floors go first, so that few nodes in the air are improved later.
        if renewed.is_some() { queue.push_front((node, best)) } else { queue.push_back((node, best)) }
    }

    /// The range that a body regains at `node`, if it can stand there or a jump pad throws it.
    fn renewed_at(&self, node: IVec2) -> Option<AirRange> {
        let (feet, below) = (centre_of(node), centre_of(node + IVec2::Y));
        let cell = below.floor().as_ivec2();
        let is_on_platform = self.map.tile(cell.x, cell.y) == Tile::Platform && feet.y < cell.y as f32;
        let ground = (is_on_platform || self.map.is_solid_at(below)).then_some(AirRange::FROM_GROUND);
        let pad = self.map.jump_pad_at(feet, Vec2::splat(0.5));
        let thrown =
            pad.map(|it| AirRange::of(it.height_tiles + AIR_JUMP_TILES, it.height_tiles + CROSSING_TILES));
        ground.into_iter().chain(thrown).reduce(AirRange::max)
    }
}

fn centre_of(node: IVec2) -> Vec2 {
    ((node - MARGIN_NODES).as_vec2() + 0.5) / NODES_PER_TILE
}

fn node_at(point: Vec2) -> IVec2 {
    (point * NODES_PER_TILE).floor().as_ivec2().saturating_add(IVec2::splat(MARGIN_NODES))
}
