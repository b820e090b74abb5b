//! The flags that shape a match, which the server and the client share.

use crate::{MatchSettings, program::within};
use cinderkeep_sim::{Mode, Skill, Terms};
use std::{ops::RangeInclusive, path::PathBuf};

/// Each is `None` or empty unless given.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct MatchFlags {
    /// deathmatch, teams or goals [default: deathmatch]
    #[arg(long, value_name = "MODE")]
    pub mode: Option<Mode>,

    /// In goals, how many sides there are, from 2 to 4 [default: one for each goal]
    #[arg(long, value_name = "N", value_parser = within(Self::SIDES))]
    pub sides: Option<u8>,

    /// How well bots play: easy, normal or hard [default: normal]
    #[arg(long, value_name = "SKILL")]
    pub skill: Option<Skill>,

    /// The score that wins; 0 for no limit [default: 20, or 30 in teams]
    #[arg(long, value_name = "N", value_parser = within(Self::SCORES))]
    pub score_limit: Option<u32>,

    /// The seconds after which the leader wins; 0 for no limit [default: 480]
    #[arg(long, value_name = "SECONDS", value_parser = within(Self::SECONDS))]
    pub time_limit: Option<u32>,

    /// How many seconds the warm-up goes on once two players are there; 0 for none [default: 6]
    #[arg(long, value_name = "SECONDS", value_parser = within(Self::SECONDS))]
    pub warm_up: Option<u32>,

    /// The maps that follow the first, round and round [default: built-in ones of about its size; a
    /// file repeats]
    #[arg(long, value_name = "NAME|FILE,...", value_delimiter = ',')]
    pub rotation: Vec<PathBuf>,
}

impl MatchFlags {
    /// What `--sides` takes.
    pub const SIDES: RangeInclusive<u8> = 2..=4;
    /// What `--score-limit` takes.
    pub const SCORES: RangeInclusive<u32> = 0..=1_000_000;
    /// What `--time-limit` and `--warm-up` take.
    pub const SECONDS: RangeInclusive<u32> = 0..=24 * 60 * 60;

    /// The match that these flags ask for, on its mode's usual map with no bots.
    pub fn settings(&self) -> MatchSettings {
        let usual = Terms::usual(self.mode.unwrap_or_default());
        let limit = |flag: Option<u32>, usual: Option<u32>| flag.or(usual).filter(|value| *value > 0);
        let terms = Terms {
            sides: self.sides,
            score_limit: limit(self.score_limit, usual.score_limit),
            time_limit_s: limit(self.time_limit, usual.time_limit_s),
            warm_up_s: limit(self.warm_up, usual.warm_up_s),
            ..usual
        };
        let (skill, rotation) = (self.skill.unwrap_or_default(), self.rotation.clone());
        MatchSettings {
            map: usual.mode.usual_map().into(),
            terms,
            skill,
            rotation,
            ..MatchSettings::default()
        }
    }
}

/// A warning, if some of the `bots` could never play.
pub fn excess_bots(bots: u32, seats: u32) -> Option<String> {
    (bots > seats).then(|| format!("only {seats} of the {bots} bots can play, since there are no more seats"))
}
