//! Who has the keyboard during a match.

use super::venue::Venue;
use crate::input::{Intent, Switch};
use crate::menu::{ChatBox, PauseMenu};
use crate::platform::KeyCode;

pub enum Focus {
    Character,
    Chat(ChatBox),
    Menu(Box<PauseMenu>),
}

impl Focus {
    /// Moves as `intent` asks, and gives the key if that opened something.
    /// The menu closes itself, since Esc may only go back a page in it.
    pub fn follow(&mut self, intent: Intent, venue: &dyn Venue) -> Option<Switch> {
        let opener;
        (*self, opener) = match (&*self, intent.open_chat) {
            (Self::Character, _) if intent.toggle_menu => {
                let menu = PauseMenu::new(venue.can_pause(), venue.hosting());
                (Self::Menu(Box::new(menu)), Some(Switch::Key(KeyCode::Escape)))
            }
            (Self::Character, Some(chat)) => (Self::Chat(ChatBox::new(chat.team_only)), Some(chat.key)),
            (Self::Chat(_), _) if intent.toggle_menu => (Self::Character, None),
            _ => return None,
        };
        opener
    }

    /// What is left of `intent` for the match. Behind the menu the aim stays as in the `last` frame.
    pub fn for_character(&self, intent: Intent, last: &Intent) -> Intent {
        match self {
            Self::Character if !intent.toggle_menu => intent,
            Self::Menu(_) => Intent { cursor: last.cursor, stick_aim: last.stick_aim, ..Intent::default() },
            // Also in the frame that Esc closed a text field in, whose keys were text.
            _ => Intent { cursor: intent.cursor, stick_aim: intent.stick_aim, ..Intent::default() },
        }
    }
}
