//! Counts one yes-or-no vote.

use crate::PlayerKey;
use cinderkeep_engine::PlayerId;
use core::net::IpAddr;
use std::collections::{BTreeMap, BTreeSet};

/// So that of two people, neither can remove the other.
pub(super) const MIN_KICK_VOTERS: u32 = 3;

/// What has one ballot, however many seats it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Voter {
    Address(IpAddr),
    Key(PlayerKey),
    Player(PlayerId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct VoteCount {
    pub yes: u32,
    pub no: u32,
    pub voters: u32,
}

/// Only those who were there when it was called have a say, so bringing in friends is no use.
pub(super) struct Vote {
    seats: BTreeMap<PlayerId, Voter>,
    ballots: BTreeMap<Voter, bool>,
    /// Whom it would kick. They count as a no, even after they have left.
    target: Option<(PlayerId, Voter)>,
    /// Their ballot ends the vote, and until the time is up no majority does.
    decider: Option<PlayerId>,
}

impl Vote {
    pub fn new(
        electorate: impl Iterator<Item = (PlayerId, Voter)>,
        target: Option<(PlayerId, Voter)>,
        decider: Option<PlayerId>,
    ) -> Self {
        let seats = electorate.filter(|(player, _)| target.is_none_or(|it| it.0 != *player)).collect();
        Self {
            seats,
            ballots: target.map(|(_, voter)| (voter, false)).into_iter().collect(),
            target,
            decider,
        }
    }

    pub fn has_say(&self, player: PlayerId) -> bool {
        self.seats.contains_key(&player)
    }

    pub fn ballot_of(&self, player: PlayerId) -> Option<bool> {
        self.ballots.get(self.seats.get(&player)?).copied()
    }

    /// It replaces any earlier ballot of the same voter, except a target's.
    pub fn cast(&mut self, player: PlayerId, is_yes: bool) {
        let voter = self.seats.get(&player).filter(|it| self.target.is_none_or(|(_, target)| target != **it));
        self.ballots.extend(voter.map(|voter| (*voter, is_yes)));
    }

    pub fn remove(&mut self, leaver: PlayerId) {
        self.seats.remove(&leaver);
        self.decider.take_if(|it| *it == leaver);
    }

    pub fn count(&self) -> VoteCount {
        let voters = BTreeSet::from_iter(self.seats.values().chain(self.target.iter().map(|(_, it)| it)));
        let count = |is_yes| voters.iter().filter(|it| self.ballots.get(it) == Some(&is_yes)).count() as u32;
        VoteCount { yes: count(true), no: count(false), voters: voters.len() as u32 }
    }

    /// Whether it has passed, or `None` while it is open.
    pub fn result(&self, is_time_up: bool) -> Option<bool> {
        let VoteCount { yes, no, voters } = self.count();
        let has_majority = 2 * yes > voters;
        if let Some(decision) = self.decider.and_then(|it| self.ballot_of(it)) {
            Some(decision)
        } else if self.target.is_some() && voters < MIN_KICK_VOTERS {
            Some(false)
        } else if is_time_up {
            // Those who do not answer block only a kick. The caller alone is not enough.
            Some(has_majority || (self.target.is_none() && yes > no.max(1)))
        } else if self.decider.is_some() {
            None
        } else {
            (has_majority || 2 * no >= voters).then_some(has_majority)
        }
    }
}
