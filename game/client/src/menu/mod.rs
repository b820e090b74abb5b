//! The screens with buttons.

mod dialogs;
mod front;
mod theme;

pub use dialogs::{PauseChoice, connecting, pause};
pub use front::{Choice, FrontMenu};
pub use theme::{apply_theme, fit_to_window};
