//! The networked types, and the dungeon's layout. Units are metres and seconds.

use cinderkeep_engine::*;
use serde::{Deserialize, Serialize};

pub const HALF_ROOM: Vec2 = Vec2::new(15.0, 8.0);
pub const ENTRANCE: Vec2 = Vec2::new(-12.0, 0.0);
pub const STAIRS: Vec2 = Vec2::new(12.0, 0.0);
pub const STAIRS_RADIUS: f32 = 2.0;
/// It runs across the middle of every level but the lobby.
pub const CHASM_HALF_WIDTH: f32 = 3.0;
pub const FERRY_HALF_SIZE: f32 = 1.5;
pub const BODY_RADIUS: f32 = 0.5;
pub const SWING_RADIUS: f32 = 1.2;
pub const MAX_HEALTH: u8 = 5;

/// The game value. Level 0 is the lobby, where the party gathers on the stairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dungeon {
    pub level: u8,
}

impl Dungeon {
    pub const LAST_LEVEL: u8 = 2;

    pub fn is_lobby(self) -> bool {
        self.level == 0
    }

    pub fn next(self) -> Self {
        Self { level: if self.level < Self::LAST_LEVEL { self.level + 1 } else { 0 } }
    }
}

#[derive(Clone, Default, Networked)]
pub struct Input {
    #[net(decays)]
    pub right: Axis,
    #[net(decays)]
    pub down: Axis,
    pub swing: Button,
    pub facing: Angle,
}

/// What a player keeps from one evening to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked, Serialize, Deserialize)]
pub struct Progress {
    pub gold: u32,
    pub wins: u32,
}

/// A player, from joining to leaving and through every level.
#[derive(Clone, Networked)]
pub struct Adventurer {
    #[net(owner)]
    pub player: PlayerId,
    pub name: Text<16>,
    pub progress: Progress,
}

/// A player's body in one level.
#[derive(Clone, Networked)]
pub struct Hero {
    #[net(owner)]
    pub player: PlayerId,
    #[net(requires)]
    pub adventurer: Ref<Adventurer>,
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    #[net(teleport)]
    pub respawns: u8,
    pub ferry: Option<Ref<Ferry>>,
    pub health: u8,
    pub next_swing: Tick,
}

#[derive(Clone, Networked)]
pub struct Ferry {
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    /// How far it has moved in this tick.
    #[net(precision = 1.0 / 256.0)]
    pub step: Vec2,
}

#[derive(Clone, Networked)]
pub struct Monster {
    #[net(precision = 1.0 / 256.0, smooth)]
    pub position: Vec2,
    pub health: u8,
    pub next_bite: Tick,
}

#[derive(Clone, Networked)]
pub struct Swing {
    pub by: Ref<Adventurer>,
    #[net(precision = 1.0 / 64.0)]
    pub centre: Vec2,
    pub struck: List<Ref<Monster>, 4>,
}

/// The monsters are dead, and everyone stands on the stairs.
#[derive(Clone, Networked)]
pub struct LevelCleared;

/// The host's command, right after a join.
#[derive(Serialize, Deserialize)]
pub struct LoadProgress(pub PlayerId, pub Progress);

impl Rpc for LoadProgress {
    const NAME: &'static str = "LoadProgress";
}
