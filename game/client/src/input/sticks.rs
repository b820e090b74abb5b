//! A gamepad's sticks. The left one acts as four keys, so a gamepad can send no input that a keyboard cannot.

use super::Direction;
use cinderkeep_engine::Vec2;

/// Sticks do not rest at their centre, least of all worn ones.
const AIM_DEAD_ZONE: f32 = 0.3;
/// How far a stick must be pushed to press a direction. It stays held down to the lower threshold.
const PRESS_THRESHOLD: f32 = 0.4;
const HOLD_THRESHOLD: f32 = 0.3;

#[derive(Default)]
pub(super) struct Sticks {
    /// Where the right stick last pointed.
    aim: Option<Vec2>,
    /// Until the right stick is used, the character aims the way that it runs.
    faces_left: bool,
}

impl Sticks {
    /// Returns whether the stick is out of its dead zone.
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
pub(super) fn is_pushed(position: Vec2, direction: Direction, was_held: bool) -> bool {
    let axis = direction.vector();
    let (along, across) = (position.dot(axis), position.perp_dot(axis).abs());
    // Up and down have a narrower cone, so that a thumb that drifts while running does not drop through a platform.
    let widest = if axis.x == 0.0 { 1.0 } else { 2.0 } * if was_held { 1.2 } else { 1.0 };
    along >= if was_held { HOLD_THRESHOLD } else { PRESS_THRESHOLD } && across <= widest * along
}
