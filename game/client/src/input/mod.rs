//! Keys and mouse, from the window's events to what one frame does with them.

mod action;
mod alt_gr;
mod bindings;
mod controls;
mod events;
mod intent;
mod switch;
#[cfg(test)]
mod tests;
mod watching;

pub use action::Action;
pub use bindings::Bindings;
pub use controls::Controls;
pub use intent::Intent;
pub use switch::Switch;
pub use watching::Command;

use macroquad::input::{MouseButton, is_mouse_button_down, utils};

/// Feeds the window's events to [`Controls`], in order. Polling would lose quick taps.
pub struct Devices {
    subscriber: usize,
    controls: Controls,
}

impl Devices {
    pub fn new() -> Self {
        Self {
            subscriber: utils::register_input_subscriber(),
            controls: Controls::new(crate::window::size() / 2.0),
        }
    }

    /// Call once a frame, on every screen, so that no old press waits for the next match.
    pub fn sample(&mut self, bindings: &Bindings) -> Intent {
        utils::repeat_all_miniquad_input(&mut self.controls, self.subscriber);
        // macroquad passes on a cursor that comes back into the window as a release of its button.
        for button in [MouseButton::Left, MouseButton::Middle, MouseButton::Right] {
            if is_mouse_button_down(button) {
                self.controls.hold(Switch::Mouse(button));
            }
        }
        self.controls.sample(bindings)
    }

    /// Call once a frame, with egui's events.
    pub fn mend_typing(&mut self, events: &mut Vec<egui::Event>) {
        let alt_gr = std::mem::take(&mut self.controls.alt_gr);
        // Elsewhere AltGr is a key of its own, and Ctrl with Alt types nothing.
        if cfg!(windows) {
            alt_gr.mend(events);
        }
    }

    /// Call while text is typed, so that no letter is left over to move the character.
    pub fn forget_presses(&mut self) {
        self.controls.forget_presses();
    }
}
