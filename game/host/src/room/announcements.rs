//! Tells clients what has changed in their room, and tells newcomers everything.

use super::RoomHost;
use crate::Services;
use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::control::{MapChoice, Role, RoomInfo};
use cinderkeep_sim::{ChatLine, Cinderkeep, Mode};
use std::collections::BTreeMap;
use std::mem::take;

/// As many as fit one RPC.
const MAX_MAP_CHOICES: usize = 100;
/// Ballots and changes of people are gathered for this long, so that a crowd's cost does not grow with its square.
const UPDATES_PER_SECOND: u32 = 5;

/// Puts a line from the server in the chat of `players`.
pub(super) fn tell(
    stage: &mut Stage<'_, Cinderkeep>,
    players: impl IntoIterator<Item = PlayerId>,
    text: &str,
) {
    stage.send(players, &ChatLine::notice(text)).expect("it is one line");
}

impl<S: Services> RoomHost<S> {
    /// `arrivals` are on a new connection.
    pub(super) fn announce(&mut self, stage: &mut Stage<'_, Cinderkeep>, arrivals: &[PlayerId]) {
        if !arrivals.is_empty() {
            self.greet(stage, arrivals);
        }
        if !stage.tick().0.is_multiple_of(stage.rate().hz() / UPDATES_PER_SECOND) {
            return;
        }
        if take(&mut self.has_new_options) {
            self.send_room_info(stage, self.members.ids());
        }
        if take(&mut self.voting.has_changed) {
            self.voting.announce(stage, self.members.ids());
        }
        if take(&mut self.members.has_changed) {
            let people = self.members.info(stage.world());
            if people != self.announced_people {
                stage.send(self.members.ids(), &people).expect("a room's spectators fit");
                self.announced_people = people;
            }
        }
        self.update_result(stage);
    }

    fn greet(&mut self, stage: &mut Stage<'_, Cinderkeep>, arrivals: &[PlayerId]) {
        let ids = || arrivals.iter().copied();
        self.send_room_info(stage, ids());
        self.voting.announce(stage, ids());
        stage.send(ids(), &self.announced_people).expect("a room's spectators fit");
        self.send_result(stage, arrivals);
        for player in ids() {
            let Some(member) = self.members.all.get_mut(&player) else { continue };
            if let (false, Some(motd)) =
                (std::mem::replace(&mut member.is_greeted, true), &self.prepared.settings.motd)
            {
                tell(stage, [player], motd);
            }
        }
    }

    fn send_room_info(&self, stage: &mut Stage<'_, Cinderkeep>, to: impl Iterator<Item = PlayerId>) {
        let maps = [false, true].map(|is_by_vote| self.map_choices(stage.game(), is_by_vote));
        for (player, member) in to.filter_map(|it| self.members.all.get_key_value(&it)) {
            let info = RoomInfo {
                you: *player,
                role: member.role,
                key: member.identifiers.key.map(String::from),
                options: self.rotation.options(stage.game()),
                upcoming: self.rotation.upcoming().to_vec(),
                maps: maps[usize::from(member.role == Role::Player)].clone(),
                max_bots: self.max_bots(Some(member.role)),
                votes: self.prepared.settings.votes.clone(),
            };
            stage.send([*player], &info).expect("that many maps fit");
        }
    }

    /// In the order of their names.
    fn map_choices(&self, game: &Cinderkeep, is_by_vote: bool) -> Vec<MapChoice> {
        let mut choices = BTreeMap::new();
        for map in [game.map().clone()]
            .into_iter()
            .chain(self.rotation.playlist.choices(is_by_vote).map(|it| it.map()))
        {
            let modes = Mode::ALL.into_iter().filter(|mode| mode.is_playable_on(&map)).collect();
            let choice = MapChoice { name: map.name().into(), modes };
            if choices.len() < MAX_MAP_CHOICES {
                choices.entry(choice.name.clone()).or_insert(choice);
            }
        }
        choices.into_values().collect()
    }
}
