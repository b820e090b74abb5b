use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub sound: Sound,
    /// From the listener, in tiles.
    pub offset: Vec2,
    /// From 0 to 1.
    pub volume: f32,
}

impl Cue {
    pub fn centred(sound: Sound) -> Self {
        Self { sound, offset: Vec2::ZERO, volume: 1.0 }
    }

    /// The fraction by which the pitch varies at random, so that repeats do not sound mechanical.
    pub fn pitch_variation(self) -> f32 {
        use Sound::*;
        match self.sound {
            // These have notes, which must stay in tune with each other.
            Chat | Cooled | Countdown | Defeat | GoalAgainst | GoalElsewhere | GoalFor | Health
            | HitConfirm | KillConfirm | PickupReturn | RoundStart | Spawn | Victory | WeaponPickup => 0.0,
            CrateKnock | Hurt | LeftStep | OrbKnock | RightStep | Ricochet => 0.12,
            _ => 0.05,
        }
    }
}
