//! The screens with buttons.

mod background_step;
mod banners;
mod certificate;
mod chat;
mod colours;
mod contest;
mod controls;
mod form;
mod front;
mod invitation;
mod join;
mod map_card;
mod name_prompt;
mod notice;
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
pub use form::{Console, Keyboard, PadNavigation};
pub use front::{Choice, FrontMenu};
pub use pause::{PauseChoice, PauseMenu, Seating};
pub use theme::apply_theme;
pub use waiting::{next_map, reconnecting, waiting};

use crate::launch::Role;
use cinderkeep_quic::internal::Destination;
use std::path::PathBuf;

/// A match to start. The rest of it is in the settings.
#[derive(Clone)]
pub struct Start {
    pub role: Role,
    /// Empty for none.
    pub password: String,
    pub spectate: bool,
    /// On a server that is joined.
    pub destination: Destination,
}

impl Start {
    pub fn new(role: Role) -> Self {
        Self { role, password: String::new(), spectate: false, destination: Destination::Any }
    }
}

/// How a page is left.
enum Outcome {
    Back,
    Start(Start),
    Watch(PathBuf),
    /// To another page, as from the title.
    Open(title::Way),
    /// Quick match has found nothing, for this reason.
    NoMatch(String),
}
