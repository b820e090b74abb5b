//! Drawing a weapon, aiming, the trigger and heat.

use super::{Context, controls, mechanism};
use crate::tuning::weapons::*;
use crate::{Cinderkeep, Input, MatchState, PlayerCharacter, Shot, Weapon, WeaponKind};
use cinderkeep_engine::{Angle, Behaviour, Button, Schema, Tick, TickRate};

/// Heat this near to full counts as full, so that rounding never allows an extra shot.
const HEAT_MARGIN: f32 = 1.0 / 80.0;

/// How a weapon fires: hitscan, or by launching a projectile.
pub(super) trait Mechanism {
    /// Declares the types of what it launches. It is called for each weapon that has this mechanism.
    fn declare(&self, _: &mut Schema) {}

    /// Runs on the server and in the shooter's prediction, once the trigger and the heat allow a shot.
    fn fire(&self, context: &mut Context<'_>, shooter: &PlayerCharacter) -> Shot;

    /// Called when the map is reset.
    fn despawn_projectiles(&self, _: &mut Context<'_>) {}
}

pub(super) struct Weapons;

impl Behaviour<Cinderkeep> for Weapons {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let (input, now, rate) = (controls(context, this.owner), context.tick(), context.rate());
        this.aim = Angle::of(input.aim - this.muzzle());
        if !context.game().rules().instagib {
            this.weapon.draw(this.weapon.wanted(&input), now, rate);
        }
        this.weapon.cool(now, rate);
        // A press that is still buffered must not fire over the result.
        if this.weapon.shot_wanted && MatchState::is_decided(context.world()) {
            this.weapon.shot_wanted = false;
        }
        if this.weapon.pull_trigger(input.fire, now, rate) && !this.has_fallen_out(context.game().map()) {
            this.weapon.apply_shot(now, rate);
            this.end_protection(now);
            let shot = mechanism(this.weapon.kind).fire(context, this);
            context.emit(shot);
        }
    }
}

impl Weapon {
    fn wanted(&self, input: &Input) -> WeaponKind {
        let (all, count) = (WeaponKind::ALL, WeaponKind::ALL.len());
        let picked = all.into_iter().find(|kind| input.select[*kind as usize].pressed && self.carries(*kind));
        let step =
            usize::from(input.next_weapon.pressed) + usize::from(input.previous_weapon.pressed) * (count - 1);
        let mut onward = (1..=count).map(|steps| all[(self.kind as usize + steps * step) % count]);
        picked.or_else(|| onward.find(|kind| self.carries(*kind))).unwrap_or_default()
    }

    /// The last shot's cooldown goes on, so that switching is no way to fire faster.
    pub(super) fn draw(&mut self, kind: WeaponKind, now: Tick, rate: TickRate) {
        if kind != self.kind {
            (self.kind, self.shot_wanted) = (kind, false);
            self.next_shot = self.next_shot.max(now + rate.ticks(DRAW_S));
        }
    }

    fn cool(&mut self, now: Tick, rate: TickRate) {
        if now >= self.cools_from {
            self.heat = (self.heat - rate.dt() / COOLING_S).max(0.0);
            self.overheated &= self.heat > 0.0;
        }
    }

    /// Whether to fire now. A press is buffered near the end of a cooldown, but not earlier or while
    /// overheated: a shot a second after the click would be a surprise.
    fn pull_trigger(&mut self, trigger: Button, now: Tick, rate: TickRate) -> bool {
        let is_due = self.next_shot.since(now) <= rate.ticks(TRIGGER_BUFFER_S);
        self.shot_wanted = (self.shot_wanted || trigger.pressed && is_due) && !self.overheated;
        (self.shot_wanted || trigger.held) && !self.overheated && now >= self.next_shot
    }

    fn apply_shot(&mut self, now: Tick, rate: TickRate) {
        let tuning = self.kind.tuning();
        (self.shot_wanted, self.shots) = (false, self.shots.wrapping_add(1));
        // Carrying the remainder keeps the rate of fire exact where it does not divide the tick rate.
        let cooldown = self.cooldown_remainder % 1000 + tuning.interval_ms * rate.hz();
        self.next_shot = now + cooldown / 1000;
        self.cooldown_remainder = cooldown % 1000;

        let heat_per_shot = 1.0 / f32::from(tuning.shots_to_overheat);
        self.heat += heat_per_shot;
        self.cools_from = self.next_shot + rate.ticks(COOLING_DELAY_S);
        if self.heat > 1.0 - HEAT_MARGIN {
            (self.heat, self.overheated) = (1.0, true);
        }
    }
}
