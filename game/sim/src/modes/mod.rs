//! The game modes, a folder for each. What several modes share, such as rounds and team balance, is in `rules`.

mod deathmatch;
pub(crate) mod goals;
mod teams;

use crate::{Cinderkeep, Few, Map, Team};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// A game mode. Its place in this list is sent on the wire, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Deathmatch,
    Teams,
    Goals,
}

/// What the shared rules need to know of a mode.
pub(crate) struct ModeDefinition {
    /// As `--mode` takes it, and as serde spells the variant.
    name: &'static str,
    default_map: &'static str,
    is_playable_on: fn(&Map) -> bool,
    pub sides: fn(&Cinderkeep) -> Few<Team>,
    is_team_game: bool,
    /// Whether kills and suicides change the score.
    pub kills_score: bool,
    pub score_limit: u32,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Deathmatch, Self::Teams, Self::Goals];

    pub(crate) fn definition(self) -> &'static ModeDefinition {
        match self {
            Self::Deathmatch => &deathmatch::DEFINITION,
            Self::Teams => &teams::DEFINITION,
            Self::Goals => &goals::DEFINITION,
        }
    }

    /// The built-in map that is played unless another is named.
    pub fn default_map(self) -> &'static str {
        self.definition().default_map
    }

    /// Whether a side wins, rather than a player.
    pub fn is_team_game(self) -> bool {
        self.definition().is_team_game
    }

    pub fn is_playable_on(self, map: &Map) -> bool {
        (self.definition().is_playable_on)(map)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.definition().name)
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        crate::choose(text, Self::ALL)
    }
}
