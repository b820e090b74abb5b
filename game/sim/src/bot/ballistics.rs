//! The arcs of thrown things, and where to throw a firebomb.

use super::BotContext;
use crate::map::Platforms;
use crate::tuning::bot::combat::{BOMB_MISS_TILES, BOMB_SAFETY_TILES};
use crate::tuning::movement;
use crate::tuning::weapons::firebomb::{GRAVITY_TILES_PER_S2, SPEED_TILES_PER_S};
use crate::{Firebomb, PlayerCharacter};
use cinderkeep_engine::{Tick, Vec2};

/// The flight time and the target's future position depend on each other, so they are found by iteration.
const REFINEMENTS: usize = 3;

/// Which of the two arcs to a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trajectory {
    Low,
    High,
}

/// The velocity at which something thrown at `speed` covers `way`, and the seconds that it takes.
pub(super) fn launch(way: Vec2, speed: f32, gravity: f32, trajectory: Trajectory) -> Option<(Vec2, f32)> {
    // way = velocity × t + fall × t², and the speed is given: a quadratic in t².
    let fall = gravity / 2.0;
    let half_sum = fall * way.y + speed * speed / 2.0;
    let spread = (half_sum * half_sum - fall * fall * way.length_squared()).sqrt();
    let flight_s = (half_sum + if trajectory == Trajectory::High { spread } else { -spread }).sqrt() / fall;
    // Out of range, a square root gives NaN, which fails this test.
    (flight_s > 0.0).then(|| (way / flight_s - Vec2::Y * fall * flight_s, flight_s))
}

/// A throw that meets a target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Throw {
    /// At the muzzle.
    pub velocity: Vec2,
    meeting: Vec2,
    flight_s: f32,
}

impl Throw {
    /// The low arc to where a body at `position` will be, if a bomb gets that far.
    pub fn at(context: &BotContext<'_>, position: Vec2, velocity: Vec2) -> Option<Self> {
        let half_size = PlayerCharacter::HALF_SIZE;
        let mut throw = Self::to(context.me.muzzle(), position)?;
        for _ in 0..REFINEMENTS {
            let lead_s = throw.flight_s * context.skill.lead_share;
            let travel = (velocity + Vec2::Y * movement::GRAVITY_TILES_PER_S2 * lead_s / 2.0) * lead_s;
            let centre = context.game.map().sweep(position, half_size, travel, Platforms::Block).centre;
            // Aim at the legs, so that a near miss bursts on the floor beside the target.
            throw = Self::to(context.me.muzzle(), centre + Vec2::Y * half_size.y / 2.0)?;
        }
        Some(throw)
    }

    fn to(origin: Vec2, meeting: Vec2) -> Option<Self> {
        let (velocity, flight_s) =
            launch(meeting - origin, SPEED_TILES_PER_S, GRAVITY_TILES_PER_S2, Trajectory::Low)?;
        Some(Self { velocity, meeting, flight_s })
    }

    /// Whether a bomb fired toward `aim` would get near the target, and burst far from its thrower.
    pub fn is_safe(&self, context: &BotContext<'_>, aim: Vec2) -> bool {
        let me = context.me;
        // A character moves before it fires.
        [0.0, context.dt].into_iter().all(|late_s| {
            let origin = me.muzzle() + me.velocity * late_s;
            let bomb = Firebomb::launch(context.game.map(), (me.owner, me.team), Tick(0), origin, aim);
            let seconds = self.flight_s.min(bomb.flight_s);
            let burst = bomb.position_at(seconds);
            let places = [me.position, me.position + Vec2::X * me.velocity.x * seconds];
            burst.distance(self.meeting) < BOMB_MISS_TILES
                && places.iter().all(|place| place.distance(burst) > BOMB_SAFETY_TILES)
        })
    }
}
