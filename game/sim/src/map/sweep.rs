//! Swept box collision against the grid.
//!
//! Coordinates are multiples of the precision, which floats add exactly. So a box that touches a tile never
//! overlaps it, and never catches on the seam between two tiles.

use super::{Map, Tile};
use crate::tuning::PRECISION;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::BVec2;
use std::ops::Range;

const STEP: f32 = PRECISION as f32;

/// What platforms do to a box that comes from above.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platforms {
    Block,
    Pass,
}

/// Where a box ended up, and on which axes it was stopped.
pub(crate) struct Swept {
    pub centre: Vec2,
    pub blocked: BVec2,
}

impl Map {
    /// Moves a box along x and then y. It tests every line of cells on the way, so no speed tunnels.
    pub(crate) fn sweep(&self, centre: Vec2, half_size: Vec2, motion: Vec2, platforms: Platforms) -> Swept {
        let (mut centre, motion) = (snap(centre), snap(motion));

        let rows = cells(centre.y, half_size.y);
        let is_wall = |x| rows.clone().any(|y| self.tile(x, y) == Tile::Solid);
        let wall = first_stop(centre.x, half_size.x, motion.x, is_wall);
        centre.x = wall.unwrap_or(centre.x + motion.x);

        let columns = cells(centre.x, half_size.x);
        let platforms = if motion.y > 0.0 { platforms } else { Platforms::Pass };
        let is_floor = |y| columns.clone().any(|x| self.carries(x, y, platforms));
        let floor = first_stop(centre.y, half_size.y, motion.y, is_floor);
        centre.y = floor.unwrap_or(centre.y + motion.y);

        Swept { centre, blocked: BVec2::new(wall.is_some(), floor.is_some()) }
    }

    /// Whether any part of the box's underside rests on something.
    pub(crate) fn supports(&self, centre: Vec2, half_size: Vec2, platforms: Platforms) -> bool {
        self.sweep(centre, half_size, Vec2::Y * STEP, platforms).blocked.y
    }

    /// Whether the box reaches into a `tile`.
    pub(crate) fn overlaps(&self, centre: Vec2, half_size: Vec2, tile: Tile) -> bool {
        cells(centre.y, half_size.y).any(|y| cells(centre.x, half_size.x).any(|x| self.tile(x, y) == tile))
    }

    pub(crate) fn carries(&self, x: i32, y: i32, platforms: Platforms) -> bool {
        match self.tile(x, y) {
            Tile::Solid => true,
            Tile::Platform => platforms == Platforms::Block,
            Tile::Empty | Tile::Spikes | Tile::Lava => false,
        }
    }
}

/// The nearest point that the state can hold.
pub(crate) fn snap(point: Vec2) -> Vec2 {
    (point / STEP).round() * STEP
}

/// The cells that a box is in, on one axis.
fn cells(centre: f32, half_size: f32) -> Range<i32> {
    (centre - half_size).floor() as i32..(centre + half_size).ceil() as i32
}

/// On one axis, the centre at which the box meets the first new line of cells that `stops` it.
fn first_stop(centre: f32, half_size: f32, motion: f32, stops: impl Fn(i32) -> bool) -> Option<f32> {
    let (from, to) = (cells(centre, half_size), cells(centre + motion, half_size));
    if motion > 0.0 {
        (from.end..to.end).find(|line| stops(*line)).map(|line| line as f32 - half_size)
    } else {
        (to.start..from.start).rfind(|line| stops(*line)).map(|line| line as f32 + 1.0 + half_size)
    }
}
