//! The window's events as presses and releases, with each platform's quirks taken out.

use super::{Controls, Switch};
use cinderkeep_engine::Vec2;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

/// X11 sends whole notches, and macOS has no fixed one, so there every turn counts.
const NOTCH: f32 = if cfg!(windows) { 120.0 } else { f32::MIN_POSITIVE };

impl EventHandler for Controls {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    // `repeat` is not to be trusted: on X11 it stays set for a key that was released in another window.
    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, _repeat: bool) {
        self.alt_gr.note_key(key, modifiers);
        // On X11, miniquad has no code for the keys that AZERTY has in the places of 1, 2, 3 and 5.
        match (key, self.last_character.take()) {
            (KeyCode::Unknown, Some('&' | '1')) => self.tap(Switch::Key(KeyCode::Key1)),
            (KeyCode::Unknown, Some('é' | 'É' | '2')) => self.tap(Switch::Key(KeyCode::Key2)),
            (KeyCode::Unknown, Some('"' | '3')) => self.tap(Switch::Key(KeyCode::Key3)),
            (KeyCode::Unknown, Some('(' | '5')) => self.tap(Switch::Key(KeyCode::Key5)),
            _ => self.press(Switch::Key(key)),
        }
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _repeat: bool) {
        self.alt_gr.note_character(character, modifiers);
        self.last_character = Some(character);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.release(Switch::Key(key));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.cursor = Vec2::new(x, y);
    }

    fn mouse_wheel_event(&mut self, _: f32, turn: f32) {
        self.turn_wheel(turn, NOTCH);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.press(Switch::Mouse(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.release(Switch::Mouse(button));
    }

    /// Every desktop platform sends this on losing focus, after which releases go to another window.
    fn window_minimized_event(&mut self) {
        self.release_all();
    }
}
