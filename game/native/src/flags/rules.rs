//! The flags that shape a match, which the server and the client share.

use super::values::{deserialize_within, from_str, within};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{MatchRules, Mode, Skill};
use serde::{Deserialize, Deserializer};
use std::{ops::RangeInclusive, path::PathBuf};

/// The mode, its limits and the rotation. A flag that is not given is `None` or empty.
#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct MatchFlags {
    /// deathmatch, teams or goals [default: deathmatch]
    #[arg(long, value_name = "MODE")]
    #[serde(deserialize_with = "from_str")]
    pub mode: Option<Mode>,

    /// In goals, how many sides there are, from 2 to 4 [default: one for each goal]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text.parse().ok(), &Self::SIDES))]
    #[serde(deserialize_with = "sides")]
    pub sides: Option<u8>,

    /// How well bots play: easy, normal or hard [default: normal]
    #[arg(long, value_name = "SKILL")]
    #[serde(deserialize_with = "from_str")]
    pub skill: Option<Skill>,

    /// The score that wins; 0 for no limit [default: 20, or 30 in teams]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text.parse().ok(), &Self::SCORES))]
    #[serde(deserialize_with = "scores")]
    pub score_limit: Option<u32>,

    /// The seconds after which the leader wins; 0 for no limit [default: 480]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text.parse().ok(), &Self::SECONDS))]
    #[serde(deserialize_with = "seconds")]
    pub time_limit: Option<u32>,

    /// How many seconds the warm-up goes on once two players are there; 0 for none [default: 6]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text.parse().ok(), &Self::SECONDS))]
    #[serde(deserialize_with = "seconds")]
    pub warm_up: Option<u32>,

    /// The maps that follow the first, round and round [default: built-in ones of about its size; a
    /// file repeats]
    #[arg(long, value_name = "NAME|FILE,...", value_delimiter = ',')]
    pub rotation: Vec<PathBuf>,
}

impl MatchFlags {
    pub const SIDES: RangeInclusive<u8> = 2..=4;
    pub const SCORES: RangeInclusive<u32> = 0..=1_000_000;
    pub const SECONDS: RangeInclusive<u32> = 0..=24 * 60 * 60;

    /// The match that these flags ask for, on its mode's default map with no bots.
    pub fn settings(&self) -> MatchSettings {
        let standard = MatchRules::standard(self.mode.unwrap_or_default());
        let limit = |flag: Option<u32>, standard: Option<u32>| flag.or(standard).filter(|value| *value > 0);
        let rules = MatchRules {
            sides: self.sides,
            score_limit: limit(self.score_limit, standard.score_limit),
            time_limit_s: limit(self.time_limit, standard.time_limit_s),
            warm_up_s: limit(self.warm_up, standard.warm_up_s),
            ..standard
        };
        let (skill, rotation) = (self.skill.unwrap_or_default(), self.rotation.clone());
        MatchSettings {
            map: standard.mode.default_map().into(),
            rules,
            skill,
            rotation,
            ..MatchSettings::default()
        }
    }
}

fn sides<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u8>, D::Error> {
    deserialize_within(input, MatchFlags::SIDES).map(Some)
}

fn scores<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    deserialize_within(input, MatchFlags::SCORES).map(Some)
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    deserialize_within(input, MatchFlags::SECONDS).map(Some)
}
