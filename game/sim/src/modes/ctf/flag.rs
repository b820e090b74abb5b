//! The flags, and what happens to them. Everyone is sent both, wherever they are.

use crate::tuning::PRECISION;
use crate::{PlayerCharacter, Team};
use cinderkeep_engine::{Networked, PlayerId, Ref, Tick, Vec2, World};

/// It takes up the same box as a character, and its positions are that box's centre.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Flag {
    pub team: Team,
    #[net(precision = PRECISION)]
    pub stand: Vec2,
    pub state: FlagState,
}

/// Each variant has its own position, so that a flag that returns is not interpolated across the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
pub enum FlagState {
    #[default]
    AtStand,
    Carried {
        player: PlayerId,
        /// The flag drops with this character, even if the player has a new one in the same tick.
        character: Ref<PlayerCharacter>,
        #[net(precision = PRECISION, smooth)]
        position: Vec2,
    },
    Dropped {
        #[net(precision = PRECISION, smooth)]
        position: Vec2,
        returns_at: Tick,
    },
}

impl Flag {
    pub fn all(world: &World) -> impl Iterator<Item = &Self> {
        world.iter().map(|(_, flag)| flag)
    }

    pub fn position(&self) -> Vec2 {
        match self.state {
            FlagState::AtStand => self.stand,
            FlagState::Carried { position, .. } | FlagState::Dropped { position, .. } => position,
        }
    }

    pub fn carrier(&self) -> Option<PlayerId> {
        if let FlagState::Carried { player, .. } = self.state { Some(player) } else { None }
    }
}

/// Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct FlagEvent {
    pub kind: FlagEventKind,
    /// Whose flag it is.
    pub team: Team,
    /// Who did it. `None` for a flag that returned by itself.
    pub player: Option<PlayerId>,
    #[net(precision = PRECISION)]
    pub position: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub enum FlagEventKind {
    Taken,
    Dropped,
    Returned,
    Captured,
}
