//! Display names for keys and buttons, by the player's keyboard layout and make of gamepad.

use super::{Direction, InputCode, InputDevice};
use crate::platform::devices::{KeyCode, KeyboardLayout, PadButton, PadFamily};

#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub(super) layout: KeyboardLayout,
    pub(super) family: PadFamily,
    /// The device that was used last.
    pub device: InputDevice,
    /// Whether the touch screen was used after that.
    pub is_touch: bool,
}

impl Labels {
    pub fn of(&self, code: InputCode) -> String {
        match code {
            InputCode::Key(physical) => self.letter_on(physical).unwrap_or_else(|| code.to_string()),
            InputCode::Pad(button) => button_name(button, self.family).into(),
            InputCode::Stick(direction) => format!("Stick {}", arrow(direction)),
            InputCode::Mouse(_) | InputCode::WheelUp | InputCode::WheelDown => code.to_string(),
        }
    }

    pub fn confirm(&self) -> String {
        self.by_device("Enter", PadButton::South)
    }

    pub fn back(&self) -> String {
        self.by_device("Esc", PadButton::East)
    }

    pub fn menu(&self) -> String {
        self.by_device("Esc", PadButton::Start)
    }

    fn by_device(&self, key: &str, button: PadButton) -> String {
        match self.device {
            _ if self.is_touch && key == "Esc" => "Menu".into(),
            InputDevice::Pad => self.of(InputCode::Pad(button)),
            InputDevice::Keyboard => key.into(),
        }
    }

    /// Number keys are labelled by their digits, even on layouts where those need Shift.
    fn letter_on(&self, physical: KeyCode) -> Option<String> {
        let is_digit = (KeyCode::Key0 as u16..=KeyCode::Key9 as u16).contains(&(physical as u16));
        let letter = self.layout.letter_on(physical).filter(|_| !is_digit)?;
        let capital = letter.to_uppercase();
        // The capital of ß is two letters.
        Some(if capital.len() == 1 { capital.to_string() } else { letter.into() })
    }
}

fn arrow(direction: Direction) -> char {
    match direction {
        Direction::Left => '←',
        Direction::Right => '→',
        Direction::Up => '↑',
        Direction::Down => '↓',
    }
}

fn button_name(button: PadButton, family: PadFamily) -> &'static str {
    let names = match button {
        PadButton::South => ["A", "Cross", "B"],
        PadButton::East => ["B", "Circle", "A"],
        PadButton::West => ["X", "Square", "Y"],
        PadButton::North => ["Y", "Triangle", "X"],
        PadButton::LeftBumper => ["LB", "L1", "L"],
        PadButton::RightBumper => ["RB", "R1", "R"],
        PadButton::LeftTrigger => ["LT", "L2", "ZL"],
        PadButton::RightTrigger => ["RT", "R2", "ZR"],
        PadButton::Select => ["View", "Share", "Minus"],
        PadButton::Start => ["Menu", "Options", "Plus"],
        PadButton::LeftStick => ["LS", "L3", "LS"],
        PadButton::RightStick => ["RS", "R3", "RS"],
        PadButton::Up => ["↑"; 3],
        PadButton::Down => ["↓"; 3],
        PadButton::Left => ["←"; 3],
        PadButton::Right => ["→"; 3],
    };
    names[family as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_shown_by_its_own_letter_and_the_top_row_by_its_digits() {
        use KeyCode::*;
        let layout = [(A, 'q'), (D, 'в'), (Key1, '&'), (Minus, 'ß')].into_iter().collect();
        let labels = Labels { layout, ..Labels::default() };
        let shown = [A, D, Key1, Minus, W, Space].map(|physical| labels.of(InputCode::Key(physical)));
        assert_eq!(shown, ["Q", "В", "1", "ß", "W", "Space"]);
    }

    #[test]
    fn hints_name_the_buttons_of_the_device_in_use() {
        let hints = |device, family| {
            let labels = Labels { device, family, ..Labels::default() };
            [labels.confirm(), labels.back(), labels.menu()].join(" ")
        };
        assert_eq!(hints(InputDevice::Keyboard, PadFamily::PlayStation), "Enter Esc Esc");
        assert_eq!(hints(InputDevice::Pad, PadFamily::PlayStation), "Cross Circle Options");
        assert_eq!(hints(InputDevice::Pad, PadFamily::Xbox), "A B Menu");
    }
}
