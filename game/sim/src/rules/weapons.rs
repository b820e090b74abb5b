//! Aiming, firing and heat.

use super::Context;
use crate::tuning::rifle::*;
use crate::{Cinderkeep, PlayerCharacter, Shot, Weapon};
use cinderkeep_engine::{Angle, Behaviour, Button, Ray, Tick, TickRate};

const HEAT_PER_SHOT: f32 = 1.0 / SHOTS_TO_OVERHEAT as f32;

pub(crate) struct Weapons;

impl Behaviour<Cinderkeep> for Weapons {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let (input, now, rate) = (context.input(this.owner), context.tick(), context.rate());
        let toward_cursor = input.aim - this.muzzle();
        this.aim = Angle::of(toward_cursor);
        this.weapon.cool(now, rate);
        if this.weapon.pull_trigger(input.fire, now) {
            this.weapon.discharge(now, rate);
            this.protected_until = this.protected_until.min(now);
            let shot = trace(context, this, Ray::new(this.muzzle(), toward_cursor, RANGE_TILES));
            context.emit(shot);
        }
    }
}

fn trace(context: &mut Context<'_>, shooter: &PlayerCharacter, mut ray: Ray) -> Shot {
    ray.length = context.game().map().raycast(ray).unwrap_or(ray.length);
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
