//! Survival: rounds with one life, alone or in teams. Rising lava ends a stand-off.

mod bot_plan;
mod rules;
mod state;
mod watching;

pub use state::{Survival, SurvivalPhase};

use super::ModeDefinition;
use crate::rules::scores::KillScoring;
use crate::{DEFAULT_MAP, Team, tuning::match_phases};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    default_map: DEFAULT_MAP,
    map_requirement: None,
    sides: |rules, _| {
        let sides = rules.sides.or(rules.people_against_bots.then_some(2));
        Team::SIDES.into_iter().take(sides.unwrap_or(0).into()).collect()
    },
    has_choice_of_sides: true,
    kill_scoring: KillScoring::Nobody,
    score_limit: match_phases::SURVIVAL_SCORE,
    has_overtime: false,
    rules: &rules::SurvivalRules,
    bot_plan: &bot_plan::SurvivalPlan,
};
