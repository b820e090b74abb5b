//! The menus that desktops and browsers share: the title, Play, Settings, the pause menu and its pages, the chat box and the waiting panels.

mod banners;
mod chat;
mod colour_picker;
mod controls;
pub mod form;
mod live_room;
mod map_and_mode;
mod map_card;
mod match_page;
mod match_rows;
mod pause;
mod person_page;
mod players_page;
mod preview;
mod settings;
mod setup;
mod theme;
pub mod title;
mod waiting;

pub use banners::Banners;
pub use chat::ChatBox;
pub use form::{KeyQueue, MenuContext, PadNavigation};
pub use live_room::LiveRoom;
pub use pause::{HostPanel, PauseChoice, PauseMenu, SeatMenuState};
pub use settings::{SettingsPage, choose_recording};
pub use setup::{HostRows, SetupChoice, SetupPage};
pub use theme::apply_theme;
pub use waiting::{next_map, reconnecting, waiting};
