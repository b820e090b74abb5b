//! Characters typed with AltGr. Windows reports it as Ctrl and Alt, so egui drops them or sees a shortcut.

use egui::Event;
use macroquad::miniquad::{KeyCode, KeyMods};

/// Of one frame.
#[derive(Default)]
pub struct AltGr {
    typed: String,
    seemed_to_paste: bool,
}

impl AltGr {
    pub(super) fn note_key(&mut self, key: KeyCode, modifiers: KeyMods) {
        self.seemed_to_paste |= modifiers.ctrl && modifiers.alt && key == KeyCode::V;
    }

    pub(super) fn note_character(&mut self, character: char, modifiers: KeyMods) {
        if modifiers.ctrl && modifiers.alt && !character.is_control() {
            self.typed.push(character);
        }
    }

    /// Puts what was typed in the place of what egui made of it. A paste reaches egui as text.
    pub fn mend(self, events: &mut Vec<Event>) {
        if !self.typed.is_empty() {
            events.retain(|event| match event {
                Event::Cut | Event::Copy => false,
                Event::Text(_) => !self.seemed_to_paste,
                _ => true,
            });
            events.push(Event::Text(self.typed));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(key: KeyCode, character: char, alt: bool, mut events: Vec<Event>) -> Vec<Event> {
        let (mut alt_gr, modifiers) = (AltGr::default(), KeyMods { ctrl: true, alt, ..KeyMods::default() });
        alt_gr.note_key(key, modifiers);
        alt_gr.note_character(character, modifiers);
        alt_gr.mend(&mut events);
        events
    }

    #[test]
    fn alt_gr_types_its_character_and_neither_cuts_nor_pastes() {
        let text = |text: &str| vec![Event::Text(text.into())];
        assert_eq!(mended(KeyCode::Q, '@', true, vec![]), text("@"));
        assert_eq!(mended(KeyCode::X, 'ź', true, vec![Event::Cut]), text("ź"));
        assert_eq!(mended(KeyCode::V, '@', true, text("clipboard")), text("@"));
        assert_eq!(mended(KeyCode::V, 'v', false, text("clipboard")), text("clipboard"));
    }
}
