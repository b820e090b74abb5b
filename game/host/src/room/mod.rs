//! Everything around one room's rules: logins, match commands, votes, results and the next map.

mod admission;
mod announcements;
mod bots;
mod callouts;
mod chat_limit;
mod commands;
mod map_reload;
mod members;
mod operator;
mod poll;
mod results;
mod rotation;
mod round_trips;
mod statistics;
mod tally;
mod teammate_positions;
mod vote;
mod voting;

pub use members::Member;

use crate::prepared::{PreparedMatch, SharedMatch};
use crate::{Identifiers, Services};
use bots::Bots;
use chat_limit::ChatLimit;
use cinderkeep_engine::host::{Call, Host, HostContext, Login};
use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::control::{Callout, ChangeTiming, MatchCommand, MatchOptions, PeopleInfo, Role};
use cinderkeep_sim::{ChatLine, ChatRelay, Cinderkeep, Say, tuning::crowd};
use members::Members;
use results::MatchProgress;
use rotation::MapRotation;
use round_trips::RoundTripBroadcaster;
use std::collections::VecDeque;
use std::{sync::Arc, time::Duration};
use tally::Tally;
use voting::Voting;

/// For each client. A crowd can send more than the one a tick that is carried out.
const MAX_WAITING_REQUESTS: usize = 2;

/// The engine's [`Host`] for a match of Cinderkeep.
pub struct RoomHost<S> {
    /// `None` outside a server, where nothing is logged.
    name: Option<String>,
    shared: SharedMatch<S>,
    /// What `shared` held when it was last read.
    prepared: Arc<PreparedMatch<S>>,
    /// The operator's options, which return when the room is empty.
    base: MatchOptions,
    /// Whether players have changed the options since then.
    has_players_changes: bool,
    members: Members,
    /// Those who may not join this room, each until a time of [`Services::now`].
    barred: Vec<(Identifiers, Duration)>,
    rotation: MapRotation,
    voting: Voting,
    progress: MatchProgress,
    tally: Tally,
    round_trips: RoundTripBroadcaster,
    chat_limit: ChatLimit,
    /// Clients' commands, which wait for a [`Stage`].
    requests: VecDeque<(PlayerId, MatchCommand)>,
    /// Set until everyone has been told the room's options again.
    has_new_options: bool,
    announced_people: PeopleInfo,
    has_ticked: bool,
}

impl<S: Services> RoomHost<S> {
    /// Also gives the first match.
    pub(crate) fn new(shared: &SharedMatch<S>, seed: u64, name: Option<&str>) -> (Self, Cinderkeep) {
        let prepared = shared.get();
        let (settings, playlist) = (&prepared.settings, prepared.playlist.clone());
        let next = playlist.next(settings.rules.mode).map();
        let game = playlist.first.latest().with_rules(settings.rules).with_next_map(next.name());
        let game = game.with_seats(settings.server.max_players);
        let game = if settings.reported_hits { game.with_reported_hits() } else { game };
        let bots = Bots::new(settings.bots, settings.skill, seed, S::build_nav_graph);
        let host = Self {
            name: name.map(String::from),
            shared: shared.clone(),
            base: prepared.options(),
            prepared,
            has_players_changes: false,
            members: Members::default(),
            barred: Vec::new(),
            rotation: MapRotation::new(playlist, bots),
            voting: Voting::default(),
            progress: MatchProgress::default(),
            tally: Tally::default(),
            round_trips: RoundTripBroadcaster::new(),
            chat_limit: ChatLimit::default(),
            requests: VecDeque::new(),
            has_new_options: false,
            announced_people: PeopleInfo::default(),
            has_ticked: false,
        };
        (host, game)
    }

    fn now(&self) -> Duration {
        self.prepared.services.now()
    }

    /// Only a crowd's chat is limited, and not that of those who run the room.
    fn may_speak(&mut self, player: PlayerId) -> bool {
        let (now, is_crowd) = (self.now(), self.members.all.len() > crowd::PLAYERS);
        let limited = self.members.all.get_mut(&player).filter(|it| is_crowd && it.role == Role::Player);
        limited.is_none_or(|it| self.chat_limit.admit(&mut it.spoke_at, now))
    }

    fn remove_leavers(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let leavers = self.members.take_leavers(stage);
        let has_emptied = !leavers.is_empty() && self.members.all.is_empty();
        for (player, identifiers) in leavers {
            self.voting.remove(player);
            self.prepared.moderation.note_leaver(identifiers, self.now());
        }
        if has_emptied {
            (self.tally, self.voting) = Default::default();
            self.undo_players_changes(stage);
        }
    }

    /// So that the next visitor finds the room as its operator set it up. A map of the operator's rotation stays.
    fn undo_players_changes(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        if !std::mem::take(&mut self.has_players_changes) {
            return;
        }
        let (current, mut wanted) = (self.rotation.options(stage.game()), self.base.clone());
        self.rotation.playlist = self.prepared.playlist.clone();
        // A reload's map may be waiting for the next match.
        if self.rotation.upcoming_map() != Some(&wanted.map)
            && let Some(map) = self.prepared.playlist.in_rotation(stage.game().map())
        {
            self.rotation.playlist.go_on_from(map);
            wanted.map.clone_from(&current.map);
        }
        self.rotation.forget_upcoming();
        self.rotation.change(stage, &current.changes_to(&wanted), ChangeTiming::Now);
    }
}

impl<S: Services> Host<Cinderkeep> for RoomHost<S> {
    type Account = Member;

    fn log_in(&mut self, login: Login<Member>) {
        self.answer_login(login);
    }

    fn admitted(&mut self, player: PlayerId, member: &mut Member) {
        self.members.all.insert(player, std::mem::take(member));
    }

    fn receive_call(&mut self, context: &mut HostContext<'_, Cinderkeep>, call: Call<'_>, _: &mut Member) {
        let player = call.sender;
        let is_muted = self.members.all.get(&player).is_some_and(|it| it.mute.is_some());
        if let Some(command) = call.get::<MatchCommand>() {
            if self.requests.iter().filter(|(sender, _)| *sender == player).count() < MAX_WAITING_REQUESTS {
                self.requests.push_back((player, command));
            }
        } else if let Some(ballot) = call.get() {
            self.voting.cast(player, ballot);
        } else if let Some(pick) = call.get() {
            self.progress.pick(player, pick);
        } else if is_muted {
            if call.get::<Say>().is_some() {
                context.send([player], &ChatLine::notice("You are muted.")).expect("it is one line");
            }
        } else if let Some(callout) = call.get::<Callout>() {
            callouts::relay(context, player, callout, self.members.ids());
        } else if call.get::<Say>().is_some() && !self.may_speak(player) {
            context
                .send([player], &ChatLine::notice("The chat is busy. Try again in a moment."))
                .expect("it is one line");
        } else if let Some(line) = ChatRelay::relay(context, &call)
            && let Some(room) = self.name.as_ref().filter(|_| !line.team_only)
        {
            tracing::info!(%room, %player, name = &*line.nickname, text = line.text, "chat");
        }
    }

    fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let arrivals = self.members.update(stage);
        self.members.end_expired_mutes(&self.prepared.moderation, self.prepared.services.now());
        self.rotation.bots.before_tick(stage);
        self.advance_match(stage);
        self.take_up_new_settings(stage);
        self.remove_leavers(stage);
        // One command a tick, since each goes by the match that the one before has loaded.
        if !self.close_vote(stage)
            && let Some((player, command)) = self.requests.pop_front()
            && let Err(refusal) = self.handle_request(stage, player, command)
        {
            announcements::tell(stage, [player], &refusal);
        }
        self.announce(stage, &arrivals);
        self.round_trips.before_tick(stage);
        teammate_positions::send_teammate_positions(stage);
    }

    fn after_tick(&mut self, context: &mut HostContext<'_, Cinderkeep>) {
        self.note_phase(context);
    }
}
