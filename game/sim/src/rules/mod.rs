//! The mechanics, one to a module. [`schedule`] puts them in order.

mod attacks;
mod carrying;
mod characters;
mod chat;
mod damage;
mod explosions;
mod firebombs;
pub(crate) mod hazards;
mod hitscan;
mod hook;
mod kegs;
mod line_of_fire;
pub(crate) mod match_phases;
mod movement;
mod nicknames;
mod pickups;
mod prop_support;
mod props;
mod reported_hits;
mod respawns;
pub(crate) mod resuming;
pub(crate) mod scores;
pub(crate) mod sessions;
mod sword;
mod teams;
mod thrown_props;
mod weapons;

pub use chat::ChatRelay;
pub(crate) use hazards::is_in_hazard;
pub(crate) use movement::CharacterBody;

use crate::tuning::props::MOST_PREDICTED;
use crate::{Cinderkeep, Few, Input, MatchState, Prop, WeaponKind};
use cinderkeep_engine::{Behaviour, Custody, Networked, PlayerId, Ref, Schedule, Schema};

pub(crate) type Context<'a> = cinderkeep_engine::Context<'a, Cinderkeep>;

/// The whole execution order.
pub(crate) fn schedule() -> Schedule<Cinderkeep> {
    let custody_keeper = Custody::keeper(|prop: &mut Prop| &mut prop.custody, MOST_PREDICTED);
    Schedule::new()
        .authority_at(-100, sessions::Sessions)
        .authority_at(-99, characters::Characters)
        .at(-1, hook::CharacterPulls)
        .at(0, movement::Movement)
        .at(1, prop_support::PropSupport)
        .at(5, hook::Hooks)
        .at(7, weapons::Weapons)
        .at(8, sword::Swords)
        .authority_at(9, sword::Parries)
        .at(10, firebombs::Firebombs)
        .authority_at(11, kegs::Fuses)
        .at(12, explosions::Knockback)
        .authority_at(15, reported_hits::ShotHistory)
        .authority_at(16, reported_hits::PositionHistory)
        .authority_at(20, attacks::Attacks)
        .authority_at(21, explosions::Splash)
        .authority_at(22, hazards::Hazards)
        .at(24, carrying::Carrying)
        .authority_at(25, thrown_props::ThrownProps)
        .at(26, props::Props::default())
        .authority_at(27, ModeTick)
        .authority_at(28, custody_keeper)
        .at(30, pickups::WeaponPickups)
        .authority_at(31, pickups::Pickups)
        .authority_at(32, pickups::ServerPickups)
        .authority_at(33, kegs::KegRespawns)
        .authority_at(40, match_phases::MatchPhases)
        .authority_at(41, teams::Teams)
        .authority_at(50, respawns::Respawns::default())
        .on_rpc(sessions::choose_colour)
        .on_rpc(sessions::rename)
        .on_rpc(teams::choose_team)
        .on_rpc(damage::give_up)
        .on_rpc(respawns::respawn_early)
        .on_rpc(reported_hits::validate_report)
}

struct ModeTick;

impl Behaviour<Cinderkeep> for ModeTick {
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        context.game().mode().rules.tick(context);
    }
}

fn mechanism(kind: WeaponKind) -> &'static dyn weapons::Mechanism {
    match kind {
        WeaponKind::Rifle | WeaponKind::Scattergun | WeaponKind::Lance => &hitscan::Hitscan,
        WeaponKind::Firebomb => &firebombs::Launcher,
    }
}

pub(crate) fn declare_weapons(schema: &mut Schema) {
    WeaponKind::ALL.into_iter().for_each(|kind| mechanism(kind).declare(schema));
}

/// The input that controls `player`'s character. Once the match is decided, only the aim is kept.
fn controls(context: &Context<'_>, player: PlayerId) -> Input {
    let input = context.input(player);
    if MatchState::is_decided(context.world()) { Input { aim: input.aim, ..Input::default() } } else { input }
}

/// The matching objects, collected so that the caller may then change the world.
pub(crate) fn ids_where<T: Networked>(context: &Context<'_>, matches: impl Fn(&T) -> bool) -> Few<Ref<T>> {
    context.world().iter().filter(|(_, it)| matches(it)).map(|(id, _)| id).collect()
}

fn despawn_owned_by<T: Networked>(context: &mut Context<'_>, player: PlayerId) {
    if let Some((id, _)) = context.world().owned_by::<T>(player) {
        context.despawn(id);
    }
}

pub(crate) fn despawn_all<T: Networked>(context: &mut Context<'_>) {
    ids_where(context, |_: &T| true).into_iter().for_each(|id| context.despawn(id));
}
