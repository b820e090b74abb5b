//! A player's standing in the match.

use crate::tuning::PRECISION;
use cinderkeep_engine::{Networked, PlayerId, Text, Tick, Vec2};

/// A name that is safe to show: not empty, unique in its match, and with nothing invisible in it.
pub type Nickname = Text<32>;

/// The side that a player is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Networked)]
pub enum Team {
    /// Against everyone, as all are in a deathmatch.
    #[default]
    None,
    /// The red side.
    Red,
    /// The blue side.
    Blue,
}

/// The invisible part of a player, which lives from join to leave.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct PlayerSession {
    /// Whose it is.
    #[net(owner)]
    pub player: PlayerId,
    /// The name as the server set it.
    pub nickname: Nickname,
    /// Kills, less deaths to hazards.
    pub score: i32,
    /// Deaths of any cause.
    pub deaths: u32,
    /// The player's side.
    pub team: Team,
    /// When the next character spawns. `None` while there is one.
    pub respawn_at: Option<Tick>,
    /// Where the last character died, until there is a new one.
    #[net(precision = PRECISION, owner_only)]
    pub(crate) death_place: Option<Vec2>,
    /// Where the next character will spawn, shortly before it does.
    #[net(precision = PRECISION, owner_only)]
    pub(crate) spawn_place: Option<Vec2>,
}
