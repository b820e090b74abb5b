//! The input, the networked objects, the events and the calls.

mod calls;
mod character;
mod events;
mod evidence;
mod firebomb;
mod input;
mod pickup;
mod prop;
mod round;
mod session;
mod weapon;

pub use calls::{ChatLine, ChooseColour, HitReport, Pings, Rename, Respawn, Say, Strike};
pub use character::PlayerCharacter;
pub use events::{BecameSpectator, Blast, Cause, Collected, Hit, Kill, Scored, Shot};
pub(crate) use evidence::{Footprint, OpenShot, OpenShots, Trail};
pub use firebomb::Firebomb;
pub use input::Input;
pub use pickup::{Pickup, PickupKind};
pub use prop::{Goal, Prop, Reach};
pub use round::{Outcome, Phase, Round};
pub use session::{Nickname, PlayerSession, Team};
pub use weapon::Weapon;
