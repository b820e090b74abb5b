//! What a client is told of its room, whenever that changes.

use super::{MatchOptions, Setting, VoteKind};
use crate::{Mode, Nickname};
use cinderkeep_engine::{PlayerId, Rpc};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Calls votes.
    #[default]
    Player,
    /// Gives commands. The operator has listed their key.
    Moderator,
    /// Gives commands, and decides votes. Their own game runs the match.
    Owner,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomInfo {
    /// The client's id, which the engine does not tell a spectator.
    pub you: PlayerId,
    pub role: Role,
    /// The client's key on this server, for its operator to list.
    pub key: Option<String>,
    pub options: MatchOptions,
    /// What changes with the next match.
    pub upcoming: Vec<Setting>,
    /// The maps that this client may ask for.
    pub maps: Vec<MapChoice>,
    /// The most bots that it may ask for.
    pub max_bots: u32,
    pub votes: Vec<VoteKind>,
}

impl Rpc for RoomInfo {
    const NAME: &'static str = "RoomInfo";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapChoice {
    pub name: String,
    /// The modes that can be played on it.
    pub modes: Vec<Mode>,
}

/// The facts about a room's people that are not in their `PlayerSession`s.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PeopleInfo {
    pub spectators: Vec<(PlayerId, Nickname)>,
    /// Those who are muted for everyone.
    pub muted: Vec<PlayerId>,
    /// Those whose role is not `Player`.
    pub roles: Vec<(PlayerId, Role)>,
}

impl Rpc for PeopleInfo {
    const NAME: &'static str = "PeopleInfo";
}
