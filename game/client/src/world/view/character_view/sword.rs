//! Draws a slash.

use crate::world::render::{Canvas, Colour};
use crate::world::view::{art, timing::Timer};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::sword::{GUARD_S, RADIUS_TILES};

/// The blade sweeps from this far above the aim to as far below it.
const SWEEP_RADIANS: f32 = 1.2;
/// The share of the guard's time that the sweep takes.
const SWEEP_SHARE: f32 = 0.35;
/// From the centre of the body to the hilt.
const ARM_TILES: f32 = 0.5;

#[derive(Default)]
pub struct SwordSwing {
    guard: Timer,
}

impl SwordSwing {
    pub fn start(&mut self) {
        self.guard = Timer::lasting(GUARD_S);
    }

    pub fn animate(&mut self, dt: f32) {
        self.guard.advance(dt);
    }

    pub fn is_on(&self) -> bool {
        self.guard.progress().is_some()
    }

    /// The arc stays for as long as the sword turns bombs back.
    pub fn draw(&self, canvas: &mut Canvas, position: Vec2, aim: Vec2, tint: Colour) {
        let Some(share) = self.guard.progress() else { return };
        let swept = (share / SWEEP_SHARE).min(1.0);
        let blade = Vec2::from_angle(aim.x.signum() * SWEEP_RADIANS * (2.0 * swept - 1.0)).rotate(aim);
        canvas
            .sprite(art::SWORD_ARC.once(share).flip_y(aim.x < 0.0).turn(aim), position + aim * RADIUS_TILES);
        canvas.sprite(art::SWORD.turn(blade).tint(tint), position + blade * ARM_TILES);
    }
}
