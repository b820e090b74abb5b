//! The changes and events that update the HUD.

use super::names::name_of;
use super::style::{DANGER, DIM, Span, TEXT};
use super::{Hud, ModeUi, chat_log};
use crate::session::RoomState;
use cinderkeep_engine::{Scene, Watch};
use cinderkeep_sim::control::{CalloutShown, TeammatePositions};
use cinderkeep_sim::{
    Announcement, BecameSpectator, ChatLine, Collected, FuryAnnounced, Hit, Kill, MatchState, Mode, Outcome,
    Phase, PlayerCharacter, PlayerSession, Registries, RoundTrips,
};

/// Players who appear this soon after we join were already there, so they are not announced.
const SETTLING_SECONDS: f32 = 1.0;

pub fn watch() -> Watch<Hud> {
    let mut watch = Watch::<Hud>::new();
    Registries::attach(&mut watch, |hud| &mut hud.registries);
    watch_sessions(&mut watch);
    RoomState::attach(&mut watch, |hud| &mut hud.room);
    watch.on_rpc::<ChatLine>(|hud, line, scene| {
        if !hud.room.muted.contains(&line.player) {
            hud.chat.add(chat_log::format_message(&line, scene));
        }
    });
    watch.on_rpc::<CalloutShown>(|hud, shown, scene| {
        if !hud.room.muted.contains(&shown.player) {
            hud.markers.add(shown, scene);
        }
    });
    watch.on_rpc::<TeammatePositions>(|hud, positions, _| hud.markers.teammate_tiles = positions);
    watch.on_change(MatchState::PHASE, |hud, change| {
        if change.new == Phase::Playing {
            hud.notices.note_fight();
            hud.feed.clear();
        }
    });
    watch.on_start::<PlayerCharacter>(|hud, seen| {
        if seen.scene.local_player() == Some(seen.object.owner) {
            hud.notices.note_spawn();
        }
    });
    watch.on_event::<Hit>(|hud, hit, scene| {
        if hit.attacker == scene.local_player() && hit.attacker.is_some_and(|it| it != hit.victim) {
            hud.crosshair.note_hit();
        }
    });
    watch.on_event::<Kill>(|hud, kill, scene| {
        hud.feed.add(kill, scene);
        if scene.local_player() == Some(kill.victim) {
            hud.notices.note_death(kill, scene);
        } else if kill.killer.is_some() && kill.killer == scene.local_player() {
            hud.crosshair.note_kill();
            hud.notices.note_kill(name_of(kill.victim, scene));
        }
    });
    Mode::ALL.into_iter().for_each(|mode| (ModeUi::of(mode).attach)(&mut watch));
    watch.on_change(MatchState::IS_OVERTIME, |hud, change| {
        if change.new {
            let line = vec![Span::new("The next to score wins", TEXT)];
            hud.notices.note_objective(line, Some(Span::new("OVERTIME", DANGER)));
        }
    });
    watch.on_event::<FuryAnnounced>(|hud, fury, scene| hud.notices.note_fury(fury.taker, scene));
    watch.on_event::<Collected>(|hud, collected, scene| {
        if scene.local_player() == Some(collected.player) {
            hud.gauges.note_pickup(collected.kind);
        }
    });
    watch
}

fn watch_sessions(watch: &mut Watch<Hud>) {
    watch.on_start::<PlayerSession>(|hud, seen| {
        if seen.scene.local_player() == Some(seen.object.player) {
            hud.notices.note_team("You are on the ", seen.object.team);
        }
    });
    watch.on_change(PlayerSession::TEAM, |hud, change| {
        if change.scene.local_player() == Some(change.object.player) {
            let is_chosen = change.new == change.object.chosen_team;
            hud.notices
                .note_team(if is_chosen { "You are on the " } else { "You were moved to the " }, change.new);
        }
    });
    watch.on_change(PlayerSession::NICKNAME, |hud, change| {
        if hud.room.is_muted(change.object.player) || PlayerSession::is_crowd(change.scene.world()) {
            return;
        }
        let previous = Span::Name(change.previous.to_string(), change.object.player, TEXT);
        hud.chat.add(vec![previous, Span::new(" is now ", DIM), Span::player(change.object)]);
    });
    watch.on_event::<BecameSpectator>(|hud, &BecameSpectator { player, nickname }, scene| {
        hud.new_spectators.insert(player);
        if !PlayerSession::is_crowd(scene.world()) {
            hud.chat.add(chat_log::player_notice(player, nickname, " is watching"));
        }
    });
    watch.on_rpc::<RoundTrips>(|hud, RoundTrips(pings), _| hud.pings_ms = pings.into_iter().collect());
}

impl Hud {
    /// Not in a crowd, where they would push everything else out of the chat.
    pub(super) fn note_joins_and_leaves(&mut self, scene: &Scene) {
        for announcement in self.registries.all.announcements() {
            let (player, nickname, news) = match announcement {
                Announcement::SessionArrived { player, nickname } if self.seconds > SETTLING_SECONDS => {
                    (player, nickname, " joined")
                }
                Announcement::SessionRemoved { player, nickname } if !self.new_spectators.remove(&player) => {
                    (player, nickname, " left")
                }
                _ => continue,
            };
            if !PlayerSession::is_crowd(scene.world()) {
                self.chat.add(chat_log::player_notice(player, nickname, news));
            }
        }
    }

    pub(super) fn note_winner(&mut self, scene: &Scene) {
        if let Some(Outcome::Player(winner)) =
            MatchState::of(scene.world()).and_then(|match_state| match_state.outcome)
        {
            self.winner.get_or_insert_with(|| name_of(winner, scene));
        }
    }
}
