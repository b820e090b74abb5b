//! The input, the networked objects, the events and the RPCs.
//!
//! The schema hash and replays hold the names of `Networked` types and fields, so do not rename them.

mod character;
mod events;
mod firebomb;
mod hit_validation;
mod hook;
mod input;
mod match_state;
mod pickup;
mod prop;
mod resume_point;
mod rpcs;
mod session;
mod weapon;

pub use character::PlayerCharacter;
pub use events::{
    BecameSpectator, Blast, Cause, Collected, FuryAnnounced, Hit, KegBlast, Kill, Parry, Shot, Slash,
};
pub use firebomb::Firebomb;
pub(crate) use hit_validation::{Footprint, OpenShot, OpenShots, Trail};
pub use hook::{Hook, HookImpact};
pub use input::Input;
pub use match_state::{MatchState, Outcome, Phase};
pub use pickup::{Pickup, PickupKind};
pub(crate) use prop::KegRespawn;
pub use prop::{Fuse, Prop, Reach};
pub(crate) use resume_point::ResumePoint;
pub use rpcs::{
    ChatLine, ChooseColour, ChooseTeam, GiveUp, HitReport, HitscanHit, Rename, Respawn, RoundTrips, Say,
};
pub use session::{Nickname, PlayerSession, Team};
pub use weapon::Weapon;
