//! Decodes evdev events into buttons and sticks. Not all drivers follow the kernel's gamepad specification.

use super::{PadButton, PadEvent, PadFamily, Stick};
use cinderkeep_engine::Vec2;
use evdev::{AbsoluteAxisCode as Axis, EventType, KeyCode};
use std::collections::BTreeMap;

/// The fractions of its travel at which a trigger is pressed, and released again.
const TRIGGER_DOWN: f32 = 0.3;
const TRIGGER_UP: f32 = 0.2;

pub(super) struct Decoder {
    family: PadFamily,
    /// The minimum and maximum of each axis, by its code.
    ranges: BTreeMap<u16, (i32, i32)>,
    right_stick: [Axis; 2],
    triggers: [Axis; 2],
    sticks: [Vec2; 2],
    /// The sticks as of the last report.
    reported: [Vec2; 2],
    held: Vec<PadButton>,
}

impl Decoder {
    pub fn new(vendor: u16, ranges: BTreeMap<u16, (i32, i32)>) -> Self {
        // Pads that no driver knows, such as Xbox's over Bluetooth, have the right stick where others have triggers.
        let (right_stick, triggers) = match ranges.contains_key(&Axis::ABS_RX.0) {
            true => ([Axis::ABS_RX, Axis::ABS_RY], [Axis::ABS_Z, Axis::ABS_RZ]),
            false => ([Axis::ABS_Z, Axis::ABS_RZ], [Axis::ABS_BRAKE, Axis::ABS_GAS]),
        };
        let (sticks, reported, held) = Default::default();
        Self { family: PadFamily::of_vendor(vendor), ranges, right_stick, triggers, sticks, reported, held }
    }

    pub fn connected(&self) -> PadEvent {
        PadEvent::Connected(self.family)
    }

    pub fn decode(&mut self, kind: u16, code: u16, value: i32) -> Vec<PadEvent> {
        match EventType(kind) {
            EventType::KEY => {
                Vec::from_iter(self.button(KeyCode(code)).and_then(|it| self.set(it, value != 0)))
            }
            EventType::ABSOLUTE => self.move_axis(Axis(code), value),
            // A stick's two axes arrive as separate events. Wait for both, because half a move would swing the aim.
            EventType::SYNCHRONIZATION => {
                let before = std::mem::replace(&mut self.reported, self.sticks);
                let moved = [Stick::Left, Stick::Right].into_iter().zip(self.sticks).zip(before);
                moved
                    .filter(|((_, now), was)| now != was)
                    .map(|((stick, now), _)| PadEvent::Stick(stick, now))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn button(&self, key: KeyCode) -> Option<PadButton> {
        // `BTN_X` is `BTN_NORTH` and `BTN_Y` is `BTN_WEST`, and Xbox drivers use them by letter, not by position.
        let (x, y) = match self.family {
            PadFamily::Xbox => (PadButton::West, PadButton::North),
            _ => (PadButton::North, PadButton::West),
        };
        let is_digital = |trigger: usize| !self.ranges.contains_key(&self.triggers[trigger].0);
        Some(match key {
            KeyCode::BTN_SOUTH => PadButton::South,
            KeyCode::BTN_EAST => PadButton::East,
            KeyCode::BTN_NORTH => x,
            KeyCode::BTN_WEST => y,
            KeyCode::BTN_TL => PadButton::LeftBumper,
            KeyCode::BTN_TR => PadButton::RightBumper,
            KeyCode::BTN_TL2 if is_digital(0) => PadButton::LeftTrigger,
            KeyCode::BTN_TR2 if is_digital(1) => PadButton::RightTrigger,
            KeyCode::BTN_SELECT | KeyCode::KEY_BACK => PadButton::Select,
            KeyCode::BTN_START => PadButton::Start,
            KeyCode::BTN_THUMBL => PadButton::LeftStick,
            KeyCode::BTN_THUMBR => PadButton::RightStick,
            KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 => PadButton::Up,
            KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 => PadButton::Down,
            KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 => PadButton::Left,
            KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 => PadButton::Right,
            _ => return None,
        })
    }

    fn move_axis(&mut self, axis: Axis, value: i32) -> Vec<PadEvent> {
        let Some(&(least, most)) = self.ranges.get(&axis.0).filter(|(least, most)| least < most) else {
            return Vec::new();
        };
        let share = ((value as f32 - least as f32) / (most as f32 - least as f32)).clamp(0.0, 1.0);
        for (stick, axes) in self.sticks.iter_mut().zip([[Axis::ABS_X, Axis::ABS_Y], self.right_stick]) {
            axes.iter().position(|it| *it == axis).into_iter().for_each(|at| stick[at] = 2.0 * share - 1.0);
        }
        let pulled =
            |trigger| (trigger, share > if self.held.contains(&trigger) { TRIGGER_UP } else { TRIGGER_DOWN });
        let changes = match axis {
            Axis::ABS_HAT0X => vec![(PadButton::Left, value < 0), (PadButton::Right, value > 0)],
            Axis::ABS_HAT0Y => vec![(PadButton::Up, value < 0), (PadButton::Down, value > 0)],
            _ if axis == self.triggers[0] => vec![pulled(PadButton::LeftTrigger)],
            _ if axis == self.triggers[1] => vec![pulled(PadButton::RightTrigger)],
            _ => Vec::new(),
        };
        changes.into_iter().filter_map(|(button, is_down)| self.set(button, is_down)).collect()
    }

    /// Returns an event if the button's state changed.
    fn set(&mut self, button: PadButton, is_down: bool) -> Option<PadEvent> {
        let was_down = self.held.extract_if(.., |it| *it == button).count() > 0;
        self.held.extend(is_down.then_some(button));
        (was_down != is_down).then_some(PadEvent::Button(button, is_down))
    }
}
