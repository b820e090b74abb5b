//! Moves a box along the ground: up and down ramps, and over steps.

use super::Map;
use super::sweep::{Platforms, Probe, UNIT, snap};
use crate::tuning::movement::STEP_TILES;
use cinderkeep_engine::Vec2;

/// The ground is sampled this often. Over this distance the steepest ramp rises less than a step.
const SAMPLE_TILES: f32 = 1.0 / 8.0;
/// Limits the work for a speed that only a broken server would send.
const LONGEST_WALK_TILES: f32 = 16.0;

/// How the ground slopes: the change of y for each tile along x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slope(f32);

impl Slope {
    pub fn of(normal: Vec2) -> Self {
        Self(-normal.x / normal.y)
    }

    /// The velocity of something that goes right at a ground speed of 1. A ground speed is measured along the axis
    /// that changes most, so ramps up to 45° cost no speed across the map.
    pub fn direction(self) -> Vec2 {
        Vec2::new(1.0, self.0) / self.0.abs().max(1.0)
    }
}

/// The arguments of [`Map::walk`].
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub centre: Vec2,
    pub half_size: Vec2,
    /// As ground speed measures it. Negative is to the left.
    pub distance: f32,
    pub platforms: Platforms,
    /// Whether it leaves the ground wherever that falls away.
    pub is_fast: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WalkEnd {
    Ground(Slope),
    Wall,
    /// It left the ground at that slope, with some distance still to go.
    Air(Slope, f32),
}

impl Map {
    /// The slope of what the box rests on, if any part of its underside does.
    pub(crate) fn slope_under(&self, centre: Vec2, half_size: Vec2, platforms: Platforms) -> Option<Slope> {
        self.ground_within(snap(centre), half_size, 0.0, platforms).map(|(_, slope)| slope)
    }

    /// Where the box comes to rest if it drops by at most `depth`.
    pub(crate) fn ground_within(
        &self,
        centre: Vec2,
        half_size: Vec2,
        depth: f32,
        platforms: Platforms,
    ) -> Option<(Vec2, Slope)> {
        let contact = self.cast(Probe { centre, half_size, way: Vec2::Y }, depth + UNIT, platforms)?;
        Some((centre + Vec2::Y * contact.gap, Slope::of(contact.normal)))
    }

    /// The nearest place where the box fits, at most `reach` along `way`, which is up or down.
    pub(crate) fn clear_place(&self, centre: Vec2, half_size: Vec2, way: Vec2, reach: f32) -> Option<Vec2> {
        let mut moved = 0.0;
        while moved <= reach {
            let centre = centre + way * moved;
            match self.depth_in_solid(Probe { centre, half_size, way: -way }) {
                0.0 => return Some(centre),
                depth => moved += depth.max(UNIT),
            }
        }
        None
    }

    /// Returns the box's new centre, and how the walk ended.
    pub(crate) fn walk(&self, walk: Walk) -> (Vec2, WalkEnd) {
        let Walk { half_size, platforms, .. } = walk;
        let (mut centre, way) = (snap(walk.centre), walk.distance.signum());
        let mut slope = self.slope_under(centre, half_size, platforms).unwrap_or_default();
        let (mut left, mut longest) = (walk.distance.abs().min(LONGEST_WALK_TILES), SAMPLE_TILES);
        loop {
            let across = ((left * slope.direction().x).min(longest) / UNIT).round() * UNIT;
            if across < UNIT {
                return (centre, WalkEnd::Ground(slope));
            }
            let (ahead, descent) = (centre + Vec2::X * across * way, slope.0 * way);
            // Going down under a ceiling that slopes too, the box fits only lower.
            let place = self.clear_place(ahead, half_size, Vec2::NEG_Y, STEP_TILES);
            let Some(place) = place.or_else(|| self.clear_place(ahead, half_size, Vec2::Y, descent * across))
            else {
                if across == UNIT {
                    return (centre, WalkEnd::Wall);
                }
                longest = across / 2.0;
                continue;
            };
            left = (left - across / slope.direction().x).max(0.0);
            let ground =
                self.ground_within(place, half_size, STEP_TILES, platforms).filter(|(rest, next)| {
                    let falls_away = next.0 * way > descent || rest.y - place.y > 2.0 * across + UNIT;
                    !falls_away || !walk.is_fast && (descent >= 0.0 || self.goes_on_past(*rest, walk))
                });
            let Some(ground) = ground else { return (place, WalkEnd::Air(slope, left * way)) };
            (centre, slope) = ground;
        }
    }

    /// Whether there is ground beyond the top of the ramp that the box's front has just reached.
    fn goes_on_past(&self, centre: Vec2, Walk { half_size, distance, platforms, .. }: Walk) -> bool {
        let beyond = centre + Vec2::X * (2.0 * half_size.x + UNIT).copysign(distance);
        self.is_blocked(beyond, half_size)
            || self.ground_within(beyond, half_size, STEP_TILES, platforms).is_some()
    }
}
