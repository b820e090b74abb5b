//! The screens with buttons.

mod chat;
mod dialogs;
mod front;
mod theme;

pub use chat::ChatBox;
pub use dialogs::{PauseChoice, PauseMenu, connecting};
pub use front::{Choice, FrontMenu};
pub use theme::apply_theme;
