//! Damage and deaths.

use super::{Context, scores};
use crate::tuning::{hazard::CREDIT_S, pickup::FURY_DAMAGE_FACTOR};
use crate::{Cause, GiveUp, Hit, Kill, MatchState, PlayerCharacter, PlayerSession};
use cinderkeep_engine::{Angle, PlayerId, Ref, Vec2};

pub(super) struct DamageInfo {
    pub attacker: Option<PlayerId>,
    pub cause: Cause,
    pub point: Vec2,
    pub direction: Angle,
    pub damage: u8,
}

/// Applies the damage, unless the match is decided, or the target is protected or has died in this tick.
pub(super) fn hurt(context: &mut Context<'_>, target: Ref<PlayerCharacter>, info: DamageInfo) {
    let DamageInfo { attacker, cause, point, direction, damage } = info;
    let (now, credit_until, decided) =
        (context.tick(), context.after(CREDIT_S), MatchState::is_decided(context.world()));
    let Some(victim) = context.world().get(target) else { return };
    let is_enemy = |player: &PlayerId| is_enemy(context, victim, *player);
    if attacker.is_some_and(|it| it != victim.owner && !is_enemy(&it)) {
        return;
    }
    let enemy = attacker.filter(is_enemy);
    let killer = enemy.or(credited(context, victim));
    let has_fury = enemy
        .and_then(|it| context.world().owned_by::<PlayerCharacter>(it))
        .is_some_and(|(_, it)| now < it.fury_until);
    let damage = if has_fury { damage.saturating_mul(FURY_DAMAGE_FACTOR) } else { damage };
    let damage =
        if enemy.is_some() && context.game().rules().instagib { PlayerCharacter::MAX_HEALTH } else { damage };
    let damage = if context.game().is_harmless() { 0 } else { damage };
    let Some(character) =
        context.get_mut(target).filter(|it| !decided && it.health > 0 && !it.is_protected(now))
    else {
        return;
    };
    let absorbed = if attacker.is_some() { character.armour.min(damage / 2) } else { 0 };
    character.armour -= absorbed;
    character.health = character.health.saturating_sub(damage - absorbed);
    if enemy.is_some() {
        (character.last_attacker, character.credit_until) = (enemy, credit_until);
    }
    let PlayerCharacter { owner: victim, health, position, .. } = *character;

    context.emit(Hit { attacker, victim, cause, point, direction, damage });
    if health == 0 {
        context.despawn(target);
        report_death(context, killer, victim, cause, position);
    }
}

/// Kills at once, whatever the spawn protection: a character that has left the map would fall for ever.
pub(super) fn kill(context: &mut Context<'_>, target: Ref<PlayerCharacter>, cause: Cause) {
    let Some(character) = context.world().get(target) else { return };
    let (killer, victim, position) = (credited(context, character), character.owner, character.position);
    remove_as_dead(context, target);
    if !MatchState::is_decided(context.world()) {
        report_death(context, killer, victim, cause, position);
    }
}

pub(super) fn give_up(context: &mut Context<'_>, player: PlayerId, _: GiveUp) {
    let character = context.world().owned_by::<PlayerCharacter>(player);
    if let Some((target, _)) = character.filter(|_| !MatchState::is_decided(context.world())) {
        kill(context, target, Cause::GaveUp);
    }
}

/// Ends a life for a change of sides. It is free, unless it would deny an enemy a kill.
pub(super) fn remove_for_side_change(context: &mut Context<'_>, player: PlayerId) {
    match context.world().owned_by::<PlayerCharacter>(player) {
        Some((target, it)) if credited(context, it).is_some() => kill(context, target, Cause::GaveUp),
        Some((target, _)) => remove_as_dead(context, target),
        None => {}
    }
}

/// Zero health gives it the usual respawn delay.
fn remove_as_dead(context: &mut Context<'_>, target: Ref<PlayerCharacter>) {
    context.get_mut(target).into_iter().for_each(|character| character.health = 0);
    context.despawn(target);
}

fn report_death(
    context: &mut Context<'_>,
    killer: Option<PlayerId>,
    victim: PlayerId,
    cause: Cause,
    position: Vec2,
) {
    let character = killer.and_then(|it| context.world().owned_by::<PlayerCharacter>(it));
    let killer_health = character.map_or(0, |(_, it)| it.health);
    let killer_place = PlayerSession::is_crowd(context.world())
        .then(|| killer.and_then(|it| PlayerSession::place_of(context.world(), it)).unwrap_or(position));
    context.emit(Kill { killer, killer_health, victim, cause, position, killer_place });
    scores::count_death(context, killer, victim);
}

/// Uses the attacker's current side, which can change while a bomb flies or before a hazard finishes the victim.
fn is_enemy(context: &Context<'_>, victim: &PlayerCharacter, player: PlayerId) -> bool {
    let session = context.world().owned_by::<PlayerSession>(player);
    session.is_some_and(|(_, it)| victim.opposes(player, it.team))
}

/// The enemy who hurt `victim` recently enough to be credited with its death.
fn credited(context: &Context<'_>, victim: &PlayerCharacter) -> Option<PlayerId> {
    victim.last_attacker.filter(|it| context.tick() < victim.credit_until && is_enemy(context, victim, *it))
}
