//! The arcs of thrown things, and where to throw a firebomb.

use super::Senses;
use crate::map::Platforms;
use crate::tuning::bot::gunnery::{BOMB_MISS_TILES, BOMB_SAFETY_TILES};
use crate::tuning::movement;
use crate::tuning::weapons::firebomb::{GRAVITY_TILES_PER_S2, SPEED_TILES_PER_S};
use crate::{Firebomb, PlayerCharacter};
use cinderkeep_engine::{Tick, Vec2};

/// The flight's time depends on where the target will be, and that on the time.
const REFINEMENTS: usize = 3;

/// Which of the two arcs to a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loft {
    Low,
    High,
}

/// The velocity at which something thrown at `speed` covers `way`, and the seconds that it takes.
pub(super) fn launch(way: Vec2, speed: f32, gravity: f32, loft: Loft) -> Option<(Vec2, f32)> {
    // way = velocity × t + fall × t², and the speed is given: a quadratic in t².
    let fall = gravity / 2.0;
    let half_sum = fall * way.y + speed * speed / 2.0;
    let spread = (half_sum * half_sum - fall * fall * way.length_squared()).sqrt();
    let flight_s = (half_sum + if loft == Loft::High { spread } else { -spread }).sqrt() / fall;
    // Out of reach, a root is not a number.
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
    pub fn at(senses: &Senses<'_>, position: Vec2, velocity: Vec2) -> Option<Self> {
        let half_size = PlayerCharacter::HALF_SIZE;
        let mut throw = Self::to(senses.me.muzzle(), position)?;
        for _ in 0..REFINEMENTS {
            let lead_s = throw.flight_s * senses.skill.lead_share;
            let travel = (velocity + Vec2::Y * movement::GRAVITY_TILES_PER_S2 * lead_s / 2.0) * lead_s;
            let centre = senses.game.map().sweep(position, half_size, travel, Platforms::Block).centre;
            // At the legs, so that a near miss bursts on the floor beside them.
            throw = Self::to(senses.me.muzzle(), centre + Vec2::Y * half_size.y / 2.0)?;
        }
        Some(throw)
    }

    fn to(origin: Vec2, meeting: Vec2) -> Option<Self> {
        let (velocity, flight_s) =
            launch(meeting - origin, SPEED_TILES_PER_S, GRAVITY_TILES_PER_S2, Loft::Low)?;
        Some(Self { velocity, meeting, flight_s })
    }

    /// Whether a bomb fired toward `aim` would get near the target, and burst far from its thrower.
    pub fn is_sound(&self, senses: &Senses<'_>, aim: Vec2) -> bool {
        let me = senses.me;
        // A character moves before it fires.
        [0.0, senses.dt].into_iter().all(|late_s| {
            let origin = me.muzzle() + me.velocity * late_s;
            let bomb = Firebomb::launch(senses.game.map(), (me.owner, me.team), Tick(0), origin, aim);
            let seconds = self.flight_s.min(bomb.flight_s);
            let burst = bomb.position_at(seconds);
            let places = [me.position, me.position + Vec2::X * me.velocity.x * seconds];
            burst.distance(self.meeting) < BOMB_MISS_TILES
                && places.iter().all(|place| place.distance(burst) > BOMB_SAFETY_TILES)
        })
    }
}
