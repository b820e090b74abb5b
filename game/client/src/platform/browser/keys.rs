//! The browser's names for physical keys.

use crate::platform::devices::KeyCode;

#[rustfmt::skip]
const LETTERS: [KeyCode; 26] = {
    use KeyCode::*;
    [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z]
};

#[rustfmt::skip]
const OTHERS: &[(&str, KeyCode)] = {
    use KeyCode::*;
    &[
        ("Digit0", Key0), ("Digit1", Key1), ("Digit2", Key2), ("Digit3", Key3), ("Digit4", Key4),
        ("Digit5", Key5), ("Digit6", Key6), ("Digit7", Key7), ("Digit8", Key8), ("Digit9", Key9),
        ("F1", F1), ("F2", F2), ("F3", F3), ("F4", F4), ("F5", F5), ("F6", F6),
        ("F7", F7), ("F8", F8), ("F9", F9), ("F10", F10), ("F11", F11), ("F12", F12),
        ("ArrowLeft", Left), ("ArrowRight", Right), ("ArrowUp", Up), ("ArrowDown", Down),
        ("Space", Space), ("Enter", Enter), ("Tab", Tab), ("Backspace", Backspace), ("Escape", Escape),
        ("CapsLock", CapsLock), ("Insert", Insert), ("Delete", Delete), ("Home", Home), ("End", End),
        ("PageUp", PageUp), ("PageDown", PageDown),
        ("ShiftLeft", LeftShift), ("ControlLeft", LeftControl), ("AltLeft", LeftAlt),
        ("ShiftRight", RightShift), ("ControlRight", RightControl), ("AltRight", RightAlt),
        ("Quote", Apostrophe), ("Comma", Comma), ("Minus", Minus), ("Period", Period), ("Slash", Slash),
        ("Semicolon", Semicolon), ("Equal", Equal), ("BracketLeft", LeftBracket), ("BracketRight", RightBracket),
        ("Backslash", Backslash), ("Backquote", GraveAccent), ("IntlBackslash", World1),
        ("Numpad0", Kp0), ("Numpad1", Kp1), ("Numpad2", Kp2), ("Numpad3", Kp3), ("Numpad4", Kp4),
        ("Numpad5", Kp5), ("Numpad6", Kp6), ("Numpad7", Kp7), ("Numpad8", Kp8), ("Numpad9", Kp9),
        ("NumpadDecimal", KpDecimal), ("NumpadDivide", KpDivide), ("NumpadMultiply", KpMultiply),
        ("NumpadSubtract", KpSubtract), ("NumpadAdd", KpAdd), ("NumpadEnter", KpEnter),
    ]
};

/// The key of a `KeyboardEvent.code`.
pub(super) fn physical_key(code: &str) -> Option<KeyCode> {
    match code.as_bytes() {
        [b'K', b'e', b'y', letter @ b'A'..=b'Z'] => Some(LETTERS[usize::from(letter - b'A')]),
        _ => OTHERS.iter().find(|(name, _)| *name == code).map(|(_, key)| *key),
    }
}
