//! When a watcher's keys are shown: at first, and whenever the mouse stirs or a pad is used.

use crate::input::{Device, Intent};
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
    pub fn advance(&mut self, intent: &Intent, dt: f32) -> f32 {
        let has_stirred = std::mem::replace(&mut self.cursor, intent.cursor) != intent.cursor
            || intent.pressed.is_some_and(|it| it.device() == Device::Pad);
        self.seconds_left = (self.seconds_left - dt).max(if has_stirred { STIRRED_SECONDS } else { 0.0 });
        (self.seconds_left * 2.0).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Switch;
    use crate::platform::{KeyCode, PadButton};

    #[test]
    fn the_mouse_or_a_pad_brings_the_keys_back_and_the_keyboard_does_not() {
        let pressing = |switch| Intent { pressed: Some(switch), ..Intent::default() };
        let moving = Intent { cursor: Vec2::ONE, ..Intent::default() };
        let intents = [moving, pressing(Switch::Pad(PadButton::South)), pressing(Switch::Key(KeyCode::N))];
        assert_eq!(intents.map(|it| Reminder::default().advance(&it, FIRST_SECONDS)), [1.0, 1.0, 0.0]);
    }
}
