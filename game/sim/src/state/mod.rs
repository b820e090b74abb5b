//! The input, the networked objects, the events and the calls.

mod calls;
mod character;
mod events;
mod evidence;
mod input;
mod session;

pub use calls::{ChatLine, HitReport, Rename, Respawn, Say};
pub use character::{PlayerCharacter, Weapon};
pub use events::{Hit, Kill, Shot};
pub(crate) use evidence::{Footprint, OpenShot, OpenShots, Trail};
pub use input::Input;
pub use session::{Nickname, PlayerSession, Team};
