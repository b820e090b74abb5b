//! A pad's sticks. The left one works as four keys, so a pad can ask nothing of the rules that a keyboard cannot.

use super::Direction;
use cinderkeep_engine::Vec2;

/// Sticks do not rest at their centre, least of all worn ones.
const AIM_DEAD_ZONE: f32 = 0.3;
/// How far a stick must lean one way to press that direction, and to go on holding it.
const PRESS_LEAN: f32 = 0.4;
const HOLD_LEAN: f32 = 0.3;

#[derive(Default)]
pub(super) struct Sticks {
    /// Where the right stick last pointed.
    aim: Option<Vec2>,
    /// Until it has, the knight aims the way that they run.
    faces_left: bool,
}

impl Sticks {
    /// Whether the stick is out of its dead zone.
    pub fn move_right(&mut self, position: Vec2) -> bool {
        let is_aiming = position.length() >= AIM_DEAD_ZONE;
        if is_aiming {
            self.aim = Some(position.normalize());
        }
        is_aiming
    }

    pub fn note_run(&mut self, run: f32) {
        self.faces_left = if run == 0.0 { self.faces_left } else { run < 0.0 };
    }

    pub fn aim(&self) -> Vec2 {
        self.aim.unwrap_or(if self.faces_left { Vec2::NEG_X } else { Vec2::X })
    }
}

/// Whether the left stick at `position` holds `direction`.
pub(super) fn leans(position: Vec2, direction: Direction, was_held: bool) -> bool {
    let way = direction.vector();
    let (along, across) = (position.dot(way), position.perp_dot(way).abs());
    // A thumb that runs strays up and down, which must not drop the knight through a platform.
    let widest = if way.x == 0.0 { 1.0 } else { 2.0 } * if was_held { 1.2 } else { 1.0 };
    along >= if was_held { HOLD_LEAN } else { PRESS_LEAN } && across <= widest * along
}
