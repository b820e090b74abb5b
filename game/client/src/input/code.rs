//! Identifies a key, a button, a wheel notch or a stick direction, and gives each its name in `settings.toml`.

use crate::platform::devices::{KeyCode, MouseButton, PadButton};
use cinderkeep_engine::Vec2;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum InputCode {
    /// A physical key, whatever the layout puts there.
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
    Pad(PadButton),
    /// A pad's left stick.
    Stick(Direction),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputDevice {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    Pad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub fn vector(self) -> Vec2 {
        [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y][self as usize]
    }
}

/// Start is missing because it always opens the menu.
#[rustfmt::skip]
const PAD: [(InputCode, &str); 19] = {
    use {PadButton::*, InputCode::{Pad, Stick}};
    [
        (Pad(South), "South"), (Pad(East), "East"), (Pad(West), "West"), (Pad(North), "North"),
        (Pad(LeftBumper), "Left bumper"), (Pad(RightBumper), "Right bumper"),
        (Pad(LeftTrigger), "Left trigger"), (Pad(RightTrigger), "Right trigger"),
        (Pad(LeftStick), "Left stick click"), (Pad(RightStick), "Right stick click"), (Pad(Select), "Select"),
        (Pad(Up), "D-pad up"), (Pad(Down), "D-pad down"), (Pad(Left), "D-pad left"), (Pad(Right), "D-pad right"),
        (Stick(Direction::Up), "Stick up"), (Stick(Direction::Down), "Stick down"),
        (Stick(Direction::Left), "Stick left"), (Stick(Direction::Right), "Stick right"),
    ]
};

const MOUSE: [(InputCode, &str); 5] = [
    (InputCode::Mouse(MouseButton::Left), "Left click"),
    (InputCode::Mouse(MouseButton::Right), "Right click"),
    (InputCode::Mouse(MouseButton::Middle), "Middle click"),
    (InputCode::WheelUp, "Wheel up"),
    (InputCode::WheelDown, "Wheel down"),
];

/// Named as on a US keyboard. The names are stored in the settings, so none may change. Esc, F1 and F2 are reserved.
#[rustfmt::skip]
const KEYS: &[(KeyCode, &str)] = {
    use KeyCode::*;
    &[
        (A, "A"), (B, "B"), (C, "C"), (D, "D"), (E, "E"), (F, "F"), (G, "G"), (H, "H"), (I, "I"),
        (J, "J"), (K, "K"), (L, "L"), (M, "M"), (N, "N"), (O, "O"), (P, "P"), (Q, "Q"), (R, "R"),
        (S, "S"), (T, "T"), (U, "U"), (V, "V"), (W, "W"), (X, "X"), (Y, "Y"), (Z, "Z"),
        (Key0, "0"), (Key1, "1"), (Key2, "2"), (Key3, "3"), (Key4, "4"),
        (Key5, "5"), (Key6, "6"), (Key7, "7"), (Key8, "8"), (Key9, "9"),
        (F3, "F3"), (F4, "F4"), (F5, "F5"), (F6, "F6"), (F7, "F7"),
        (F8, "F8"), (F9, "F9"), (F10, "F10"), (F11, "F11"), (F12, "F12"),
        (Left, "Left"), (Right, "Right"), (Up, "Up"), (Down, "Down"),
        (Space, "Space"), (Enter, "Enter"), (Tab, "Tab"), (Backspace, "Backspace"), (CapsLock, "Caps Lock"),
        (Insert, "Insert"), (Delete, "Delete"), (Home, "Home"), (End, "End"),
        (PageUp, "Page Up"), (PageDown, "Page Down"),
        (LeftShift, "Left Shift"), (LeftControl, "Left Ctrl"), (LeftAlt, "Left Alt"),
        (RightShift, "Right Shift"), (RightControl, "Right Ctrl"), (RightAlt, "Right Alt"),
        (Apostrophe, "'"), (Comma, ","), (Minus, "-"), (Period, "."), (Slash, "/"), (Semicolon, ";"),
        (Equal, "="), (LeftBracket, "["), (RightBracket, "]"), (Backslash, "\\"), (GraveAccent, "`"),
        (World1, "<"),
        (Kp0, "Num 0"), (Kp1, "Num 1"), (Kp2, "Num 2"), (Kp3, "Num 3"), (Kp4, "Num 4"),
        (Kp5, "Num 5"), (Kp6, "Num 6"), (Kp7, "Num 7"), (Kp8, "Num 8"), (Kp9, "Num 9"),
        (KpDecimal, "Num ."), (KpDivide, "Num /"), (KpMultiply, "Num *"), (KpSubtract, "Num -"),
        (KpAdd, "Num +"), (KpEnter, "Num Enter"),
    ]
};

impl InputCode {
    /// Only a code with a name can be shown and stored.
    pub fn can_be_bound(self) -> bool {
        self.name().is_some()
    }

    /// These keys cannot be bound.
    pub fn opens_menu(self) -> bool {
        matches!(self, Self::Key(KeyCode::Escape) | Self::Pad(PadButton::Start))
    }

    pub fn device(self) -> InputDevice {
        if matches!(self, Self::Pad(_) | Self::Stick(_)) { InputDevice::Pad } else { InputDevice::Keyboard }
    }

    /// The key whose binding this one shares while it has none of its own.
    pub(super) fn alias(self) -> Option<Self> {
        (self == Self::Key(KeyCode::KpEnter)).then_some(Self::Key(KeyCode::Enter))
    }

    fn name(self) -> Option<&'static str> {
        named().find_map(|(code, name)| (code == self).then_some(name))
    }
}

fn named() -> impl Iterator<Item = (InputCode, &'static str)> {
    KEYS.iter().map(|&(key, name)| (InputCode::Key(key), name)).chain(MOUSE).chain(PAD)
}

impl fmt::Display for InputCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name().unwrap_or("That key"))
    }
}

impl From<InputCode> for String {
    fn from(code: InputCode) -> Self {
        code.to_string()
    }
}

impl TryFrom<String> for InputCode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = named().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(code, _)| code).ok_or_else(|| format!("{text:?} is no key that can be bound"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_code_is_found_again_by_its_name_in_any_case() {
        for (code, _) in named() {
            assert_eq!(InputCode::try_from(code.to_string().to_lowercase()), Ok(code));
        }
    }
}
