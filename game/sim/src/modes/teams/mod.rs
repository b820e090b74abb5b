//! Team deathmatch: red against blue.

use super::{ModeDefinition, NoRules};
use crate::rules::scores::KillScoring;
use crate::{DEFAULT_MAP, Few, Team, bot::HuntPlan, tuning::match_phases};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    default_map: DEFAULT_MAP,
    map_requirement: None,
    sides: |_, _| Few::from_slice(&[Team::Red, Team::Blue]),
    has_choice_of_sides: false,
    kill_scoring: KillScoring::PlayerAndSide,
    score_limit: match_phases::TEAMS_SCORE,
    has_overtime: false,
    rules: &NoRules,
    bot_plan: &HuntPlan,
};
