//! From the platform's events to what one frame does with them.

mod action;
mod bindings;
mod controls;
mod intent;
mod labels;
mod sticks;
mod switch;
#[cfg(test)]
mod tests;
mod watching;

pub use action::Action;
pub use bindings::{Bindings, PadBindings};
pub use controls::Controls;
pub use intent::Intent;
pub use labels::Labels;
pub use switch::{Device, Direction, Switch};
pub use watching::Command;
