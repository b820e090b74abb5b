//! Cinderkeep's rules, maps and bots. Nothing here knows of networks or pixels.
//!
//! Units are tiles and seconds. +y is down, and tile (x, y) covers [x, x+1) × [y, y+1).
//! [`Cinderkeep`] lists the networked types, `rules/mod.rs` the execution order, and [`tuning`] the numbers.
//!
//! This crate serves Cinderkeep's own programs and promises no Rust API: any release may change it.

mod bot;
mod game;
mod legible;
mod map;
mod physics;
mod presentation;
mod rules;
mod sight;
mod state;
mod terms;
pub mod tuning;

pub use bot::{Bot, Skill};
pub use cinderkeep_assets::{DEFAULT_MAP, MAP_TEMPLATE};
pub use game::{Cinderkeep, Setup};
pub use map::{Map, MapError, MapReport, Tile, art};
pub use physics::{Motion, PropKind};
pub use presentation::{Announcement, Entry, Flight, Flights, Registries, Registry, Tracer};
pub use state::{BecameSpectator, Blast, Cause, Collected, Hit, Kill, Shot};
pub use state::{ChatLine, ChooseColour, HitReport, Pings, Rename, Respawn, Say, Strike};
pub use state::{Firebomb, Outcome, Phase, Pickup, PickupKind, Round, Weapon};
pub use state::{Goal, Prop, Reach, Scored};
pub use state::{Input, Nickname, PlayerCharacter, PlayerSession, Team};
pub use terms::{Mode, Terms};
pub use tuning::drawing::DrawingTuning;
pub use tuning::weapons::WeaponKind;

/// A list of what one tick brings, which takes the heap only in a crowd.
type Few<T> = smallvec::SmallVec<[T; 32]>;
