//! What the player does with the window.

use super::{KeyboardLayout, PadEvent};
use cinderkeep_engine::Vec2;

/// A `KeyCode` is a place on the keyboard, named after what a US keyboard has there.
pub use macroquad::miniquad::{KeyCode, MouseButton};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Also for each repeat of a held key. Any text that it types follows it.
    KeyDown(KeyPress),
    KeyUp(KeyCode),
    Text(String),
    /// In physical pixels from the window's corner.
    PointerMoved(Vec2),
    ButtonDown(MouseButton),
    ButtonUp(MouseButton),
    /// One notch.
    Wheel {
        is_up: bool,
    },
    Focus(bool),
    /// At the start, and whenever the letters on the keys change.
    Layout(KeyboardLayout),
    Pad(PadEvent),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyPress {
    pub place: KeyCode,
    /// What it is to a shortcut or a text field, which goes by the layout.
    pub meaning: Option<egui::Key>,
    pub modifiers: egui::Modifiers,
    pub is_repeat: bool,
}

#[cfg(test)]
impl Event {
    /// A press on a US keyboard.
    pub fn key(place: KeyCode, modifiers: egui::Modifiers) -> Self {
        Self::KeyDown(KeyPress { place, meaning: super::egui_key(place), modifiers, is_repeat: false })
    }
}
