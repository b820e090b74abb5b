//! A bot's weapon selection and firing.

use super::BotContext;
use super::aim::{Aim, Target};
use super::melee::Melee;
use super::perception::Threats;
use crate::tuning::bot::combat::*;
use crate::tuning::weapons::{DRAW_S, is_in_range};
use crate::{Input, PlayerCharacter, Prop, PropKind, WeaponKind};
use cinderkeep_engine::{Angle, Button, Random, Vec2};

#[derive(Clone, Debug, Default)]
pub(super) struct Combat {
    aim: Aim,
    melee: Melee,
    trigger: Button,
    pausing: bool,
    /// Until the burst or the pause ends.
    wait_s: f32,
    cooling: bool,
    next_choice_s: f32,
    /// How long the launcher has been in hand with no safe shot.
    blocked_s: f32,
}

impl Combat {
    /// Adds the aim, the attacks and the weapon selection to `moves`.
    pub fn update(
        &mut self,
        context: &BotContext<'_>,
        threats: &Threats<'_>,
        mut moves: Input,
        random: &mut Random,
    ) -> Input {
        self.next_choice_s -= context.dt;
        let is_cool = self.heat_allows_shot(context);
        let Some(enemy) = threats.enemy else {
            self.cease_fire();
            return self.melee.update(context, None, Input { aim: self.aim.rest(context), ..moves }, random);
        };
        if let Some(kind) = self.choose_weapon(context, enemy) {
            moves.select[kind as usize].pressed = true;
        }
        let keg = keg_beside(context, enemy);
        let (position, velocity) = keg.map_or((enemy.position, enemy.velocity), |keg| (keg, Vec2::ZERO));
        let aimed = self.aim.track(context, Target { player: enemy.owner, position, velocity }, random);
        let has_shot = aimed.is_on_target && context.sees(enemy);
        let mut fires = has_shot && self.pace_bursts(context, random) && is_cool;
        let throws = context.me.weapon.kind == WeaponKind::Firebomb;
        if fires && throws {
            fires = aimed.throw.is_some_and(|throw| throw.is_safe(context, aimed.cursor));
            self.blocked_s = if fires { 0.0 } else { self.blocked_s + context.dt };
        }
        self.trigger = self.trigger.then(fires);
        // A press is buffered until the weapon is ready, and by then a firebomb's path may be unsafe.
        let is_drawing = self.next_choice_s > CHOICE_S - DRAW_S;
        self.trigger.pressed &= !throws && !is_drawing;
        let input = Input { aim: aimed.cursor, fire: self.trigger, ..moves };
        self.melee.update(context, Some(enemy).filter(|_| has_shot && keg.is_none()), input, random)
    }

    /// Adds an aim that turns toward `way` to `moves`, and holds fire.
    pub fn point(&mut self, context: &BotContext<'_>, way: Angle, moves: Input) -> Input {
        self.cease_fire();
        Input { aim: self.aim.point(context, way), ..moves }
    }

    /// The next fight then opens with a burst.
    fn cease_fire(&mut self) {
        (self.trigger, self.pausing, self.wait_s) = (Button::default(), true, 0.0);
    }

    /// The weapon to draw against `enemy`, if it is not the one in hand.
    fn choose_weapon(&mut self, context: &BotContext<'_>, enemy: &PlayerCharacter) -> Option<WeaponKind> {
        if self.next_choice_s > 0.0 || context.game.rules().instagib {
            return None;
        }
        let ahead = enemy.position + enemy.velocity * CHOICE_S / 2.0;
        let (weapon, distance) = (context.me.weapon, ahead.distance(context.me.position));
        let is_usable =
            |kind| weapon.carries(kind) && (kind != WeaponKind::Firebomb || self.blocked_s < CHOICE_S);
        let fits = |kind: WeaponKind| {
            kind.tuning().bot_range_tiles.as_ref().is_some_and(|it| it.contains(&distance))
        };
        let fitting = WeaponKind::ALL.into_iter().filter(|kind| is_usable(*kind) && fits(*kind));
        let best = fitting.max_by_key(|kind| (*kind == weapon.kind, kind.tuning().bot_preference));
        let kind = Some(best.unwrap_or_default()).filter(|it| *it != weapon.kind)?;
        (self.next_choice_s, self.blocked_s) = (CHOICE_S, 0.0);
        Some(kind)
    }

    fn heat_allows_shot(&mut self, context: &BotContext<'_>) -> bool {
        let weapon = context.me.weapon;
        let heat_after = weapon.heat + 1.0 / f32::from(weapon.kind.tuning().shots_to_overheat);
        self.cooling = heat_after > HEAT_LIMIT || self.cooling && weapon.heat > RESUME_HEAT;
        !(weapon.overheated || self.cooling && context.skill.avoids_overheating)
    }

    /// Alternates bursts and pauses, and returns whether a burst is on.
    fn pace_bursts(&mut self, context: &BotContext<'_>, random: &mut Random) -> bool {
        self.wait_s -= context.dt;
        if self.wait_s <= 0.0 {
            self.pausing = !self.pausing;
            let skill = context.skill;
            self.wait_s =
                random.range(if self.pausing { &skill.burst_pause_s } else { &skill.burst_s }.clone());
        }
        !self.pausing
    }
}

/// A keg that the bot can set off, which would hurt `enemy` and not the bot.
fn keg_beside(context: &BotContext<'_>, enemy: &PlayerCharacter) -> Option<Vec2> {
    let muzzle = context.me.muzzle();
    let kegs = context.world.iter::<Prop>().filter(|(_, it)| it.kind == PropKind::Keg && it.fuse.is_none());
    kegs.map(|(_, it)| it.motion.position).find(|&keg| {
        keg.distance(enemy.position) < KEG_TILES
            && keg.distance(muzzle) > KEG_SAFETY_TILES
            && is_in_range(muzzle, keg)
            && context.game.map().is_clear_between(muzzle, keg)
    })
}
