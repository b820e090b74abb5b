//! Wounds and deaths.

use super::{Context, scores};
use crate::tuning::hazard::CREDIT_S;
use crate::{Cause, Hit, Kill, PlayerCharacter, Round};
use cinderkeep_engine::{Angle, PlayerId, Ref, Vec2};

/// Harm on its way to a character.
pub(super) struct Blow {
    pub attacker: Option<PlayerId>,
    pub cause: Cause,
    pub point: Vec2,
    pub direction: Angle,
    pub damage: u8,
}

/// Lands `blow`, unless the match is decided, or the target is protected or has died in this tick.
pub(super) fn hurt(context: &mut Context<'_>, target: Ref<PlayerCharacter>, blow: Blow) {
    let Blow { attacker, cause, point, direction, damage } = blow;
    let damage = if context.game().is_harmless() { 0 } else { damage };
    let (now, credit_until, decided) =
        (context.tick(), context.after(CREDIT_S), Round::is_decided(context.world()));
    let Some(character) =
        context.get_mut(target).filter(|it| !decided && it.health > 0 && !it.is_protected(now))
    else {
        return;
    };
    character.health = character.health.saturating_sub(damage);
    if let Some(enemy) = attacker.filter(|attacker| *attacker != character.owner) {
        (character.last_attacker, character.credit_until) = (Some(enemy), credit_until);
    }
    let PlayerCharacter { owner: victim, health, position, .. } = *character;
    let killer = character.last_attacker.filter(|_| now < character.credit_until);
    context.emit(Hit { attacker, victim, cause, point, direction, damage });
    if health == 0 {
        context.despawn(target);
        context.emit(Kill { killer, victim, cause, position });
        scores::count_death(context, killer, victim);
    }
}
