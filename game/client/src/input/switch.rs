//! Keys, mouse buttons and turns of the wheel, and what they are called.

use macroquad::input::{KeyCode, MouseButton};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Anything that can be pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
}

const MOUSE: [(Switch, &str); 5] = [
    (Switch::Mouse(MouseButton::Left), "Left click"),
    (Switch::Mouse(MouseButton::Right), "Right click"),
    (Switch::Mouse(MouseButton::Middle), "Middle click"),
    (Switch::WheelUp, "Wheel up"),
    (Switch::WheelDown, "Wheel down"),
];

/// The names are stored in the settings, so none may change. Esc, F1 and F2 have fixed jobs.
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

impl Switch {
    /// Only a switch with a name can be shown and stored.
    pub fn can_be_bound(self) -> bool {
        self.name().is_some()
    }

    /// The key that this one stands for while it is bound to nothing itself.
    ///
    /// miniquad names a key by its position on Windows and macOS, but by its symbol on X11. There,
    /// AZERTY has Q, Z and ' where QWERTY has A, W and 4.
    pub(super) fn twin(self) -> Option<Self> {
        Some(Self::Key(match self {
            Self::Key(KeyCode::Q) => KeyCode::A,
            Self::Key(KeyCode::Z) => KeyCode::W,
            Self::Key(KeyCode::Apostrophe) => KeyCode::Key4,
            Self::Key(KeyCode::KpEnter) => KeyCode::Enter,
            _ => return None,
        }))
    }

    fn name(self) -> Option<&'static str> {
        named().find_map(|(switch, name)| (switch == self).then_some(name))
    }
}

fn named() -> impl Iterator<Item = (Switch, &'static str)> {
    KEYS.iter().map(|&(key, name)| (Switch::Key(key), name)).chain(MOUSE)
}

impl fmt::Display for Switch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name().unwrap_or("That key"))
    }
}

impl From<Switch> for String {
    fn from(switch: Switch) -> Self {
        switch.to_string()
    }
}

impl TryFrom<String> for Switch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = named().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(switch, _)| switch).ok_or_else(|| format!("{text:?} is no key that can be bound"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_switch_is_found_again_by_its_name_in_any_case() {
        for (switch, _) in named() {
            assert_eq!(Switch::try_from(switch.to_string().to_lowercase()), Ok(switch));
        }
    }
}
