//! Moving while the hook is on stone.

use super::CharacterBody;
use crate::map::{Platforms, Slope};
use crate::tuning::{
    body::MUZZLE_HEIGHT_TILES,
    hook::*,
    movement::{AIR_JUMPS, GRAVITY_TILES_PER_S2},
};
use crate::{Input, Map};
use cinderkeep_engine::Vec2;

impl CharacterBody {
    pub fn is_swinging(&self) -> bool {
        self.anchor.is_some()
    }

    /// What the hook does when it catches stone, for a simulated swing.
    pub fn catch(&mut self, anchor: Vec2) {
        (self.anchor, self.air_jumps) = (Some(anchor), AIR_JUMPS);
    }

    /// Changes the velocity. The chain pulls only along itself and never lets out, so a body swings as a pendulum
    /// does, and speeds up as the chain shortens.
    pub(super) fn swing(&mut self, input: &Input, anchor: Vec2, dt: f32) {
        let (inward, length) =
            (anchor - (self.position - Vec2::Y * MUZZLE_HEIGHT_TILES)).normalize_and_length();
        let spare = length - SHORTEST_TILES;
        let is_reeling = !input.drop.is_active();
        self.velocity += Vec2::new(input.run.value() * STEER_TILES_PER_S2, GRAVITY_TILES_PER_S2) * dt;
        if spare < SHORTEST_TILES / 2.0 || self.grounded && !is_reeling {
            self.velocity *= SETTLE_S / (SETTLE_S + dt);
        }
        let speed = self.velocity.dot(inward);
        // A straight step leaves the circle, and this much speed inward brings it back.
        let across = self.velocity.perp_dot(inward);
        let turning = across * across * dt / (2.0 * length.max(SHORTEST_TILES));
        let least = if spare < 0.0 {
            spare / dt
        } else if is_reeling {
            turning + (speed.max(0.0) + REEL_TILES_PER_S2 * dt).min(REEL_TILES_PER_S).min(spare / ARRIVAL_S)
        } else {
            turning
        };
        self.velocity = (self.velocity + inward * (least - speed).max(0.0)).clamp_length_max(MAX_TILES_PER_S);
        (self.flung, self.has_momentum) = (true, true);
    }

    /// Moves at that velocity: along the `slope` underfoot, unless the chain lifts the body off it.
    pub(super) fn follow_swing(&mut self, map: &Map, slope: Option<Slope>, platforms: Platforms, dt: f32) {
        match slope.map(Slope::direction).filter(|along| along.perp_dot(self.velocity) >= 0.0) {
            Some(along) => {
                self.velocity.x = self.velocity.dot(along) / along.length_squared();
                self.walk(map, self.velocity.x * dt, platforms);
            }
            None => self.sweep(map, self.velocity * dt, platforms),
        }
    }
}
