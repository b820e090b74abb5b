//! What the player's own keys and buttons are called, and which of them are in use.

use super::{Device, Direction, Switch};
use crate::platform::{KeyCode, KeyboardLayout, PadButton, PadFamily};

#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub(super) layout: KeyboardLayout,
    pub(super) family: PadFamily,
    /// The one that was used last.
    pub device: Device,
}

impl Labels {
    pub fn of(&self, switch: Switch) -> String {
        match switch {
            Switch::Key(place) => self.letter_on(place).unwrap_or_else(|| switch.to_string()),
            Switch::Pad(button) => button_name(button, self.family).into(),
            Switch::Stick(direction) => format!("Stick {}", arrow(direction)),
            Switch::Mouse(_) | Switch::WheelUp | Switch::WheelDown => switch.to_string(),
        }
    }

    /// What presses a button of a menu.
    pub fn confirm(&self) -> String {
        self.by_device("Enter", PadButton::South)
    }

    /// What leaves a page.
    pub fn back(&self) -> String {
        self.by_device("Esc", PadButton::East)
    }

    /// What opens the menu.
    pub fn menu(&self) -> String {
        self.by_device("Esc", PadButton::Start)
    }

    fn by_device(&self, key: &str, button: PadButton) -> String {
        if self.device == Device::Pad { self.of(Switch::Pad(button)) } else { key.into() }
    }

    /// The top row is known by its digits, also where they need Shift.
    fn letter_on(&self, place: KeyCode) -> Option<String> {
        let is_digit = (KeyCode::Key0 as u16..=KeyCode::Key9 as u16).contains(&(place as u16));
        let letter = self.layout.letter_on(place).filter(|_| !is_digit)?;
        let capital = letter.to_uppercase();
        // ß has two.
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
        let shown = [A, D, Key1, Minus, W, Space].map(|place| labels.of(Switch::Key(place)));
        assert_eq!(shown, ["Q", "В", "1", "ß", "W", "Space"]);
    }

    #[test]
    fn hints_name_the_buttons_of_the_device_in_use() {
        let hints = |device, family| {
            let labels = Labels { device, family, ..Labels::default() };
            [labels.confirm(), labels.back(), labels.menu()].join(" ")
        };
        assert_eq!(hints(Device::Keyboard, PadFamily::PlayStation), "Enter Esc Esc");
        assert_eq!(hints(Device::Pad, PadFamily::PlayStation), "Cross Circle Options");
        assert_eq!(hints(Device::Pad, PadFamily::Xbox), "A B Menu");
    }
}
