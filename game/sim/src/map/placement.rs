//! Checks on where a map's objects may be.

use super::{JumpPad, Map, Tile};
use crate::tuning::jump_pad;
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

    fn is_clear(&self, centre: Vec2, half_size: Vec2) -> bool {
        self.contains(centre) && !self.is_blocked(centre, half_size)
    }

    pub(crate) fn fits_character(&self, centre: Vec2) -> bool {
        let is_in = |tile| self.overlaps(centre, PlayerCharacter::HALF_SIZE, tile);
        self.is_clear(centre, PlayerCharacter::HALF_SIZE) && !is_in(Tile::Spikes) && !is_in(Tile::Lava)
    }

    pub(super) fn fits_pickup(&self, centre: Vec2) -> bool {
        self.is_clear(centre, Vec2::splat(PICKUP_CORE_TILES))
    }

    pub(super) fn fits_prop(&self, centre: Vec2) -> bool {
        self.is_clear(centre, Vec2::splat(PROP_CORE_TILES))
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

    /// Those of all objects but goals. The content hash depends on their order.
    pub(super) fn object_positions(&self) -> impl Iterator<Item = Vec2> {
        let pickups = self.pickups().iter().map(|pickup| pickup.position);
        let spawns = self.spawns().iter().copied();
        let stands = self.flag_stands().iter().map(|stand| stand.position);
        let pads = self.jump_pads().iter().map(JumpPad::centre);
        spawns.chain(pickups).chain(self.props().iter().map(|prop| prop.home)).chain(stands).chain(pads)
    }

    pub(super) fn is_playable(&self) -> bool {
        let in_goal = |point| self.goals().iter().any(|goal| goal.contains(point));
        !self.spawns().is_empty()
            && self.spawns().iter().all(|spawn| self.fits_character(*spawn))
            && self.flag_stands().iter().all(|stand| self.fits_character(stand.position))
            && self.jump_pads().iter().all(|pad| jump_pad::HEIGHTS_TILES.contains(&pad.height_tiles))
            && self.pickups().iter().all(|pickup| self.fits_pickup(pickup.position))
            && self.props().iter().all(|prop| self.fits_prop(prop.home) && !in_goal(prop.home))
            && self.goals().iter().all(|goal| self.fits_goal(goal))
    }
}
