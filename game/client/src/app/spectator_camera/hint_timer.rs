//! Shows a spectator's key hints at first, and again whenever the mouse moves or a gamepad is used.

use crate::input::{InputDevice, Intent};
use cinderkeep_engine::Vec2;

const FIRST_SECONDS: f32 = 15.0;
const ACTIVITY_SECONDS: f32 = 3.0;

pub struct HintTimer {
    seconds_left: f32,
    cursor: Vec2,
}

impl Default for HintTimer {
    fn default() -> Self {
        Self { seconds_left: FIRST_SECONDS, cursor: Vec2::ZERO }
    }
}

impl HintTimer {
    /// Returns the hints' opacity, `dt` seconds after the last call.
    pub fn advance(&mut self, intent: &Intent, dt: f32) -> f32 {
        let is_active = std::mem::replace(&mut self.cursor, intent.cursor) != intent.cursor
            || intent.pressed.is_some_and(|it| it.device() == InputDevice::Pad);
        self.seconds_left = (self.seconds_left - dt).max(if is_active { ACTIVITY_SECONDS } else { 0.0 });
        (self.seconds_left * 2.0).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::InputCode;
    use crate::platform::devices::{KeyCode, PadButton};

    #[test]
    fn the_mouse_or_a_pad_brings_the_keys_back_and_the_keyboard_does_not() {
        let pressing = |code| Intent { pressed: Some(code), ..Intent::default() };
        let moving = Intent { cursor: Vec2::ONE, ..Intent::default() };
        let intents =
            [moving, pressing(InputCode::Pad(PadButton::South)), pressing(InputCode::Key(KeyCode::N))];
        assert_eq!(intents.map(|it| HintTimer::default().advance(&it, FIRST_SECONDS)), [1.0, 1.0, 0.0]);
    }
}
