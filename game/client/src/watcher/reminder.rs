//! When a watcher's keys are shown: at first, and whenever the mouse stirs.

use cinderkeep_engine::Vec2;

const FIRST_SECONDS: f32 = 15.0;
const STIRRED_SECONDS: f32 = 3.0;

pub struct Reminder {
    seconds_left: f32,
    cursor: Vec2,
}

impl Default for Reminder {
    fn default() -> Self {
        Self { seconds_left: FIRST_SECONDS, cursor: Vec2::ZERO }
    }
}

impl Reminder {
    /// The opacity of the keys, `dt` seconds after the last call.
    pub fn advance(&mut self, cursor: Vec2, dt: f32) -> f32 {
        let has_stirred = std::mem::replace(&mut self.cursor, cursor) != cursor;
        self.seconds_left = (self.seconds_left - dt).max(if has_stirred { STIRRED_SECONDS } else { 0.0 });
        (self.seconds_left * 2.0).min(1.0)
    }
}
