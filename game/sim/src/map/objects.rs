//! The objects of a map that never change in a match, and so are no part of the world.

use super::Map;
use crate::Team;
use crate::tuning::jump_pad::HALF_SIZE_TILES;
use cinderkeep_engine::Vec2;

/// A side's goal: a rectangle of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub team: Team,
    /// Its top left corner.
    pub min: Vec2,
    /// Its bottom right corner.
    pub max: Vec2,
}

impl Goal {
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// Where a side's flag belongs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlagStand {
    /// The centre of a character that stands there.
    pub position: Vec2,
    pub team: Team,
}

/// Launches a character that touches it straight up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpPad {
    /// The middle of its base.
    pub position: Vec2,
    pub height_tiles: f32,
}

impl JumpPad {
    pub(crate) fn centre(&self) -> Vec2 {
        self.position - Vec2::Y * HALF_SIZE_TILES.y
    }
}

impl Map {
    /// The spawn points of `team`, or else those of no side. Without either, or without a team, it is all of them.
    pub fn spawns_for(&self, team: Team) -> impl Iterator<Item = Vec2> + Clone {
        let has_any = |side: &Team| team != Team::None && self.spawn_teams().contains(side);
        let side = [team, Team::None].into_iter().find(has_any);
        let all = self.spawns().iter().zip(self.spawn_teams());
        all.filter(move |(_, its)| side.is_none_or(|side| **its == side)).map(|(position, _)| *position)
    }

    /// The first jump pad that a box touches.
    pub fn jump_pad_at(&self, centre: Vec2, half_size: Vec2) -> Option<&JumpPad> {
        let (pads, reach) = (self.jump_pads(), half_size + HALF_SIZE_TILES);
        let first = pads.partition_point(|it| it.position.x <= centre.x - reach.x);
        let mut in_line = pads[first..].iter().take_while(|it| it.position.x < centre.x + reach.x);
        in_line.find(|it| (it.centre().y - centre.y).abs() < reach.y)
    }
}
