//! The sounds of running, jumping and landing, which the rules have no events for.

use cinderkeep_assets::sound::Sound;
use cinderkeep_sim::PlayerCharacter;

const STEP_TILES: f32 = 2.0;
/// Only a jump or a blast adds this much upward speed between two frames.
const JUMP_TILES_PER_S: f32 = 5.0;
/// A slower landing is a footstep.
const HARD_LANDING_TILES_PER_S: f32 = 8.0;

pub struct Gait {
    before: PlayerCharacter,
    tiles_since_step: f32,
    on_left_foot: bool,
}

impl Gait {
    pub fn new(character: &PlayerCharacter) -> Self {
        Self { before: character.clone(), tiles_since_step: 0.0, on_left_foot: false }
    }

    /// The sound of what `now` has done in the last `dt` seconds.
    pub fn follow(&mut self, now: &PlayerCharacter, dt: f32) -> Option<Sound> {
        let before = std::mem::replace(&mut self.before, now.clone());
        if now.air_jumps < before.air_jumps {
            return Some(Sound::DoubleJump);
        }
        if !now.grounded {
            return (now.velocity.y < before.velocity.y.min(0.0) - JUMP_TILES_PER_S).then_some(Sound::Jump);
        }
        self.tiles_since_step += now.velocity.x.abs() * dt;
        if before.grounded && self.tiles_since_step < STEP_TILES {
            return None;
        }
        (self.tiles_since_step, self.on_left_foot) = (0.0, !self.on_left_foot);
        Some(match (before.velocity.y > HARD_LANDING_TILES_PER_S, self.on_left_foot) {
            (true, _) => Sound::Land,
            (false, true) => Sound::LeftStep,
            (false, false) => Sound::RightStep,
        })
    }
}
