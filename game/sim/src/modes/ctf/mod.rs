//! Capture the flag: red and blue each carry the other's flag to their own.

mod bot_plan;
mod flag;
mod rules;

pub use flag::{Flag, FlagEvent, FlagEventKind, FlagState};

use super::{MapRequirement, ModeDefinition};
use crate::rules::scores::KillScoring;
use crate::{Few, Team, tuning::match_phases};

const SIDES: [Team; 2] = [Team::Red, Team::Blue];

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    default_map: "ramparts",
    map_requirement: Some(MapRequirement {
        what: "a red and a blue flag",
        is_met_by: |map| SIDES.iter().all(|side| map.flag_stands().iter().any(|it| it.team == *side)),
    }),
    sides: |_, _| Few::from_slice(&SIDES),
    has_choice_of_sides: false,
    kill_scoring: KillScoring::Player,
    score_limit: match_phases::CTF_SCORE,
    has_overtime: true,
    rules: &rules::CtfRules,
    bot_plan: &bot_plan::CtfPlan,
};
