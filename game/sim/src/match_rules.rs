//! What a match is played for.

use crate::tuning::round;
use crate::{DEFAULT_MAP, Map, PlayerSession};
use cinderkeep_engine::World;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

const GOALS_MAP: &str = "court";

/// Who fights whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Everyone against everyone.
    #[default]
    Deathmatch,
    /// Red against blue.
    Teams,
    /// Two to four sides throw props into each other's goals.
    Goals,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 3] = [Self::Deathmatch, Self::Teams, Self::Goals];

    /// The built-in map that is played unless another is named.
    pub fn usual_map(self) -> &'static str {
        if self == Self::Goals { GOALS_MAP } else { DEFAULT_MAP }
    }

    /// Whether it can be played on `map`.
    pub fn suits(self, map: &Map) -> bool {
        self != Self::Goals || map.sides().count() >= 2
    }
}

/// As `--mode` takes it.
impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Deathmatch => "deathmatch",
            Self::Teams => "teams",
            Self::Goals => "goals",
        })
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choose(text, Self::ALL)
    }
}

/// The choice that is written as `text`, in any letter case, or else a list of them all.
pub(crate) fn choose<T: fmt::Display + Copy>(
    text: &str,
    choices: impl IntoIterator<Item = T>,
) -> Result<T, String> {
    let named: Vec<_> = choices.into_iter().map(|choice| (choice.to_string(), choice)).collect();
    let found = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        format!("write one of: {}", named.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "))
    })
}

/// A match's mode and limits. The default is a deathmatch that begins at once and never ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// Who fights whom.
    pub mode: Mode,
    /// In a match of goals, the most sides. With `None` there is one for each of the map's.
    pub sides: Option<u8>,
    /// The score with which a player or a side wins.
    pub score_limit: Option<u32>,
    /// When the leader wins.
    pub time_limit_s: Option<u32>,
    /// How long the warm-up goes on once enough players are there. With `None` there is none.
    pub warm_up_s: Option<u32>,
    /// The people that the warm-up waits for. With `None` it waits for two players, bots included.
    pub least_players: Option<u32>,
}

impl Terms {
    /// The usual warm-up and limits of `mode`.
    pub fn usual(mode: Mode) -> Self {
        let score_limit = match mode {
            Mode::Deathmatch => round::DEATHMATCH_SCORE,
            Mode::Teams => round::TEAMS_SCORE,
            Mode::Goals => round::GOALS_SCORE,
        };
        Self {
            mode,
            sides: None,
            score_limit: Some(score_limit),
            time_limit_s: Some(round::TIME_LIMIT_S),
            warm_up_s: Some(round::WARM_UP_S),
            least_players: None,
        }
    }

    /// How many more must join `world`, or be back in it, for its warm-up to end.
    pub fn missing_players(&self, world: &World) -> u32 {
        let counts =
            |session: &PlayerSession| !session.is_away && (self.least_players.is_none() || !session.is_bot);
        let present = world.iter::<PlayerSession>().filter(|(_, session)| counts(session)).count();
        self.least_players.unwrap_or(round::PLAYERS_TO_START).saturating_sub(present as u32)
    }
}
