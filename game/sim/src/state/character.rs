//! A player's body in the world.

use crate::PlayerSession;
use crate::tuning::{PRECISION, body, movement};
use cinderkeep_engine::{Angle, HitShape, Networked, PlayerId, Ref, Tick, Vec2};

/// The visible part of a player, which lives from spawn to death. Its owner predicts it.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct PlayerCharacter {
    /// Who controls it.
    #[net(owner)]
    pub owner: PlayerId,
    /// The owner's session, which every peer starts first.
    #[net(requires)]
    pub session: Ref<PlayerSession>,
    /// The centre of the body.
    #[net(precision = PRECISION, smooth)]
    pub position: Vec2,
    /// In tiles a second.
    #[net(precision = PRECISION)]
    pub velocity: Vec2,
    /// Where the rifle points. Shots use the exact aim of their tick, before it is rounded.
    #[net(precision = 1.0 / 1024.0, smooth)]
    pub aim: Angle,
    /// From [`Self::MAX_HEALTH`] down. At 0 the character is despawned.
    pub health: u8,
    /// Whether it stands on something.
    pub grounded: bool,
    /// The jumps left before it must land.
    pub air_jumps: u8,
    /// The first tick at which it can be hurt.
    pub protected_until: Tick,
    /// Its rifle.
    pub weapon: Weapon,
    #[net(owner_only)]
    pub(crate) coyote_until: Tick,
    #[net(owner_only)]
    pub(crate) jump_wanted_until: Tick,
    #[net(owner_only)]
    pub(crate) next_burn: Tick,
}

impl PlayerCharacter {
    /// Half the box that collides with the map.
    pub const HALF_SIZE: Vec2 = body::HALF_SIZE_TILES;
    /// Health at spawn.
    pub const MAX_HEALTH: u8 = body::MAX_HEALTH;

    pub(crate) fn new(owner: PlayerId, session: Ref<PlayerSession>, position: Vec2) -> Self {
        Self {
            owner,
            session,
            position,
            velocity: Vec2::ZERO,
            aim: Angle::default(),
            health: Self::MAX_HEALTH,
            grounded: false,
            air_jumps: movement::AIR_JUMPS,
            protected_until: Tick::default(),
            weapon: Weapon::default(),
            coyote_until: Tick::default(),
            jump_wanted_until: Tick::default(),
            next_burn: Tick::default(),
        }
    }

    /// Where shots hit it: the capsule that fills its box.
    pub fn hit_shape(&self) -> HitShape {
        HitShape::capsule(self.position, Self::HALF_SIZE.y, Self::HALF_SIZE.x)
    }

    /// Where its shots start, whatever the aim.
    pub fn muzzle(&self) -> Vec2 {
        self.position - Vec2::Y * body::MUZZLE_HEIGHT_TILES
    }

    /// Whether spawn protection still holds at `tick`.
    pub fn is_protected(&self, tick: Tick) -> bool {
        tick < self.protected_until
    }
}

/// A rifle. The default is cold and ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub struct Weapon {
    /// From 0 to 1. Finer than positions, since at 128 Hz a tick cools by little more than 1/256.
    #[net(precision = 1.0 / 4096.0, smooth)]
    pub heat: f32,
    /// Locked until the heat is back at 0.
    pub overheated: bool,
    #[net(owner_only)]
    pub(crate) next_shot: Tick,
    /// What the last cooldown lost by being whole ticks, in ticks times shots a second.
    #[net(owner_only)]
    pub(crate) cooldown_remainder: u32,
    #[net(owner_only)]
    pub(crate) cools_from: Tick,
    /// The trigger was pressed during the cooldown.
    #[net(owner_only)]
    pub(crate) shot_wanted: bool,
}
