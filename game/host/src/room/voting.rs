//! A room's votes: who may call one, what everyone is told of it, and what its result does.

use super::RoomHost;
use super::announcements::tell;
use super::members::Members;
use super::vote::{MIN_KICK_VOTERS, Vote, VoteCount, Voter};
use crate::{Identifiers, Services};
use cinderkeep_engine::{PlayerId, Stage, Tick};
use cinderkeep_sim::control::{Ballot, MatchCommand, OpenVote, VoteStatus};
use cinderkeep_sim::{Cinderkeep, Nickname};
use std::{collections::BTreeMap, time::Duration};

const VOTE_SECONDS: u32 = 25;
/// From one call to the same voter's next, unless they are alone.
const COOL_DOWN_SECONDS: u32 = 60;
/// A kick by vote keeps its target out for a while, or the vote would be pointless.
const VOTE_KICK_DURATION: Duration = Duration::from_mins(10);

/// What is voted on.
pub(super) struct Proposal {
    pub command: MatchCommand,
    pub question: String,
    /// Whom a kick is about, in case they leave first.
    pub target: Option<Identifiers>,
}

struct VoteInProgress {
    proposal: Proposal,
    vote: Vote,
    caller: Nickname,
    ends_at: Tick,
}

#[derive(Default)]
pub(super) struct Voting {
    open: Option<VoteInProgress>,
    number: u32,
    may_call_from: BTreeMap<Voter, Tick>,
    /// Set until the vote has been counted and announced again.
    pub has_changed: bool,
}

impl Voting {
    /// Opens a vote with the caller's yes. An error is for the caller.
    pub fn call(
        &mut self,
        stage: &Stage<'_, Cinderkeep>,
        members: &Members,
        caller: PlayerId,
        proposal: Proposal,
    ) -> Result<(), String> {
        let (now, hz) = (stage.tick(), stage.rate().hz());
        let seat = members.electorate().find(|(player, _)| *player == caller);
        let (_, voter) = seat.ok_or("Take a seat to call a vote.")?;
        let target = proposal.command.target().and_then(|it| Some((it, members.all.get(&it)?.voter(it))));
        let mut vote = Vote::new(members.electorate(), target, members.owner());
        self.may_call_from.retain(|_, from| now < *from);
        if self.open.is_some() {
            return Err("Another vote is open.".into());
        }
        if target.is_some() && vote.count().voters < MIN_KICK_VOTERS {
            return Err(format!("A vote to kick needs at least {MIN_KICK_VOTERS} voters."));
        }
        if vote.count().voters > 1 {
            if let Some(from) = self.may_call_from.get(&voter) {
                return Err(format!("You can call another vote in {} s.", from.since(now).div_ceil(hz)));
            }
            self.may_call_from.insert(voter, now + COOL_DOWN_SECONDS * hz);
        }
        vote.cast(caller, true);
        let (caller, ends_at) = (members.nickname(stage.world(), caller), now + VOTE_SECONDS * hz);
        self.open = Some(VoteInProgress { proposal, vote, caller, ends_at });
        (self.number, self.has_changed) = (self.number.wrapping_add(1), true);
        Ok(())
    }

    pub fn cast(&mut self, player: PlayerId, ballot: Ballot) {
        if let Some(open) = self.open.as_mut().filter(|_| ballot.vote == self.number) {
            let before = open.vote.ballot_of(player);
            open.vote.cast(player, ballot.is_yes);
            self.has_changed |= open.vote.ballot_of(player) != before;
        }
    }

    pub fn remove(&mut self, leaver: PlayerId) {
        if let Some(open) = &mut self.open {
            open.vote.remove(leaver);
            self.has_changed = true;
        }
    }

    /// Closes the vote if it is decided. Gives its proposal, its count and whether it has passed.
    pub fn take_result(&mut self, now: Tick) -> Option<(Proposal, VoteCount, bool)> {
        let open = self.open.as_ref().filter(|it| self.has_changed || now >= it.ends_at)?;
        let has_passed = open.vote.result(now >= open.ends_at)?;
        self.has_changed = true;
        self.open.take().map(|it| (it.proposal, it.vote.count(), has_passed))
    }

    pub fn announce(&self, stage: &mut Stage<'_, Cinderkeep>, to: impl Iterator<Item = PlayerId>) {
        let open = self.open.as_ref().map(|it| (it, it.vote.count()));
        for player in to {
            let status = open.map(|(open, VoteCount { yes, no, voters })| OpenVote {
                number: self.number,
                caller: open.caller,
                question: open.proposal.question.clone(),
                yes,
                no,
                voters,
                ends_at: open.ends_at,
                can_vote: open.vote.has_say(player),
                ballot: open.vote.ballot_of(player),
            });
            stage.send([player], &VoteStatus(status)).expect("a question is one line");
        }
    }
}

impl<S: Services> RoomHost<S> {
    /// Ends the open vote if it is decided, and returns whether it was.
    pub(super) fn close_vote(&mut self, stage: &mut Stage<'_, Cinderkeep>) -> bool {
        let Some((proposal, count, has_passed)) = self.voting.take_result(stage.tick()) else { return false };
        let Proposal { command, question, target } = proposal;
        let (result, yes, no) = (if has_passed { "passed" } else { "failed" }, count.yes, count.no);
        if let Some(room) = &self.name {
            tracing::info!(%room, question, yes, no, voters = count.voters, "vote {result}");
        }
        tell(stage, self.members.ids(), &format!("Vote {result}, {yes} to {no}: {question}."));
        match target.filter(|_| has_passed) {
            Some(identifiers) => {
                // They may have left, and come back under another id.
                let is_them = |(player, key)| {
                    Some(player) == command.target() || (key == identifiers.key && identifiers.key.is_some())
                };
                let seats = self.members.all.iter().filter(|(id, it)| is_them((**id, it.identifiers.key)));
                for player in Vec::from_iter(seats.map(|(id, _)| *id)) {
                    self.members.kick(stage, player, "you were voted out of this match");
                }
                self.bar(identifiers, VOTE_KICK_DURATION);
            }
            None if has_passed => {
                self.has_players_changes |= matches!(command, MatchCommand::Change(..));
                self.execute(stage, &command, "a vote");
            }
            None => {}
        }
        true
    }
}
