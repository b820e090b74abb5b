use super::{KeyboardLayout, PadEvent};
use cinderkeep_engine::Vec2;

/// A `KeyCode` is a physical key, named after what a US keyboard has there.
pub use macroquad::miniquad::{KeyCode, MouseButton};

#[derive(Clone, Debug, PartialEq)]
pub enum InputEvent {
    /// Also sent for each repeat of a held key. A `Text` event follows if the key types something.
    KeyDown(KeyPress),
    KeyUp(KeyCode),
    Text(String),
    /// In physical pixels from the window's corner.
    PointerMoved(Vec2),
    ButtonDown(MouseButton),
    ButtonUp(MouseButton),
    Wheel {
        is_up: bool,
    },
    #[cfg_attr(not(test), allow(dead_code, reason = "only a browser reports touches"))]
    Touch {
        finger: u32,
        phase: TouchPhase,
        /// As for the pointer.
        position: Vec2,
    },
    Focus(bool),
    /// At the start, and whenever the letters on the keys change.
    Layout(KeyboardLayout),
    Pad(PadEvent),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub enum TouchPhase {
    Start,
    Move,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyPress {
    pub physical: KeyCode,
    /// The key according to the layout, for shortcuts and text fields.
    pub logical: Option<egui::Key>,
    pub modifiers: egui::Modifiers,
    pub is_repeat: bool,
}

#[cfg(test)]
impl InputEvent {
    /// A press on a US keyboard.
    pub fn key(physical: KeyCode, modifiers: egui::Modifiers) -> Self {
        Self::KeyDown(KeyPress { physical, logical: super::egui_key(physical), modifiers, is_repeat: false })
    }
}
