//! A match's phase, clock and team scores.

use crate::Team;
use cinderkeep_engine::{Networked, PlayerId, Tick, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Networked)]
pub enum Phase {
    /// Play that does not count.
    #[default]
    WarmUp,
    /// Play until a limit is reached.
    Playing,
    /// Nobody moves or is hurt. The next map follows.
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Networked)]
pub enum Outcome {
    /// The best scores were level.
    Draw,
    /// The winner of a match without sides, who may since have left.
    Player(PlayerId),
    Team(Team),
}

/// The one object that holds a match's clock and the teams' scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Networked)]
// Replays know it by this name.
#[net(name = "Round")]
pub struct MatchState {
    pub phase: Phase,
    /// When the phase ends. `None` in a warm-up that waits for players, and with no time limit.
    pub ends_at: Option<Tick>,
    /// The scores were level at the time limit, and the next to lead wins.
    pub is_overtime: bool,
    /// In the order of [`Team::SIDES`].
    pub scores: [i32; Team::SIDES.len()],
    /// `None` until the result.
    pub outcome: Option<Outcome>,
}

impl MatchState {
    /// A client may not have it in its first frames.
    pub fn of(world: &World) -> Option<&Self> {
        world.iter().next().map(|(_, match_state)| match_state)
    }

    pub fn score(&self, team: Team) -> i32 {
        team.index().map_or(0, |at| self.scores[at])
    }

    /// Whether the result has been shown for long enough at `tick`.
    pub fn is_over(&self, tick: Tick) -> bool {
        self.phase == Phase::Result && self.has_run_out(tick)
    }

    pub(crate) fn has_run_out(&self, tick: Tick) -> bool {
        self.ends_at.is_some_and(|end| tick >= end)
    }

    /// Whether the result is showing.
    pub fn is_decided(world: &World) -> bool {
        Self::of(world).is_some_and(|match_state| match_state.phase == Phase::Result)
    }
}
