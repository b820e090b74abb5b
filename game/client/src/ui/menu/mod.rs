//! The menus: the main menu and its pages, the pause menu, the chat box and the waiting panels.

mod background_step;
mod banners;
mod certificate;
mod chat;
mod colour_picker;
mod controls;
mod form;
mod host_addresses;
mod join;
mod main_menu;
mod map_and_mode;
mod map_card;
mod message_dialog;
mod name_prompt;
mod pause;
mod preview;
mod replays;
mod settings;
mod setup;
mod theme;
mod title;
mod waiting;

pub use banners::Banners;
pub use chat::ChatBox;
pub use form::{KeyQueue, MenuContext, PadNavigation};
pub use main_menu::{MainMenu, MenuChoice};
pub use pause::{PauseChoice, PauseMenu, SeatMenuState};
pub use theme::apply_theme;
pub use waiting::{next_map, reconnecting, waiting};

use crate::session::LaunchMode;
use cinderkeep_session::Destination;
use std::path::PathBuf;

/// A request to start a match. Its other options come from the settings.
#[derive(Clone)]
pub struct StartRequest {
    pub role: LaunchMode,
    /// Empty if there is no password.
    pub password: String,
    pub spectate: bool,
    /// The room or pool, when joining a server.
    pub destination: Destination,
}

impl StartRequest {
    pub fn new(role: LaunchMode) -> Self {
        Self { role, password: String::new(), spectate: false, destination: Destination::Any }
    }
}

enum PageOutcome {
    Back,
    Start(StartRequest),
    Watch(PathBuf),
    /// Opens the page that this title button would.
    Open(title::TitleButton),
    /// Quick match has found nothing, for this reason.
    NoMatch(String),
}
