//! The mechanics, one to a module. `game.rs` puts them in order.

mod carrying;
mod characters;
mod chat;
mod damage;
mod firebombs;
mod footing;
mod goals;
mod hazards;
mod legible;
mod movement;
mod nicknames;
mod pickups;
mod props;
mod reports;
mod respawns;
mod rounds;
mod scores;
mod sessions;
mod strikes;
mod teams;
mod weapons;

pub(crate) use carrying::Carrying;
pub(crate) use characters::Characters;
pub(crate) use chat::{say, say_as_spectator};
pub(crate) use firebombs::{Firebombs, Knockback, Splash};
pub(crate) use footing::Footing;
pub(crate) use goals::Goals;
pub(crate) use hazards::{Hazards, is_in_hazard};
pub(crate) use legible::legible;
pub(crate) use movement::{Body, Movement};
pub(crate) use pickups::{Arming, Healing, Pickups};
pub(crate) use props::Props;
pub(crate) use reports::{ShotKeeping, Trails, judge_report};
pub(crate) use respawns::{Respawns, respawn_early};
pub(crate) use rounds::Rounds;
pub(crate) use sessions::{Sessions, choose_colour, rename};
pub(crate) use strikes::Strikes;
pub(crate) use teams::Teams;
pub(crate) use weapons::Weapons;

use crate::{Few, Input, Round};

type Context<'a> = cinderkeep_engine::Context<'a, crate::Cinderkeep>;

/// What `player`'s character obeys. Once the match is decided, that is only the aim.
fn controls(context: &Context<'_>, player: cinderkeep_engine::PlayerId) -> Input {
    let input = context.input(player);
    if Round::is_decided(context.world()) { Input { aim: input.aim, ..Input::default() } } else { input }
}
