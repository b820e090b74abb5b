//! Turns the platform's input events into an `Intent` for each frame, by the player's bindings.

mod action;
mod bindings;
mod code;
mod controls;
mod intent;
mod labels;
mod spectator_keys;
mod sticks;
#[cfg(test)]
mod tests;
mod touch;

pub use action::Action;
pub use bindings::{Bindings, PadBindings};
pub use code::{Direction, InputCode, InputDevice};
pub use controls::Controls;
pub use intent::Intent;
pub use labels::Labels;
pub use spectator_keys::SpectatorCommand;
pub use touch::{TouchControls, TouchMode, TouchStick};
