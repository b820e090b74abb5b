//! The sounds of running, jumping and landing, which the rules have no events for.

use cinderkeep_assets::sound::Sound;
use cinderkeep_sim::PlayerCharacter;
use std::mem::replace;

const STEP_TILES: f32 = 2.0;
/// Only a jump, a jump pad or a blast adds this much upward speed between two frames.
const JUMP_TILES_PER_S: f32 = 5.0;
/// A slower landing is silent, as when a new character settles on the floor.
const SOFT_LANDING_TILES_PER_S: f32 = 2.0;
/// A slower landing is a footstep.
const HARD_LANDING_TILES_PER_S: f32 = 8.0;

pub struct MovementSounds {
    falling_at: f32,
    air_jumps: u8,
    tiles_since_step: f32,
    on_left_foot: bool,
}

impl MovementSounds {
    pub fn new(character: &PlayerCharacter) -> Self {
        let PlayerCharacter { velocity, air_jumps, .. } = *character;
        Self { falling_at: velocity.y, air_jumps, tiles_since_step: 0.0, on_left_foot: false }
    }

    /// The sound of what `now` has done in the last `dt` seconds.
    pub fn update(&mut self, now: &PlayerCharacter, dt: f32) -> Option<Sound> {
        // Running down a ramp is no fall.
        let falling_at = if now.grounded { now.velocity.y.min(0.0) } else { now.velocity.y };
        let was_falling_at = replace(&mut self.falling_at, falling_at);
        if now.air_jumps < replace(&mut self.air_jumps, now.air_jumps) {
            return Some(Sound::DoubleJump);
        }
        if !now.grounded {
            return (now.velocity.y < was_falling_at.min(0.0) - JUMP_TILES_PER_S).then_some(Sound::Jump);
        }
        self.tiles_since_step += now.velocity.x.abs() * dt;
        if was_falling_at < SOFT_LANDING_TILES_PER_S && self.tiles_since_step < STEP_TILES {
            return None;
        }
        (self.tiles_since_step, self.on_left_foot) = (0.0, !self.on_left_foot);
        Some(match (was_falling_at > HARD_LANDING_TILES_PER_S, self.on_left_foot) {
            (true, _) => Sound::Land,
            (false, true) => Sound::LeftStep,
            (false, false) => Sound::RightStep,
        })
    }
}
