//! Bot difficulty.

use crate::tuning::bot::{self, SkillTuning};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// How quickly a bot reacts, and how well it aims and dodges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    /// A new player should win.
    Easy,
    /// A fair fight.
    #[default]
    Normal,
    /// Like a practised player.
    Hard,
}

impl Skill {
    /// From the weakest up.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn tuning(self) -> &'static SkillTuning {
        match self {
            Self::Easy => &bot::EASY,
            Self::Normal => &bot::NORMAL,
            Self::Hard => &bot::HARD,
        }
    }
}

/// As `--skill` takes it.
impl fmt::Display for Skill {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        })
    }
}

impl FromStr for Skill {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        crate::choose(text, Self::ALL)
    }
}
