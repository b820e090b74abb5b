//! Decides whether the keyboard goes to the character, the chat or the menu during a match.

use crate::input::{InputCode, Intent};
use crate::platform::devices::KeyCode;
use crate::ui::menu::{ChatBox, PauseMenu};

pub enum KeyboardFocus {
    Character,
    Chat(ChatBox),
    Menu(Box<PauseMenu>),
}

impl KeyboardFocus {
    /// Opens the chat or the menu, and returns the key that did. The menu closes itself, as Esc may only go back a
    /// page.
    pub fn update(&mut self, intent: Intent, menu: impl FnOnce() -> PauseMenu) -> Option<InputCode> {
        let opener;
        (*self, opener) = match (&*self, intent.open_chat) {
            (Self::Character, _) if intent.toggle_menu => {
                (Self::Menu(Box::new(menu())), Some(InputCode::Key(KeyCode::Escape)))
            }
            (Self::Character, Some(chat)) => (Self::Chat(ChatBox::new(chat.team_only)), Some(chat.key)),
            (Self::Chat(_), _) if intent.toggle_menu => (Self::Character, None),
            _ => return None,
        };
        opener
    }

    /// The part of `intent` that reaches the character. While the menu is open, the aim stays as in the `last` frame.
    pub fn for_character(&self, intent: Intent, last: &Intent) -> Intent {
        match self {
            Self::Character if !intent.toggle_menu => intent,
            Self::Menu(_) => Intent { cursor: last.cursor, stick_aim: last.stick_aim, ..Intent::default() },
            // Includes the frame in which Esc closed the chat, because that frame's keys were typed as text.
            _ => Intent { cursor: intent.cursor, stick_aim: intent.stick_aim, ..Intent::default() },
        }
    }
}
