//! Swept box collision against the grid.
//!
//! Coordinates are multiples of the precision, which floats add exactly. So a box that touches a tile never
//! overlaps it, and never catches on the seam between two tiles.

use super::{Map, Tile};
use crate::tuning::PRECISION;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::glam::{BVec2, IVec2};
use std::ops::Range;

pub(super) const UNIT: f32 = PRECISION as f32;
/// A prop's position is finer than the precision, so rounding can put its box this far into a ramp.
const RAMP_TOLERANCE_TILES: f32 = 4.0 * UNIT;

/// What platforms do to a box that comes from above.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platforms {
    Block,
    Pass,
}

/// Where a box ended up, and what stopped it.
pub(crate) struct Swept {
    pub centre: Vec2,
    /// For each axis on which it was stopped, the surface's normal. That of a ramp is not of unit length.
    pub normals: [Option<Vec2>; 2],
}

impl Swept {
    pub fn blocked(&self) -> BVec2 {
        self.normals.map(|it| it.is_some()).into()
    }

    /// What is left of `velocity` along the surfaces.
    pub fn deflect(&self, velocity: Vec2) -> Vec2 {
        match self.normals {
            // Sliding along one surface of a corner leads into the other.
            [Some(wall), Some(floor)] if wall != floor => Vec2::ZERO,
            [Some(normal), _] | [_, Some(normal)] if is_slanted(normal) => {
                velocity - normal * (velocity.dot(normal).min(0.0) / normal.length_squared())
            }
            _ => Vec2::select(self.blocked(), Vec2::ZERO, velocity),
        }
    }
}

/// A surface that lies ahead of a box.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub gap: f32,
    pub normal: Vec2,
}

/// A box, and a direction along one axis.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub centre: Vec2,
    pub half_size: Vec2,
    pub way: Vec2,
}

impl Probe {
    /// Where it meets the solid part of `tile`, if that is in its lane. The gap is negative once it is past there.
    pub fn contact(self, cell: IVec2, tile: Tile) -> Option<Contact> {
        let (way, centre) = (self.way, self.centre - (cell.as_vec2() + 0.5));
        let front = centre.dot(way) + self.half_size.dot(way.abs());
        let flat = |place: f32| Contact { gap: place - front, normal: -way };
        let Tile::Partial(shape) = tile else { return Some(flat(-0.5)) };
        // The side of the lane that reaches deepest into the shape.
        let (normal, across) = (shape.normal(), way.perp().abs());
        let side = (centre - self.half_size * normal.signum()) * across;
        let within = side.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let [near, far] = [-0.5, 0.5].map(|along| shape.depth(within + way * along));
        if near > 0.0 || far <= 0.0 {
            return (near > 0.0).then(|| flat(-0.5));
        }
        let place = ((near / (near - far) - 0.5) / UNIT).floor() * UNIT;
        // If the lane is wider than the shape there, the box meets the shape's corner with its own flat side.
        Some(if within == side && shape.is_ramp() { Contact { normal, ..flat(place) } } else { flat(place) })
    }
}

impl Map {
    /// Moves a box along x and then y. It tests every line of cells on the way, so no speed tunnels.
    pub(crate) fn sweep(&self, centre: Vec2, half_size: Vec2, motion: Vec2, platforms: Platforms) -> Swept {
        let mut centre = snap(centre);
        let target = centre + snap(motion);
        let mut advance = |axis: usize| {
            let distance = target[axis] - centre[axis];
            let way = Vec2::AXES[axis] * distance.signum();
            let contact = self.cast(Probe { centre, half_size, way }, distance.abs(), platforms);
            centre[axis] += contact.map_or(distance, |it| it.gap * distance.signum());
            contact.map(|it| it.normal)
        };
        let (wall, floor) = (advance(0), advance(1));
        // The move along y may have made room, as it does for a box that moves along a ramp.
        let wall = if wall.is_some_and(is_slanted) { advance(0) } else { wall };
        Swept { centre, normals: [wall, floor] }
    }

    /// The first surface that is nearer than `distance`. What the box is already in does not stop it.
    pub(super) fn cast(&self, probe: Probe, distance: f32, platforms: Platforms) -> Option<Contact> {
        let Probe { centre, half_size, way } = probe;
        let axis = usize::from(way.x == 0.0);
        let stops_at_platforms = platforms == Platforms::Block && way.y > 0.0;
        let lanes = cells(centre[1 - axis], half_size[1 - axis]);
        let contact_in = |line: i32| {
            let contacts = lanes.clone().filter_map(|lane| {
                let cell = if axis == 0 { IVec2::new(line, lane) } else { IVec2::new(lane, line) };
                let tile = self.tile(cell.x, cell.y);
                let stops = tile.blocks() || tile == Tile::Platform && stops_at_platforms;
                let contact = stops.then(|| probe.contact(cell, tile))??;
                let least = if is_slanted(contact.normal) { -RAMP_TOLERANCE_TILES } else { 0.0 };
                (least..distance)
                    .contains(&contact.gap)
                    .then_some(Contact { gap: contact.gap.max(0.0), ..contact })
            });
            // A wall beside a ramp stops the box, however the ramp would let it slide.
            let rank = |it: &Contact| (it.gap, is_slanted(it.normal));
            contacts.reduce(|best, next| if rank(&next) < rank(&best) { next } else { best })
        };
        let half_way = way[axis] * distance / 2.0;
        let mut lines = cells(centre[axis] + way[axis] * half_size[axis] + half_way, distance / 2.0);
        match (distance > 0.0, way[axis] > 0.0) {
            (false, _) => None,
            (true, true) => lines.find_map(contact_in),
            (true, false) => lines.rev().find_map(contact_in),
        }
    }

    /// Whether the box reaches into a cell of `tile`.
    pub(crate) fn overlaps(&self, centre: Vec2, half_size: Vec2, tile: Tile) -> bool {
        self.tiles_in(centre, half_size).any(|(_, it)| it == tile)
    }

    /// Whether the box reaches into anything solid.
    pub(crate) fn is_blocked(&self, centre: Vec2, half_size: Vec2) -> bool {
        self.depth_in_solid(Probe { centre, half_size, way: Vec2::Y }) > 0.0
    }

    /// How far back the box must go to be clear of the solid tiles that it is in.
    pub(super) fn depth_in_solid(&self, probe: Probe) -> f32 {
        let solid = self.tiles_in(probe.centre, probe.half_size).filter(|(_, tile)| tile.blocks());
        let depths = solid.filter_map(|(cell, tile)| {
            let [ahead, behind] =
                [probe, Probe { way: -probe.way, ..probe }].map(|it| it.contact(cell, tile));
            (behind?.gap < 0.0).then_some(-ahead?.gap)
        });
        depths.fold(0.0, f32::max)
    }

    /// Whether the box reaches into the cell of a ramp or a half block.
    pub(crate) fn has_shapes_in(&self, centre: Vec2, half_size: Vec2) -> bool {
        self.has_shapes && self.tiles_in(centre, half_size).any(|(_, it)| matches!(it, Tile::Partial(_)))
    }

    fn tiles_in(&self, centre: Vec2, half_size: Vec2) -> impl Iterator<Item = (IVec2, Tile)> {
        let row = move |y| cells(centre.x, half_size.x).map(move |x| (IVec2::new(x, y), self.tile(x, y)));
        cells(centre.y, half_size.y).flat_map(row)
    }
}

/// The nearest point that the state can hold.
pub(crate) fn snap(point: Vec2) -> Vec2 {
    (point / UNIT).round() * UNIT
}

pub(crate) fn is_slanted(normal: Vec2) -> bool {
    normal.x != 0.0 && normal.y != 0.0
}

/// The cells that a box is in, on one axis.
fn cells(centre: f32, half_size: f32) -> Range<i32> {
    (centre - half_size).floor() as i32..(centre + half_size).ceil() as i32
}
