use super::KeyCode;

/// The keys that type, by their scan codes, which Linux and Windows share.
#[rustfmt::skip]
pub(in crate::platform) const TYPING_KEYS: [(u8, KeyCode); 48] = {
    use KeyCode::*;
    [
        (41, GraveAccent), (2, Key1), (3, Key2), (4, Key3), (5, Key4), (6, Key5), (7, Key6), (8, Key7),
        (9, Key8), (10, Key9), (11, Key0), (12, Minus), (13, Equal),
        (16, Q), (17, W), (18, E), (19, R), (20, T), (21, Y), (22, U), (23, I), (24, O), (25, P),
        (26, LeftBracket), (27, RightBracket),
        (30, A), (31, S), (32, D), (33, F), (34, G), (35, H), (36, J), (37, K), (38, L),
        (39, Semicolon), (40, Apostrophe), (43, Backslash),
        (86, World1), (44, Z), (45, X), (46, C), (47, V), (48, B), (49, N), (50, M),
        (51, Comma), (52, Period), (53, Slash),
    ]
};

/// What each key types with no modifier, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyboardLayout(Vec<(KeyCode, char)>);

impl KeyboardLayout {
    pub fn letter_on(&self, physical: KeyCode) -> Option<char> {
        self.0.iter().find(|(key, _)| *key == physical).map(|(_, letter)| *letter)
    }

    pub fn key_with_letter(&self, letter: char) -> Option<KeyCode> {
        self.0.iter().find(|(_, it)| it.eq_ignore_ascii_case(&letter)).map(|(key, _)| *key)
    }

    /// Returns whether the layout changed. Only the keys in [`TYPING_KEYS`] have letters.
    pub(in crate::platform) fn set(&mut self, physical: KeyCode, letter: char) -> bool {
        let has_changed =
            self.letter_on(physical) != Some(letter) && TYPING_KEYS.iter().any(|it| it.1 == physical);
        if has_changed {
            self.0.retain(|(key, _)| *key != physical);
            self.0.push((physical, letter));
        }
        has_changed
    }

    /// Shortcuts use the layout's letter, or the physical key if that letter is not Latin, as in other programs.
    pub(in crate::platform) fn logical_key(&self, physical: KeyCode) -> Option<egui::Key> {
        match self.letter_on(physical).filter(char::is_ascii) {
            Some(letter) => egui::Key::from_name(&letter.to_string()),
            None => egui_key(physical),
        }
    }
}

impl FromIterator<(KeyCode, char)> for KeyboardLayout {
    fn from_iter<I: IntoIterator<Item = (KeyCode, char)>>(letters: I) -> Self {
        Self(letters.into_iter().collect())
    }
}

/// egui's name for a physical key, as on a US keyboard.
pub fn egui_key(physical: KeyCode) -> Option<egui::Key> {
    match physical {
        KeyCode::KpEnter => Some(egui::Key::Enter),
        KeyCode::GraveAccent => Some(egui::Key::Backtick),
        KeyCode::Apostrophe => Some(egui::Key::Quote),
        KeyCode::LeftBracket => Some(egui::Key::OpenBracket),
        KeyCode::RightBracket => Some(egui::Key::CloseBracket),
        // The two libraries agree on the other names, but for the prefix of the digits.
        _ => egui::Key::from_name(format!("{physical:?}").trim_start_matches("Key")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn egui_knows_every_key_that_types_or_edits() {
        use KeyCode::*;
        let editing = [Left, Right, Up, Down, Home, End, PageUp, PageDown, Insert, Delete, Backspace];
        let typing = TYPING_KEYS.into_iter().map(|(_, key)| key).filter(|key| *key != World1);
        for key in typing.chain(editing).chain([Enter, Escape, Tab, Space]) {
            assert!(egui_key(key).is_some(), "{key:?}");
        }
    }

    #[test]
    fn a_shortcut_goes_by_a_latin_letter_and_otherwise_by_the_physical_key() {
        let layout = KeyboardLayout::from_iter([(KeyCode::Q, 'a'), (KeyCode::V, 'м')]);
        let meanings = [KeyCode::Q, KeyCode::V, KeyCode::C].map(|physical| layout.logical_key(physical));
        assert_eq!(meanings, [egui::Key::A, egui::Key::V, egui::Key::C].map(Some));
    }
}
