//! The desktop's main menu, with the pages that host, search for servers and list replays.

mod background_step;
mod certificate;
mod directory_page;
mod host_addresses;
mod host_fields;
mod invitation;
mod join;
mod main_menu;
mod message_dialog;
mod name_prompt;
mod replay_scores;
mod replays;

pub use invitation::InvitationPanel;
pub use main_menu::{MainMenu, MenuChoice};

use super::launch::StartRequest;
use std::path::PathBuf;

#[derive(Clone, Copy)]
enum TitleButton {
    QuickStart,
    Play,
    Host,
    Join,
    Training,
    Replays,
    Settings,
    Quit,
}

enum PageOutcome {
    Back,
    Start(StartRequest),
    Watch(PathBuf),
    /// Opens the page that this title button would.
    Open(TitleButton),
    /// Opens the Directory page over this one.
    SetDirectory,
    /// Quick match has found nothing, for this reason.
    NoMatch(String),
}
