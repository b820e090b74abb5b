//! Follows a match from its start through its result to the next one.

use super::RoomHost;
use super::poll::NextMapPoll;
use super::rotation::NextMap;
use super::statistics::Statistics;
use crate::{MatchRecord, PlayerRecord, Services};
use cinderkeep_engine::host::HostContext;
use cinderkeep_engine::{PlayerId, Ref, Stage, Tick, World};
use cinderkeep_sim::control::{MatchReport, PollCounts, PollPick, VoteKind};
use cinderkeep_sim::{Cinderkeep, Map, MatchState, Outcome, Phase, PlayerSession, Team};
use std::cmp::Reverse;

#[derive(Default)]
pub(super) struct MatchProgress {
    /// As of the last tick. Each match has its own object.
    match_state: Option<(Ref<MatchState>, Phase)>,
    began_at: Tick,
    statistics: Statistics,
    is_result_sent: bool,
    poll: Option<NextMapPoll>,
    announced_counts: Option<PollCounts>,
    /// The map that clients and bots are getting ready for.
    prepared: Option<Map>,
}

impl MatchProgress {
    pub fn pick(&mut self, player: PlayerId, pick: PollPick) {
        self.poll.iter_mut().for_each(|poll| poll.pick(player, pick));
    }

    fn is_at_result(&self) -> bool {
        self.match_state.is_some_and(|(_, phase)| phase == Phase::Result)
    }
}

impl<S: Services> RoomHost<S> {
    /// After each tick.
    pub(super) fn note_phase(&mut self, context: &HostContext<'_, Cinderkeep>) {
        let Some((id, match_state)) = context.world().iter::<MatchState>().next() else { return };
        let before = self.progress.match_state.replace((id, match_state.phase));
        let is_new_match = before.is_none_or(|(old, _)| old != id);
        let is_new_phase = before != self.progress.match_state;
        if is_new_match {
            self.rotation.bots.note_new_match(context.game());
            self.has_new_options = true;
        }
        if is_new_match || (is_new_phase && match_state.phase != Phase::Result) {
            self.progress = MatchProgress {
                match_state: self.progress.match_state,
                began_at: context.tick(),
                ..Default::default()
            };
        }
        self.progress.statistics.after_tick(context);
    }

    /// Before each tick.
    pub(super) fn advance_match(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let is_first_tick = !std::mem::replace(&mut self.has_ticked, true);
        let Some(&match_state) = MatchState::of(stage.world()) else { return };
        match (match_state.phase, match_state.outcome) {
            (Phase::Result, _) if match_state.is_over(stage.tick()) => {
                let map = self.next_map();
                self.has_players_changes |= matches!(map, NextMap::Chosen(_));
                self.rotation.start(stage, map);
            }
            (Phase::Result, Some(outcome)) if !self.progress.is_result_sent => {
                self.finish_match(stage, outcome)
            }
            (Phase::Result, _) => {}
            (Phase::Playing, _) if !is_first_tick => {}
            // A room may be created long before its first tick, or stay in warm-up for ever.
            _ => self.rotation.take_up_new_version(stage),
        }
    }

    fn next_map(&self) -> NextMap {
        self.progress.poll.as_ref().map_or(NextMap::InRotation, |it| it.winner(&self.members))
    }

    fn finish_match(&mut self, stage: &mut Stage<'_, Cinderkeep>, outcome: Outcome) {
        self.progress.is_result_sent = true;
        self.tally.add_match(stage.world(), &self.members, outcome);
        if self.prepared.settings.votes.contains(&VoteKind::Rematch) {
            self.progress.poll = NextMapPoll::new(&self.rotation, stage.game());
        }
        self.send_result(stage, &Vec::from_iter(self.members.ids()));
        self.update_result(stage);
        if let Some(room) = &self.name {
            let record = self.record(room, stage, outcome);
            let MatchRecord { map, mode, winner, players, .. } = &record;
            tracing::info!(%room, map, mode, winner, players = players.len(), "result");
            self.prepared.services.records().into_iter().for_each(|it| it.add_match(record.clone()));
        }
    }

    /// Does nothing unless the result is showing.
    pub(super) fn send_result(&self, stage: &mut Stage<'_, Cinderkeep>, to: &[PlayerId]) {
        let MatchProgress { statistics, poll, is_result_sent: true, .. } = &self.progress else { return };
        let awards = statistics.awards(stage.world());
        for &player in to {
            let stats = stage.world().owned_by::<PlayerSession>(player).map(|_| statistics.of(player));
            let report = MatchReport { stats, awards: awards.clone(), tally: self.tally.lines_for(player) };
            stage.send([player], &report).expect("it is a few lines");
        }
        if let Some(poll) = poll {
            stage.send(to.iter().copied(), &poll.poll).expect("its sketches fit");
            stage.send(to.iter().copied(), &poll.count(&self.members)).expect("it is small");
        }
    }

    /// Announces the poll's counts, and gets ready for the map that leads it.
    pub(super) fn update_result(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        if !self.progress.is_at_result() {
            return;
        }
        let counts = self.progress.poll.as_ref().map(|it| it.count(&self.members));
        if let Some(counts) = counts.filter(|it| self.progress.announced_counts.replace(*it) != Some(*it)) {
            stage.send(self.members.ids(), &counts).expect("it is small");
        }
        let (next, _) = self.rotation.plan(stage.game(), self.next_map());
        if self.progress.prepared.replace(next.map().clone()).as_ref() != Some(next.map()) {
            stage.preload(&next).expect("a map's package is within the limit on attachments");
            self.rotation.bots.prepare(&next);
        }
    }

    fn record(&self, room: &str, stage: &Stage<'_, Cinderkeep>, outcome: Outcome) -> MatchRecord {
        let (game, world, hz) = (stage.game(), stage.world(), stage.rate().hz());
        let mut players = Vec::from_iter(world.iter::<PlayerSession>().map(|(_, it)| PlayerRecord {
            name: it.nickname.to_string(),
            score: it.score,
            kills: it.kills,
            deaths: it.deaths,
            team: (it.team != Team::None).then(|| it.team.to_string()),
            bot: it.is_bot,
            key: self.members.all.get(&it.player).and_then(|it| it.identifiers.key),
        }));
        players.sort_by_key(|it| Reverse(it.score));
        MatchRecord {
            room: room.into(),
            map: game.map().name().into(),
            mode: game.rules().mode.to_string(),
            duration_s: (stage.tick().since(self.progress.began_at) + hz / 2) / hz,
            winner: winner(world, outcome),
            players,
        }
    }
}

fn winner(world: &World, outcome: Outcome) -> Option<String> {
    match outcome {
        Outcome::Draw => None,
        Outcome::Player(player) => {
            world.owned_by::<PlayerSession>(player).map(|(_, it)| it.nickname.to_string())
        }
        Outcome::Team(team) => Some(team.to_string()),
    }
}
