//! The flags that shape a match, which the server and the client share.

use super::values::{deserialize_within, from_str};
use cinderkeep_host::{MatchSettings, RuleChoices, within};
use cinderkeep_sim::{Mode, Skill};
use serde::{Deserialize, Deserializer};
use std::path::PathBuf;

/// The mode, its limits and the rotation. A flag that is not given is `None` or empty.
#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct MatchFlags {
    /// deathmatch, teams, goals, ctf or survival [default: deathmatch]
    #[arg(long, value_name = "MODE")]
    #[serde(deserialize_with = "from_str")]
    pub mode: Option<Mode>,

    /// In goals and survival, how many sides there are, from 2 to 4 [default: one for each goal; none in survival]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text.parse().ok(), &RuleChoices::SIDES))]
    #[serde(deserialize_with = "sides")]
    pub sides: Option<u8>,

    /// In any mode but deathmatch, puts all people on one side and all bots on the others
    #[arg(long, default_value_t = false)]
    pub people_against_bots: bool,

    /// Everyone has the lance, any hit kills, and there are no pickups
    #[arg(long, default_value_t = false)]
    pub instagib: bool,

    /// How well bots play: easy, normal or hard [default: normal]
    #[arg(long, value_name = "SKILL")]
    #[serde(deserialize_with = "from_str")]
    pub skill: Option<Skill>,

    /// The score that wins; 0 for no limit [default: 20; 30 in teams; 5 in ctf and survival]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text.parse().ok(), &RuleChoices::SCORES))]
    #[serde(deserialize_with = "scores")]
    pub score_limit: Option<u32>,

    /// The seconds after which the leader wins; 0 for no limit [default: 480]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text.parse().ok(), &RuleChoices::SECONDS))]
    #[serde(deserialize_with = "seconds")]
    pub time_limit: Option<u32>,

    /// How many seconds the warm-up goes on once two players are there; 0 for none [default: 6]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text.parse().ok(), &RuleChoices::SECONDS))]
    #[serde(deserialize_with = "seconds")]
    pub warm_up: Option<u32>,

    /// The maps that follow the first, round and round [default: built-in ones of about its size; a
    /// file repeats]
    #[arg(long, value_name = "NAME|FILE,...", value_delimiter = ',')]
    pub rotation: Vec<PathBuf>,
}

impl MatchFlags {
    /// The match that these flags ask for, on its mode's default map with no bots.
    pub fn settings(&self) -> MatchSettings {
        let Self { sides, score_limit, time_limit, warm_up, people_against_bots, instagib, .. } = *self;
        let rules = RuleChoices {
            mode: self.mode.unwrap_or_default(),
            sides,
            score_limit,
            time_limit,
            warm_up,
            people_against_bots,
            instagib,
        }
        .rules();
        let (skill, rotation) = (self.skill.unwrap_or_default(), self.rotation.clone());
        MatchSettings {
            map: rules.mode.default_map().into(),
            rules,
            skill,
            rotation,
            ..MatchSettings::default()
        }
    }
}

fn sides<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u8>, D::Error> {
    deserialize_within(input, RuleChoices::SIDES).map(Some)
}

fn scores<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    deserialize_within(input, RuleChoices::SCORES).map(Some)
}

fn seconds<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    deserialize_within(input, RuleChoices::SECONDS).map(Some)
}
