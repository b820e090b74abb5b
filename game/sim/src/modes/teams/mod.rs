//! Team deathmatch: red against blue.

use super::ModeDefinition;
use crate::{DEFAULT_MAP, Few, Team, tuning::round};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    name: "teams",
    default_map: DEFAULT_MAP,
    is_playable_on: |_| true,
    sides: |_| Few::from_slice(&[Team::Red, Team::Blue]),
    is_team_game: true,
    kills_score: true,
    score_limit: round::TEAMS_SCORE,
};
