//! What the result screen shows beside the scores.

use crate::{MapSketch, Nickname};
use cinderkeep_engine::{PlayerId, Rpc};
use serde::{Deserialize, Serialize};

/// One player's figures in one match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchStats {
    pub shots: u32,
    /// The shots that hurt an enemy.
    pub hits: u32,
    pub damage: u32,
    /// The most kills in one life.
    pub best_streak: u32,
}

impl MatchStats {
    /// In percent. `None` without a shot.
    pub fn accuracy(&self) -> Option<u32> {
        (u64::from(self.hits.min(self.shots)) * 100).checked_div(self.shots.into()).map(|it| it as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AwardKind {
    BestAccuracy,
    LongestStreak,
    MostDamage,
    FirstKill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Award {
    pub kind: AwardKind,
    pub player: PlayerId,
    pub nickname: Nickname,
    /// The figure that won it, or 0 if it has none.
    pub value: u32,
}

/// One person's totals since their room was last empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TallyLine {
    /// Their id in their last match.
    pub player: PlayerId,
    pub nickname: Nickname,
    pub matches: u32,
    pub wins: u32,
    pub kills: u32,
}

/// Sent to each client when the result appears.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchReport {
    /// The client's own, unless it only watched.
    pub stats: Option<MatchStats>,
    pub awards: Vec<Award>,
    /// The best few, and then the client's own line if it is not among them.
    pub tally: Vec<TallyLine>,
}

impl Rpc for MatchReport {
    const NAME: &'static str = "MatchReport";
}

/// The choices for the next match. The first is a rematch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Poll(pub Vec<PollChoice>);

impl Poll {
    pub const MAX_CHOICES: usize = 4;
}

impl Rpc for Poll {
    const NAME: &'static str = "Poll";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PollChoice {
    pub map: String,
    /// `None` for a map that the client has: the current one, or a built-in one.
    pub sketch: Option<MapSketch>,
}

/// The index of the choice that a player wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PollPick(pub u8);

impl Rpc for PollPick {
    const NAME: &'static str = "PollPick";
    const PER_SECOND: f32 = 2.0;
    const BURST: u32 = 8;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PollCounts {
    pub votes: [u32; Poll::MAX_CHOICES],
    /// The choice that would win now.
    pub leader: u8,
}

impl Rpc for PollCounts {
    const NAME: &'static str = "PollCounts";
}
