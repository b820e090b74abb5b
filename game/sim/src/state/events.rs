//! The networked events.

use crate::tuning::PRECISION;
use crate::{Firebomb, Nickname, Pickup, PickupKind, PlayerCharacter, Team, WeaponKind};
use cinderkeep_engine::{Angle, Networked, PlayerId, Ref, Vec2};

/// A weapon was fired. The shooter predicts this, and so sees the tracer at once.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Shot {
    pub shooter: PlayerId,
    pub weapon: WeaponKind,
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    /// Where a single ray ended. For other weapons it only gives the direction.
    #[net(precision = PRECISION)]
    pub end: Vec2,
    /// The nearest character that it hit, which may be out of view. In a predicted shot it is the one that
    /// the shooter saw hit. With reported hits, a person's target is only cosmetic.
    pub target: Option<Ref<PlayerCharacter>>,
}

/// A firebomb burst. The one who fired predicts this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Blast {
    pub owner: PlayerId,
    /// The owner's side, which takes no damage.
    pub team: Team,
    /// The bomb, which is gone.
    pub bomb: Ref<Firebomb>,
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// The character that it burst on.
    pub target: Option<Ref<PlayerCharacter>>,
}

/// A keg exploded. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct KegBlast {
    /// Who lit it.
    pub owner: PlayerId,
    pub team: Team,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

/// A sword was swung. Its owner predicts this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Slash {
    pub owner: PlayerId,
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    #[net(precision = 1.0 / 256.0)]
    pub direction: Angle,
    /// Whether it met an enemy. In a predicted slash, as its owner saw it.
    pub has_hit: bool,
}

/// A sword turned a firebomb back. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Parry {
    /// The bomb, which a new one replaces.
    pub bomb: Ref<Firebomb>,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

/// Fury has appeared or was taken. Everyone is told, wherever they are.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct FuryAnnounced {
    pub taker: Option<PlayerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub enum Cause {
    /// A shot or a blast.
    Weapon(WeaponKind),
    Spikes,
    Lava,
    /// Falling out of an open map. It kills at once, with no [`Hit`].
    Fall,
    /// The player gave up the life, or changed sides just after being hurt. It has no [`Hit`] either.
    GaveUp,
    Sword,
    Keg,
    ThrownProp,
}

impl Cause {
    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Weapon(kind) => kind.name(),
            Self::Spikes => "spikes",
            Self::Lava => "lava",
            Self::Fall => "fall",
            Self::GaveUp => "gave_up",
            Self::Sword => "sword",
            Self::Keg => "keg",
            Self::ThrownProp => "prop",
        }
    }
}

/// A character was hurt: once for a shot, however many pellets met it. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Hit {
    /// Who fired, or `None` for a hazard. It is the victim for their own firebomb.
    pub attacker: Option<PlayerId>,
    pub victim: PlayerId,
    pub cause: Cause,
    #[net(precision = PRECISION)]
    pub point: Vec2,
    /// The direction that the shot or blast came in.
    #[net(precision = 1.0 / 256.0)]
    pub direction: Angle,
    /// Includes the part that armour absorbed.
    pub damage: u8,
}

/// A character died. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Kill {
    /// The enemy who dealt the last damage, or who hurt the victim just before a hazard or their own firebomb
    /// did. Never the victim.
    pub killer: Option<PlayerId>,
    /// What the killer has left, or 0 if they are dead. The victim may not have them in view.
    pub killer_health: u8,
    pub victim: PlayerId,
    pub cause: Cause,
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// Set only in a [crowd](crate::PlayerSession::is_crowd), where it decides who is told. Without a killer it is
    /// the victim's. It is coarse, since some who are told cannot see the killer.
    #[net(precision = 32.0)]
    pub killer_place: Option<Vec2>,
}

/// A pickup was taken. Whoever takes a weapon predicts this, a round trip before the pickup changes.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Collected {
    pub player: PlayerId,
    pub pickup: Ref<Pickup>,
    pub kind: PickupKind,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

/// A player left their seat and stays as a spectator. Their session goes in the same tick.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct BecameSpectator {
    pub player: PlayerId,
    /// Their name at the time.
    pub nickname: Nickname,
}
