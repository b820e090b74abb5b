//! Cinderkeep's rules, maps and bots. Nothing here knows of networks or pixels.
//!
//! Units are tiles and seconds. +y is down, and tile (x, y) covers [x, x+1) × [y, y+1).
//! [`Cinderkeep`] lists the networked types and the execution order; [`tuning`] holds the numbers.

mod bot;
mod game;
mod map;
mod registry;
mod rules;
mod sight;
mod state;
pub mod tuning;

pub use bot::Bot;
pub use cinderkeep_assets::DEFAULT_MAP;
pub use game::{Cinderkeep, Setup};
pub use map::{Map, MapError, Tile};
pub use registry::{Announcement, Entry, Registries, Registry};
pub use state::{ChatLine, HitReport, Rename, Respawn, Say};
pub use state::{Hit, Input, Kill, Nickname, PlayerCharacter, PlayerSession, Shot, Team, Weapon};
