//! The game modes, a folder for each. What several modes share, such as limits and team balance, is in `rules`.

pub(crate) mod ctf;
mod deathmatch;
mod definition;
pub(crate) mod goals;
pub(crate) mod survival;
mod teams;

pub(crate) use definition::{MapRequirement, ModeDefinition, ModeRules, NoRules};

use crate::Map;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

macro_rules! modes {
    ($($(#[$attribute:meta])* $mode:ident: $folder:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Mode {
            $($(#[$attribute])* $mode,)*
        }

        impl Mode {
            pub const ALL: [Self; [$(Self::$mode),*].len()] = [$(Self::$mode),*];

            pub(crate) fn definition(self) -> &'static ModeDefinition {
                match self {
                    $(Self::$mode => &$folder::DEFINITION,)*
                }
            }

            /// As `--mode` takes it, and as serde spells the variant.
            fn name(self) -> &'static str {
                match self {
                    $(Self::$mode => stringify!($folder),)*
                }
            }
        }
    };
}

modes! {
    #[default]
    Deathmatch: deathmatch,
    Teams: teams,
    Goals: goals,
    Ctf: ctf,
    Survival: survival,
}

impl Mode {
    /// The built-in map that is played unless another is named.
    pub fn default_map(self) -> &'static str {
        self.definition().default_map
    }

    /// What it needs and `map` does not have, such as "a red and a blue flag".
    pub fn missing_requirement(self, map: &Map) -> Option<&'static str> {
        self.definition().map_requirement.as_ref().filter(|it| !(it.is_met_by)(map)).map(|it| it.what)
    }

    pub fn is_playable_on(self, map: &Map) -> bool {
        self.missing_requirement(map).is_none()
    }

    /// Whether `map` has what only this mode uses.
    pub fn has_objectives_on(self, map: &Map) -> bool {
        self.definition().map_requirement.is_some() && self.is_playable_on(map)
    }

    /// Whether it reads [`MatchRules::sides`](crate::MatchRules::sides).
    pub fn has_choice_of_sides(self) -> bool {
        self.definition().has_choice_of_sides
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        crate::choose(text, Self::ALL)
    }
}
