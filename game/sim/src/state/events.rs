//! Things that happen once.

use crate::PlayerCharacter;
use crate::tuning::PRECISION;
use cinderkeep_engine::{Angle, Networked, PlayerId, Ref, Vec2};

/// A rifle was fired. The shooter predicts this, and so sees the tracer at once.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Shot {
    /// Who fired.
    pub shooter: PlayerId,
    /// The muzzle.
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    /// Where it met a character or a wall, or ran out of range.
    #[net(precision = PRECISION)]
    pub end: Vec2,
    /// The character that it met. In a predicted shot, the one that the shooter saw it meet.
    /// It may be out of view. Where people report their hits, theirs is only for show.
    pub target: Option<Ref<PlayerCharacter>>,
}

/// A character was hurt. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Hit {
    /// Who fired, or `None` for a hazard.
    pub attacker: Option<PlayerId>,
    /// Who was hurt.
    pub victim: PlayerId,
    /// Where the blow landed.
    #[net(precision = PRECISION)]
    pub point: Vec2,
    /// The way that it was going.
    #[net(precision = 1.0 / 256.0)]
    pub direction: Angle,
    /// Its strength, in health.
    pub damage: u8,
}

/// A character died. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Kill {
    /// Who fired the last shot, or `None` for a hazard.
    pub killer: Option<PlayerId>,
    /// Who died.
    pub victim: PlayerId,
    /// Where.
    #[net(precision = PRECISION)]
    pub position: Vec2,
}
