//! Match commands, and the votes on them.

use super::Setting;
use crate::Nickname;
use cinderkeep_engine::{PlayerId, Rpc, Tick};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// What the host's menu, a vote and an operator can do to a match. From a client with no right to it, it calls a vote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchCommand {
    Change(Vec<Setting>, ChangeTiming),
    /// Goes on to the next map at once.
    Next,
    /// Begins the match again on the same map.
    Restart,
    Kick(PlayerId),
    Ban(PlayerId),
    /// For everyone. A player mutes someone for themselves without asking the host.
    Mute(PlayerId),
    Unmute(PlayerId),
}

impl Rpc for MatchCommand {
    const NAME: &'static str = "MatchCommand";
    const PER_SECOND: f32 = 0.5;
    const BURST: u32 = 4;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeTiming {
    Now,
    NextMatch,
}

impl MatchCommand {
    /// The kinds of vote that must be allowed for it, or `None` if it cannot be voted on.
    pub fn vote_kinds(&self) -> Option<Vec<VoteKind>> {
        match self {
            Self::Change(settings, _) => Some(settings.iter().map(VoteKind::of).collect()),
            Self::Next => Some(vec![VoteKind::Map]),
            Self::Restart => Some(vec![VoteKind::Restart]),
            Self::Kick(_) => Some(vec![VoteKind::Kick]),
            Self::Ban(_) | Self::Mute(_) | Self::Unmute(_) => None,
        }
    }

    /// The person whom it is about.
    pub fn target(&self) -> Option<PlayerId> {
        match self {
            Self::Kick(it) | Self::Ban(it) | Self::Mute(it) | Self::Unmute(it) => Some(*it),
            Self::Change(..) | Self::Next | Self::Restart => None,
        }
    }
}

/// What an operator can allow votes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VoteKind {
    Map,
    /// With its sides and teams.
    Mode,
    /// Their number and skill.
    Bots,
    Limits,
    Restart,
    Kick,
    /// The result screen's [poll](super::Poll).
    Rematch,
}

impl VoteKind {
    pub const ALL: [Self; 7] =
        [Self::Map, Self::Mode, Self::Bots, Self::Limits, Self::Restart, Self::Kick, Self::Rematch];

    pub fn of(setting: &Setting) -> Self {
        match setting {
            Setting::Map(_) => Self::Map,
            Setting::Mode(_) | Setting::Sides(_) | Setting::PeopleAgainstBots(_) | Setting::Instagib(_) => {
                Self::Mode
            }
            Setting::Bots(_) | Setting::Skill(_) => Self::Bots,
            Setting::ScoreLimit(_) | Setting::TimeLimit(_) | Setting::WarmUp(_) => Self::Limits,
        }
    }
}

/// As `--votes` takes it.
impl fmt::Display for VoteKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for VoteKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        crate::choose(text, Self::ALL)
    }
}

/// A yes or a no in the open vote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ballot {
    /// The [`OpenVote::number`], so that a late ballot does not count in the next vote.
    pub vote: u32,
    pub is_yes: bool,
}

impl Rpc for Ballot {
    const NAME: &'static str = "Ballot";
    const PER_SECOND: f32 = 1.0;
    const BURST: u32 = 4;
}

/// The vote that is open now, if any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VoteStatus(pub Option<OpenVote>);

impl Rpc for VoteStatus {
    const NAME: &'static str = "VoteStatus";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenVote {
    pub number: u32,
    pub caller: Nickname,
    /// The command in words.
    pub question: String,
    pub yes: u32,
    pub no: u32,
    pub voters: u32,
    pub ends_at: Tick,
    /// Whether the client that gets this has a say.
    pub can_vote: bool,
    /// That client's ballot so far.
    pub ballot: Option<bool>,
}
