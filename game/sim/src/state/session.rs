//! A player's name, side and score.

use crate::PlayerCharacter;
use crate::tuning::{PRECISION, crowd};
use cinderkeep_engine::{Networked, PlayerId, Text, Tick, Vec2, World};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A name that is safe to show: not empty, unique in its match, and with nothing invisible in it.
pub type Nickname = Text<32>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Networked, Serialize, Deserialize)]
pub enum Team {
    /// No side, as in a deathmatch: everyone is an enemy.
    #[default]
    None,
    Red,
    Blue,
    /// Green and gold play only in modes with a choice of sides.
    Green,
    Gold,
}

impl fmt::Display for Team {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.index().map_or("none", |at| ["red", "blue", "green", "gold"][at]))
    }
}

impl Team {
    /// Every side, in the order of [`MatchState::scores`](crate::MatchState::scores).
    pub const SIDES: [Self; 4] = [Self::Red, Self::Blue, Self::Green, Self::Gold];

    /// Its index in [`Self::SIDES`].
    pub fn index(self) -> Option<usize> {
        Self::SIDES.iter().position(|side| *side == self)
    }

    /// Whether two players on these sides can hurt each other.
    pub fn opposes(self, other: Self) -> bool {
        self == Self::None || self != other
    }
}

/// The invisible part of a player, which lives from join to leave, over any number of maps.
#[derive(Clone, Debug, PartialEq, Networked)]
pub struct PlayerSession {
    #[net(owner)]
    pub player: PlayerId,
    /// The name as the server set it.
    pub nickname: Nickname,
    pub is_bot: bool,
    /// Whether the player is out of play for now: reconnecting, silent, or downloading the map.
    pub is_away: bool,
    /// The colour that it has outside teams, below [`Self::COLOURS`].
    pub colour: u8,
    /// The mode decides what counts.
    pub score: i32,
    pub kills: u32,
    /// Deaths of any cause.
    pub deaths: u32,
    pub team: Team,
    /// The side that the player has asked for, which balancing leaves them on.
    pub chosen_team: Team,
    /// When the next character spawns, if the mode allows. `None` while there is one, or the player is away.
    pub respawn_at: Option<Tick>,
    /// Whose view the player is sent while the mode keeps them from respawning.
    pub watching: Option<PlayerId>,
    /// Where the last character died, until there is a new one.
    #[net(precision = PRECISION)]
    pub(crate) death_place: Option<Vec2>,
    /// Where the next character will spawn, shortly before it does.
    #[net(precision = PRECISION, owner_only)]
    pub(crate) spawn_place: Option<Vec2>,
}

impl PlayerSession {
    /// How many colours there are to choose from.
    pub const COLOURS: u8 = 8;

    /// Whether the match has so many players that each is told only of what is near, and of the leaders.
    pub fn is_crowd(world: &World) -> bool {
        world.iter::<Self>().nth(crowd::PLAYERS).is_some()
    }

    /// Where `player`'s character is, or where it died.
    pub fn place_of(world: &World, player: PlayerId) -> Option<Vec2> {
        let alive = world.owned_by::<PlayerCharacter>(player).map(|(_, it)| it.position);
        alive.or_else(|| world.owned_by::<Self>(player)?.1.death_place)
    }

    /// The fields that bypass a crowd's update limit, since they are visible and seldom change. `watching` shows
    /// who is out of a round.
    pub(crate) fn urgent_fields(&self) -> (u64, u8, Option<usize>, bool, bool) {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(&*self.nickname);
        (name, self.colour, self.team.index(), self.is_away, self.watching.is_some())
    }

    /// How often a crowd is sent its changes. A scoreboard shows the leaders.
    pub(crate) fn update_weight(&self) -> f32 {
        let points = 1.0 + self.score.max(0) as f32;
        points * points
    }

    /// Where the last character died, until there is a new one.
    pub fn death_place(&self) -> Option<Vec2> {
        self.death_place
    }
}
