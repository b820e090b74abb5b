//! Deathmatch: everyone against everyone.

use super::{ModeDefinition, NoRules};
use crate::rules::scores::KillScoring;
use crate::{DEFAULT_MAP, Few, bot::HuntPlan, tuning::match_phases};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    default_map: DEFAULT_MAP,
    map_requirement: None,
    sides: |_, _| Few::new(),
    has_choice_of_sides: false,
    kill_scoring: KillScoring::Player,
    score_limit: match_phases::DEATHMATCH_SCORE,
    has_overtime: false,
    rules: &NoRules,
    bot_plan: &HuntPlan,
};
