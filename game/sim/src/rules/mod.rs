//! The mechanics, one to a module. [`schedule`] puts them in order.

mod carrying;
mod characters;
mod chat;
mod damage;
mod firebombs;
mod footing;
mod goals;
mod hazards;
mod line_of_fire;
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

pub(crate) use hazards::is_in_hazard;
pub(crate) use movement::Body;

use crate::tuning::props::MOST_PREDICTED;
use crate::{Cinderkeep, Few, Input, Prop, Round, WeaponKind};
use cinderkeep_engine::{Custody, Networked, PlayerId, Ref, Schedule, Schema};

type Context<'a> = cinderkeep_engine::Context<'a, Cinderkeep>;

/// The whole execution order.
pub(crate) fn schedule() -> Schedule<Cinderkeep> {
    let custodian = Custody::keeper(|prop: &mut Prop| &mut prop.custody, MOST_PREDICTED);
    Schedule::new()
        .authority_at(-100, sessions::Sessions)
        .authority_at(-99, characters::Characters)
        .at(0, movement::Movement)
        .at(1, footing::Footing)
        .at(10, weapons::Weapons)
        .at(11, firebombs::Firebombs)
        .at(12, firebombs::Knockback)
        .authority_at(15, reports::ShotKeeping)
        .authority_at(16, reports::Trails)
        .authority_at(20, strikes::Strikes)
        .authority_at(21, firebombs::Splash)
        .authority_at(22, hazards::Hazards)
        .at(25, carrying::Carrying)
        .at(26, props::Props::default())
        .authority_at(27, goals::Goals)
        .authority_at(28, custodian)
        .at(30, pickups::Arming)
        .authority_at(31, pickups::Healing)
        .authority_at(32, pickups::Pickups)
        .authority_at(40, rounds::Rounds)
        .authority_at(41, teams::Teams)
        .authority_at(50, respawns::Respawns::default())
        .on_rpc(sessions::choose_colour)
        .on_rpc(sessions::rename)
        .on_rpc(respawns::respawn_early)
        .on_rpc(chat::say)
        .on_spectator_rpc(chat::say_as_spectator)
        .on_rpc(reports::judge_report)
}

fn mechanism(kind: WeaponKind) -> &'static dyn weapons::Mechanism {
    match kind {
        WeaponKind::Rifle | WeaponKind::Scattergun | WeaponKind::Lance => &strikes::Hitscan,
        WeaponKind::Firebomb => &firebombs::Launcher,
    }
}

pub(crate) fn declare_weapons(schema: &mut Schema) {
    WeaponKind::ALL.into_iter().for_each(|kind| mechanism(kind).declare(schema));
}

/// What `player`'s character obeys. Once the match is decided, that is only the aim.
fn controls(context: &Context<'_>, player: PlayerId) -> Input {
    let input = context.input(player);
    if Round::is_decided(context.world()) { Input { aim: input.aim, ..Input::default() } } else { input }
}

fn despawn_all<T: Networked>(context: &mut Context<'_>) {
    let all: Few<Ref<T>> = context.world().iter().map(|(id, _)| id).collect();
    all.into_iter().for_each(|id| context.despawn(id));
}

fn change_all<T: Networked>(context: &mut Context<'_>, change: impl Fn(&mut T)) {
    context.for_each_mut(|_, object| change(object));
}
