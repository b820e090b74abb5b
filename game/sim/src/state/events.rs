//! Things that happen once.

use crate::tuning::PRECISION;
use crate::{Firebomb, Nickname, Pickup, PickupKind, PlayerCharacter, Team, WeaponKind};
use cinderkeep_engine::{Angle, Networked, PlayerId, Ref, Vec2};

/// A weapon was fired. The shooter predicts this, and so sees the tracer at once.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Shot {
    /// Who fired.
    pub shooter: PlayerId,
    /// With what.
    pub weapon: WeaponKind,
    /// The muzzle.
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    /// Where a single ray ended. For other weapons it only gives the direction.
    #[net(precision = PRECISION)]
    pub end: Vec2,
    /// The nearest character that it met. In a predicted shot, the one that the shooter saw it meet.
    /// It may be out of view. Where people report their hits, theirs is only for show.
    pub target: Option<Ref<PlayerCharacter>>,
}

/// A firebomb burst. The one who fired predicts this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Blast {
    /// Who fired.
    pub owner: PlayerId,
    /// Their side, which it spares.
    pub team: Team,
    /// The bomb, which is gone.
    pub bomb: Ref<Firebomb>,
    /// Where it was fired from.
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    /// Where.
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// The character that it burst on.
    pub target: Option<Ref<PlayerCharacter>>,
}

/// What hurt a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub enum Cause {
    /// A shot or a blast.
    Weapon(WeaponKind),
    /// Spikes.
    Spikes,
    /// Lava.
    Lava,
    /// Falling out of an open map. It kills at once, with no [`Hit`].
    Fall,
}

/// A character was hurt: once for a shot, however many pellets met it. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Hit {
    /// Who fired, or `None` for a hazard. It is the victim for their own firebomb.
    pub attacker: Option<PlayerId>,
    /// Who was hurt.
    pub victim: PlayerId,
    /// By what.
    pub cause: Cause,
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
    /// The enemy who dealt the last blow, or who hurt the victim just before a hazard or their own
    /// firebomb did. Never the victim.
    pub killer: Option<PlayerId>,
    /// Who died.
    pub victim: PlayerId,
    /// Of what.
    pub cause: Cause,
    /// Where.
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

/// A prop entered a goal. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Scored {
    /// The prop's authority.
    pub scorer: PlayerId,
    /// Their side.
    pub team: Team,
    /// Whose goal it was.
    pub against: Team,
    /// Where the prop was.
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// Every side's score, with this goal, as in [`Round::scores`](crate::Round::scores).
    pub scores: [i32; Team::SIDES.len()],
}

/// A pickup was taken. Whoever takes a weapon predicts this, a round trip before the pickup changes.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Collected {
    /// Who took it.
    pub player: PlayerId,
    /// Which one.
    pub pickup: Ref<Pickup>,
    /// What it gave.
    pub kind: PickupKind,
    /// Where it was.
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

/// A player left their seat and stays as a spectator. Their session goes in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct BecameSpectator {
    /// Who.
    pub player: PlayerId,
    /// Their name at the time.
    pub nickname: Nickname,
}
