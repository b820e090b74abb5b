//! The mechanics, one to a module. `game.rs` puts them in order.

mod characters;
mod damage;
mod hazards;
mod movement;
mod nicknames;
mod respawns;
mod sessions;
mod weapons;

pub(crate) use characters::Characters;
pub(crate) use damage::Damage;
pub(crate) use hazards::{Hazards, is_in_hazard};
pub(crate) use movement::{Body, Movement};
pub(crate) use respawns::Respawns;
pub(crate) use sessions::Sessions;
pub(crate) use weapons::Weapons;

type Context<'a> = cinderkeep_engine::Context<'a, crate::Cinderkeep>;
