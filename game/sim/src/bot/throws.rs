//! Throws that put a prop in a goal, and the places that they can be made from.

use super::ballistics::{Trajectory, launch};
use crate::map::Platforms;
use crate::tuning::body::MUZZLE_HEIGHT_TILES;
use crate::tuning::bot::goals::{THROW_SPOT_TILES, THROW_TILES};
use crate::tuning::physics::GRAVITY_TILES_PER_S2;
use crate::tuning::props::{CARRY_TILES, THROW_TILES_PER_S};
use crate::{Goal, Map, PropKind};
use cinderkeep_engine::Vec2;

/// A held prop's position depends on the direction of the throw, so the direction is found by iteration.
const REFINEMENTS: usize = 3;
/// An arc is checked in straight segments of this duration.
const PIECE_S: f32 = 0.03;

/// The direction of a throw from `hands` that goes cleanly into `goal`, if one is in range.
pub(crate) fn throw_direction(map: &Map, hands: Vec2, goal: &Goal) -> Option<Vec2> {
    if !THROW_TILES.contains(&tiles_to(goal, hands)) {
        return None;
    }
    let centre = goal.min.midpoint(goal.max);
    let near_side = centre.with_x(hands.x.clamp(goal.min.x, goal.max.x));
    let tries = [(near_side, Trajectory::Low), (centre, Trajectory::Low), (centre, Trajectory::High)];
    tries.into_iter().find_map(|(target, trajectory)| {
        let (way, flight_s) = (0..REFINEMENTS).try_fold((Vec2::ZERO, 0.0), |(way, _), _| {
            let start = hands + way * CARRY_TILES;
            let (velocity, flight_s) =
                launch(target - start, THROW_TILES_PER_S, GRAVITY_TILES_PER_S2, trajectory)?;
            Some((velocity / THROW_TILES_PER_S, flight_s))
        })?;
        goes_in(map, hands, way, flight_s, goal).then_some(way)
    })
}

/// Whether a character that stands at `position` is well placed to throw at `goal`.
pub(super) fn is_throw_spot(map: &Map, position: Vec2, goal: &Goal) -> bool {
    let hands = position - Vec2::Y * MUZZLE_HEIGHT_TILES;
    // Half a tile to either side must work too, since a bot never stops exactly on a node.
    THROW_SPOT_TILES.contains(&tiles_to(goal, hands))
        && [0.0, -0.5, 0.5]
            .into_iter()
            .all(|step| throw_direction(map, hands + Vec2::X * step, goal).is_some())
}

/// How far `point` is from the nearest part of `goal`.
pub(crate) fn tiles_to(goal: &Goal, point: Vec2) -> f32 {
    point.distance(point.clamp(goal.min, goal.max))
}

/// Whether the larger kind of prop gets to `goal` without meeting the map or another goal.
fn goes_in(map: &Map, hands: Vec2, way: Vec2, flight_s: f32, goal: &Goal) -> bool {
    let half_size = Vec2::splat(PropKind::Crate.half_size());
    let mut from = hands;
    for piece in 0..=(flight_s / PIECE_S) as u32 + 2 {
        let seconds = piece as f32 * PIECE_S;
        let fall = Vec2::Y * GRAVITY_TILES_PER_S2 * seconds * seconds / 2.0;
        let to = hands + way * (CARRY_TILES + THROW_TILES_PER_S * seconds) + fall;
        if map.sweep(from, half_size, to - from, Platforms::Block).blocked().any() {
            return false;
        }
        if let Some(entered) = map.goals().iter().find(|it| it.contains(to)) {
            return entered == goal;
        }
        from = to;
    }
    false
}
