//! Input devices: the keyboard, the mouse, gamepads and the touch screen, as one stream of events on every system.

mod event;
mod gamepad;
mod gui;
pub(super) mod layout;
mod typing;

pub use event::{InputEvent, KeyCode, KeyPress, MouseButton, TouchPhase};
pub use gamepad::{PadButton, PadEvent, PadFamily, PadId, Stick};
pub use gui::Gui;
pub use layout::{KeyboardLayout, egui_key};

use gamepad::PadMerger;
use std::sync::mpsc::{self, Receiver};

/// The keyboard and the mouse of one window.
pub(super) trait WindowInput {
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
    /// Call inside the window.
    pub fn new() -> Self {
        let (sender, pads) = mpsc::channel();
        Self {
            window: super::system::open_input(sender),
            pads,
            merger: PadMerger::default(),
            is_focused: true,
        }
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
