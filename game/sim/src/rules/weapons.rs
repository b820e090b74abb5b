//! Aiming, firing and heat.

use super::Context;
use crate::tuning::rifle::*;
use crate::{Cinderkeep, HitReport, PlayerCharacter, Shot, Weapon};
use cinderkeep_engine::{Angle, Behaviour, Button, Ray, Tick, TickRate};

const HEAT_PER_SHOT: f32 = 1.0 / SHOTS_TO_OVERHEAT as f32;

pub(crate) struct Weapons;

impl Behaviour<Cinderkeep> for Weapons {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let (input, now, rate) = (context.input(this.owner), context.tick(), context.rate());
        this.aim = Angle::of(input.aim - this.muzzle());
        this.weapon.cool(now, rate);
        if this.weapon.pull_trigger(input.fire, now) {
            this.weapon.discharge(now, rate);
            this.protected_until = this.protected_until.min(now);
            let shot = trace(context, this);
            context.emit(shot);
            if let Some(target) = shot.target.filter(|_| context.game().has_reported_hits()) {
                // Only a call that is too large fails, and this one is a few bytes.
                let _ = context.call(&HitReport { tick: now, target, point: shot.end.into() });
            }
        }
    }
}

/// From the muzzle toward this tick's aim, as far as the first wall or the rifle's range.
pub(super) fn line_of_fire(context: &Context<'_>, shooter: &PlayerCharacter) -> Ray {
    let ray = Ray::new(shooter.muzzle(), context.input(shooter.owner).aim - shooter.muzzle(), RANGE_TILES);
    Ray { length: context.game().map().raycast(ray).unwrap_or(ray.length), ..ray }
}

fn trace(context: &mut Context<'_>, shooter: &PlayerCharacter) -> Shot {
    let ray = line_of_fire(context, shooter);
    let hit = context.raycast(shooter.owner, ray, |_, _| true);
    Shot {
        shooter: shooter.owner,
        origin: ray.origin,
        end: hit.map_or(ray.point_at(ray.length), |hit| hit.point),
        target: hit.and_then(|hit| context.world().cast(hit.object)),
    }
}

impl Weapon {
    fn cool(&mut self, now: Tick, rate: TickRate) {
        if now >= self.cools_from {
            self.heat = (self.heat - rate.dt() / COOLING_S).max(0.0);
            self.overheated &= self.heat > 0.0;
        }
    }

    /// Whether to fire now. A press waits out the cooldown, but not an overheat: a shot a second
    /// after the click would be a surprise.
    fn pull_trigger(&mut self, trigger: Button, now: Tick) -> bool {
        self.shot_wanted = (self.shot_wanted || trigger.pressed) && !self.overheated;
        (self.shot_wanted || trigger.held) && !self.overheated && now >= self.next_shot
    }

    fn discharge(&mut self, now: Tick, rate: TickRate) {
        self.shot_wanted = false;
        // Carrying the remainder keeps the rate of fire exact where it does not divide the tick rate.
        let cooldown = self.cooldown_remainder % SHOTS_PER_S + rate.hz();
        self.next_shot = now + cooldown / SHOTS_PER_S;
        self.cooldown_remainder = cooldown % SHOTS_PER_S;

        self.cools_from = now + rate.ticks(COOLING_DELAY_S);
        self.heat += HEAT_PER_SHOT;
        // The margin keeps rounding from granting one shot more.
        if self.heat > 1.0 - HEAT_PER_SHOT / 4.0 {
            self.heat = 1.0;
            self.overheated = true;
        }
    }
}
