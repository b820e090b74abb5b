//! Who has the keyboard during a match.

use super::venue::Venue;
use crate::input::Intent;
use crate::menu::{ChatBox, PauseMenu};
use cinderkeep_engine::Vec2;

pub enum Focus {
    Character,
    Chat(ChatBox),
    Menu(Box<PauseMenu>),
}

impl Focus {
    /// Moves as `intent` asks, and gives the name of the key if that opened something.
    /// The menu closes itself, since Esc may only go back a page in it.
    pub fn follow(&mut self, intent: Intent, venue: &dyn Venue) -> Option<String> {
        let opener;
        (*self, opener) = match (&*self, intent.open_chat) {
            (Self::Character, _) if intent.toggle_menu => {
                let menu = PauseMenu::new(venue.can_pause(), venue.hosting());
                (Self::Menu(Box::new(menu)), Some("Escape".into()))
            }
            (Self::Character, Some(chat)) => {
                (Self::Chat(ChatBox::new(chat.team_only)), Some(chat.key.to_string()))
            }
            (Self::Chat(_), _) if intent.toggle_menu => (Self::Character, None),
            _ => return None,
        };
        opener
    }

    /// What is left of `intent` for the match. Behind the menu the aim stays at `last_cursor`.
    pub fn for_character(&self, intent: Intent, last_cursor: Vec2) -> Intent {
        match self {
            Self::Character if !intent.toggle_menu => intent,
            Self::Menu(_) => Intent { cursor: last_cursor, ..Intent::default() },
            // Also in the frame that Esc closed a text field in, whose keys were text.
            _ => Intent { cursor: intent.cursor, ..Intent::default() },
        }
    }
}
