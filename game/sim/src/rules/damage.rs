//! Wounds, deaths and scores.

use super::{Context, reports::reports_hits, sessions::session_of};
use crate::tuning::{life, rifle};
use crate::{Cinderkeep, Hit, Kill, PlayerCharacter, Shot};
use cinderkeep_engine::{Angle, Behaviour, PlayerId, Ref, Vec2};

pub(crate) struct Damage;

impl Behaviour<Cinderkeep> for Damage {
    // After every weapon has fired, so that a lower id wins no duel: both shots of a tick land.
    type Object = ();

    fn tick(&self, context: &mut Context<'_>, _: &mut ()) {
        let damage = rifle_damage(context);
        let shots: Vec<Shot> = context.events().collect();
        for Shot { shooter, origin, end, target } in shots {
            if let Some(target) = target.filter(|_| !reports_hits(context, shooter)) {
                let direction = Angle::of(end - origin);
                hurt(context, target, Blow { attacker: Some(shooter), point: end, direction, damage });
            }
        }
    }
}

pub(super) fn rifle_damage(context: &Context<'_>) -> u8 {
    if context.game().is_harmless() { 0 } else { rifle::DAMAGE }
}

/// Harm on its way to a character.
pub(super) struct Blow {
    pub attacker: Option<PlayerId>,
    pub point: Vec2,
    pub direction: Angle,
    pub damage: u8,
}

/// Lands `blow`, unless the target is protected or has already died in this tick.
pub(super) fn hurt(context: &mut Context<'_>, target: Ref<PlayerCharacter>, blow: Blow) {
    let Blow { attacker, point, direction, damage } = blow;
    let now = context.tick();
    let Some(character) = context.get_mut(target).filter(|it| it.health > 0 && !it.is_protected(now)) else {
        return;
    };
    character.health = character.health.saturating_sub(damage);
    let PlayerCharacter { owner: victim, health, position, .. } = *character;
    context.emit(Hit { attacker, victim, point, direction, damage });
    if health == 0 {
        context.despawn(target);
        context.emit(Kill { killer: attacker, victim, position });
        score_death(context, attacker, victim);
    }
}

fn score_death(context: &mut Context<'_>, killer: Option<PlayerId>, victim: PlayerId) {
    if let Some(session) = session_of(context, victim) {
        session.deaths = session.deaths.saturating_add(1);
    }
    let (player, points) = killer.map_or((victim, life::HAZARD_DEATH_SCORE), |it| (it, life::KILL_SCORE));
    if let Some(session) = session_of(context, player) {
        session.score = session.score.saturating_add(points);
    }
}
