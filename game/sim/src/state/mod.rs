//! All that travels: the input, the networked objects and the events.

mod character;
mod events;
mod input;
mod session;

pub use character::{PlayerCharacter, Weapon};
pub use events::{Hit, Kill, Shot};
pub use input::Input;
pub use session::{Nickname, PlayerSession, Team};
