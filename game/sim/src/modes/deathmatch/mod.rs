//! Deathmatch: everyone against everyone.

use super::ModeDefinition;
use crate::{DEFAULT_MAP, Few, tuning::round};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    name: "deathmatch",
    default_map: DEFAULT_MAP,
    is_playable_on: |_| true,
    sides: |_| Few::new(),
    is_team_game: false,
    kills_score: true,
    score_limit: round::DEATHMATCH_SCORE,
};
