//! Input devices: the keyboard, the mouse, gamepads and the clipboard, as one stream of events on every system.
//!
//! The workarounds for miniquad's input bugs are all here. Nothing here blocks on another program.

mod clipboard;
mod event;
mod gamepad;
mod gui;
mod layout;
mod miniquad_input;
mod typing;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

pub use event::{InputEvent, KeyCode, KeyPress, MouseButton};
pub use gamepad::{PadButton, PadEvent, PadFamily, Stick};
pub use gui::Gui;
pub use layout::{KeyboardLayout, egui_key};

use gamepad::{PadId, PadMerger};
use miniquad_input::MiniquadInput;
use std::sync::mpsc::{self, Receiver};

/// The keyboard and the mouse of one window.
trait WindowInput {
    /// Adds what has happened since the last call.
    fn poll(&mut self, events: &mut Vec<InputEvent>);

    /// Call once a frame. Keeps the pointer in the window, or lets it go.
    fn confine_pointer(&mut self, is_confined: bool);
}

pub struct InputDevices {
    window: Box<dyn WindowInput>,
    pads: Receiver<(PadId, PadEvent)>,
    merger: PadMerger,
    is_focused: bool,
}

impl InputDevices {
    /// Call inside the window that was opened with the [`opening_title`](super::window::opening_title).
    pub fn new() -> Self {
        let (sender, pads) = mpsc::channel();
        gamepad::watch(sender);
        Self { window: window_input(), pads, merger: PadMerger::default(), is_focused: true }
    }

    /// Call once a frame, on every screen.
    pub fn poll(&mut self) -> Vec<InputEvent> {
        let mut events = Vec::new();
        self.window.poll(&mut events);
        for event in &events {
            if let InputEvent::Focus(is_focused) = event {
                self.is_focused = *is_focused;
            }
        }
        // Gamepad events arrive even while another program has the focus, so drop them then. On macOS miniquad reports
        // a moved window as having lost the focus, so ignore the focus there.
        let takes_input = self.is_focused || cfg!(target_os = "macos");
        let pads = self.pads.try_iter().flat_map(|it| self.merger.merge(it));
        let pads = pads.filter(|it| takes_input || !it.is_input());
        events.extend(pads.map(InputEvent::Pad));
        events
    }

    /// Call once a frame. The pointer is free regardless while another window has the focus.
    pub fn confine_pointer(&mut self, is_wanted: bool) {
        self.window.confine_pointer(is_wanted && self.is_focused);
    }
}

fn window_input() -> Box<dyn WindowInput> {
    #[cfg(target_os = "linux")]
    match x11::X11Input::attach(&super::window::opening_title(), super::window::TITLE) {
        Ok(input) => return Box::new(input),
        Err(error) => {
            tracing::warn!("keys go by their letters, since X11 does not tell their places: {error:#}")
        }
    }
    Box::new(MiniquadInput::new())
}

/// The layout whose letters named the keys in version 1 of the settings. Only X11 used letters, not physical keys.
pub fn layout_of_version_1() -> KeyboardLayout {
    #[cfg(all(target_os = "linux", not(test)))]
    if let Ok(layout) = x11::first_layout() {
        return layout;
    }
    KeyboardLayout::default()
}
