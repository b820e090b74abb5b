//! What the server has said of its room, and the player's own choices about it. It outlasts each match.

use cinderkeep_engine::{PlayerId, Scene, Watch};
use cinderkeep_sim::MatchState;
use cinderkeep_sim::control::{
    MatchReport, OpenVote, PeopleInfo, Poll, PollChoice, PollCounts, Role, RoomInfo, VoteStatus,
};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct RoomState {
    /// `None` until the server has sent it, and in its replays.
    pub info: Option<RoomInfo>,
    pub people: PeopleInfo,
    pub vote: Option<OpenVote>,
    pub result: Option<MatchResult>,
    /// Those whose chat, emotes and pings this player does not want.
    pub muted: BTreeSet<PlayerId>,
    was_decided: bool,
}

#[derive(Default)]
pub struct MatchResult {
    pub report: MatchReport,
    /// Empty if there is no poll.
    pub choices: Vec<PollChoice>,
    pub counts: PollCounts,
    /// The player's own.
    pub pick: Option<u8>,
}

impl RoomState {
    /// Whether for this player or for everyone.
    pub fn is_muted(&self, player: PlayerId) -> bool {
        self.muted.contains(&player) || self.people.muted.contains(&player)
    }

    pub fn attach<V: 'static>(watch: &mut Watch<V>, room: fn(&mut V) -> &mut Self) {
        watch.on_rpc::<RoomInfo>(move |view, info, _| {
            // On a restarted server, ids are other people's.
            if room(view).info.as_ref().is_some_and(|old| old.you != info.you) {
                room(view).muted.clear();
            }
            room(view).info = Some(info);
        });
        watch.on_rpc::<PeopleInfo>(move |view, people, _| room(view).people = people);
        watch.on_rpc::<VoteStatus>(move |view, VoteStatus(vote), _| room(view).vote = vote);
        watch.on_rpc::<MatchReport>(move |view, report, _| {
            room(view).result = Some(MatchResult { report, ..MatchResult::default() });
        });
        watch.on_rpc::<Poll>(move |view, Poll(mut choices), _| {
            choices.truncate(Poll::MAX_CHOICES);
            room(view).result.get_or_insert_default().choices = choices;
        });
        watch.on_rpc::<PollCounts>(move |view, counts, _| {
            room(view).result.get_or_insert_default().counts = counts
        });
    }

    /// Call once for every scene. A result arrives before the scene that shows it, so it is forgotten only after that.
    pub fn update(&mut self, scene: &Scene) {
        let Some(match_state) = MatchState::of(scene.world()) else { return };
        if std::mem::replace(&mut self.was_decided, match_state.outcome.is_some()) && !self.was_decided {
            self.result = None;
        }
    }

    pub fn role(&self) -> Role {
        self.info.as_ref().map_or(Role::Player, |it| it.role)
    }

    pub fn role_of(&self, player: PlayerId) -> Role {
        self.people.roles.iter().find(|(id, _)| *id == player).map_or(Role::Player, |(_, role)| *role)
    }
}

impl MatchResult {
    /// The map that the poll would choose now.
    pub fn leading_map(&self) -> Option<&str> {
        self.choices.get(usize::from(self.counts.leader)).map(|it| &*it.map)
    }
}
