//! The state of a match of survival.

use crate::{Outcome, tuning::PRECISION};
use cinderkeep_engine::{Networked, Tick, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Survival {
    /// How many rounds have started. They are parts of one match.
    pub rounds: u32,
    pub phase: SurvivalPhase,
    /// The y of the rising lava's surface.
    #[net(precision = PRECISION, smooth)]
    pub lava_level: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub enum SurvivalPhase {
    /// In the warm-up, and while there is no opponent. The dead respawn as usual.
    #[default]
    Waiting,
    /// A round has begun, and newcomers can still spawn.
    Spawning {
        until: Tick,
    },
    Fighting {
        lava_at: Tick,
    },
    RoundOver {
        outcome: Outcome,
        until: Tick,
    },
}

impl Survival {
    /// `None` in other modes.
    pub fn of(world: &World) -> Option<&Self> {
        world.iter().next().map(|(_, survival)| survival)
    }
}
