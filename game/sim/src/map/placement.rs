//! Checks on where spawn points, pickups, props and goals may be.

use super::{Map, Tile};
use crate::{Goal, PlayerCharacter};
use cinderkeep_engine::Vec2;

/// A smaller goal could be crossed between two ticks.
pub(super) const MIN_GOAL_TILES: f32 = 2.0;
/// Physics pushes a prop out of a wall that it only grazes.
const PROP_CORE_TILES: f32 = 0.25;
const PICKUP_CORE_TILES: f32 = 0.125;

impl Map {
    pub(super) fn contains(&self, point: Vec2) -> bool {
        point.cmpgt(Vec2::ZERO).all() && point.cmplt(Vec2::new(self.width as f32, self.height as f32)).all()
    }

    fn is_clear(&self, centre: Vec2, half_size: Vec2, of: &[Tile]) -> bool {
        self.contains(centre) && !of.iter().any(|tile| self.overlaps(centre, half_size, *tile))
    }

    pub(super) fn fits_character(&self, centre: Vec2) -> bool {
        self.is_clear(centre, PlayerCharacter::HALF_SIZE, &[Tile::Solid, Tile::Spikes, Tile::Lava])
    }

    pub(super) fn fits_pickup(&self, centre: Vec2) -> bool {
        self.is_clear(centre, Vec2::splat(PICKUP_CORE_TILES), &[Tile::Solid])
    }

    pub(super) fn fits_prop(&self, centre: Vec2) -> bool {
        self.is_clear(centre, Vec2::splat(PROP_CORE_TILES), &[Tile::Solid])
    }

    pub(super) fn fits_goal(&self, goal: &Goal) -> bool {
        (goal.max - goal.min).min_element() >= MIN_GOAL_TILES && self.contains(goal.min.midpoint(goal.max))
    }

    /// The checks for a replay's map. They must never become stricter, or old replays would not open.
    pub(super) fn is_drawable(&self) -> bool {
        let goal_centres = self.goals().iter().map(|it| it.min.midpoint(it.max));
        !self.spawns().is_empty()
            && self.object_positions().chain(goal_centres).all(|it| self.contains(it))
            && self.goals().iter().all(|goal| (goal.max - goal.min).min_element() >= 2.0)
    }

    /// The spawn points, then the pickups, then the props. The content hash depends on this order.
    pub(super) fn object_positions(&self) -> impl Iterator<Item = Vec2> {
        let pickups = self.pickups().iter().map(|pickup| pickup.position);
        self.spawns().iter().copied().chain(pickups).chain(self.props().iter().map(|prop| prop.home))
    }

    pub(super) fn is_playable(&self) -> bool {
        let in_goal = |point| self.goals().iter().any(|goal| goal.contains(point));
        !self.spawns().is_empty()
            && self.spawns().iter().all(|spawn| self.fits_character(*spawn))
            && self.pickups().iter().all(|pickup| self.fits_pickup(pickup.position))
            && self.props().iter().all(|prop| self.fits_prop(prop.home) && !in_goal(prop.home))
            && self.goals().iter().all(|goal| self.fits_goal(goal))
    }
}
