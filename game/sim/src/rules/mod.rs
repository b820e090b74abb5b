//! The mechanics, one to a module. `game.rs` puts them in order.

mod characters;
mod chat;
mod damage;
mod hazards;
mod legible;
mod movement;
mod nicknames;
mod reports;
mod respawns;
mod sessions;
mod weapons;

pub(crate) use characters::Characters;
pub(crate) use chat::say;
pub(crate) use damage::Damage;
pub(crate) use hazards::{Hazards, is_in_hazard};
pub(crate) use movement::{Body, Movement};
pub(crate) use reports::{ShotKeeping, Trails, judge_report};
pub(crate) use respawns::{Respawns, respawn_early};
pub(crate) use sessions::{Sessions, rename};
pub(crate) use weapons::Weapons;

type Context<'a> = cinderkeep_engine::Context<'a, crate::Cinderkeep>;
