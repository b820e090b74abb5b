//! Goals: two to four sides throw props into each other's goals.

mod bot_plan;
mod scoring;

use super::{MapRequirement, ModeDefinition};
use crate::rules::scores::KillScoring;
use crate::tuning::{PRECISION, match_phases};
use crate::{Goal, PlayerSession, Team};
use cinderkeep_engine::{Networked, PlayerId, Vec2, World};

pub(super) const DEFINITION: ModeDefinition = ModeDefinition {
    default_map: "court",
    map_requirement: Some(MapRequirement {
        what: "goals for two sides",
        is_met_by: |map| map.sides().count() >= 2,
    }),
    sides: |rules, map| map.sides().take(rules.sides.map_or(usize::MAX, usize::from)).collect(),
    has_choice_of_sides: true,
    kill_scoring: KillScoring::Nobody,
    score_limit: match_phases::GOALS_SCORE,
    has_overtime: false,
    rules: &scoring::GoalsRules,
    bot_plan: &bot_plan::GoalsPlan,
};

impl Goal {
    /// Whether it can be scored in: only while its side has a player.
    pub fn is_open(&self, world: &World) -> bool {
        world.iter::<PlayerSession>().any(|(_, session)| session.team == self.team)
    }
}

/// A prop entered a goal. Only the server decides this.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Scored {
    /// The player who last moved the prop.
    pub scorer: PlayerId,
    pub team: Team,
    pub against: Team,
    #[net(precision = PRECISION)]
    pub position: Vec2,
    /// Every side's score, with this goal, as in [`MatchState::scores`](crate::MatchState::scores).
    pub scores: [i32; Team::SIDES.len()],
}
