//! What an operator does in a room, between two ticks.

use super::RoomHost;
use super::announcements::tell;
use crate::{PlayerKey, Services};
use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::control::{ChangeTiming, MatchCommand, Setting};
use cinderkeep_sim::{Cinderkeep, MatchState, Phase};
use std::collections::BTreeMap;
use std::{sync::Arc, time::Duration};

impl<S: Services> RoomHost<S> {
    /// Carries out `command`, and gives it in words. Unlike a player's change, it outlasts an empty room.
    pub fn command(
        &mut self,
        stage: &mut Stage<'_, Cinderkeep>,
        command: &MatchCommand,
    ) -> Result<String, String> {
        self.check(stage.game(), command, None)?;
        let description = self.describe(stage, command);
        if let MatchCommand::Change(settings, _) = command {
            settings.iter().for_each(|it| self.base.apply(it));
        }
        tell(stage, self.members.ids(), &format!("The operator decided: {description}."));
        self.execute(stage, command, "the operator");
        Ok(description)
    }

    /// Mutes `player` for `duration`, or with `None` unmutes them. Returns whether they were muted before.
    pub fn mute(
        &mut self,
        stage: &mut Stage<'_, Cinderkeep>,
        player: PlayerId,
        duration: Option<Duration>,
    ) -> bool {
        let was_muted = self.members.all.get(&player).is_some_and(|it| it.mute.is_some());
        self.set_mute(stage, player, duration, true);
        if duration.is_some() != was_muted {
            tell(
                stage,
                [player],
                if was_muted { "You are no longer muted." } else { "You have been muted." },
            );
        }
        was_muted
    }

    /// Each person's key, and whether they are muted.
    pub fn people(&self) -> BTreeMap<PlayerId, (Option<PlayerKey>, bool)> {
        self.members
            .all
            .iter()
            .map(|(player, it)| (*player, (it.identifiers.key, it.mute.is_some())))
            .collect()
    }

    /// What changes with the next match.
    pub fn upcoming(&self) -> &[Setting] {
        self.rotation.upcoming()
    }

    /// What the latest settings want of newcomers.
    pub fn password(&self) -> Option<String> {
        self.shared.get().settings.server.password.clone()
    }

    /// Applies what a reload has changed. A match that people are playing goes on, and the next has the new options.
    pub fn take_up_new_settings(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let new = self.shared.get();
        if Arc::ptr_eq(&new, &self.prepared) {
            return;
        }
        let old = std::mem::replace(&mut self.prepared, new);
        let changes = old.options().changes_to(&self.prepared.options());
        changes.iter().for_each(|it| self.base.apply(it));
        self.rotation.playlist = self.prepared.playlist.clone();
        let current = self.prepared.playlist.choices(false).find(|it| it.is_version(stage.game().map()));
        current.into_iter().for_each(|map| self.rotation.playlist.go_on_from(map));
        self.update_roles();
        self.has_new_options = true;

        let is_in_play = MatchState::of(stage.world()).is_some_and(|it| it.phase != Phase::WarmUp);
        let must_wait = is_in_play && !self.members.all.is_empty();
        let (waiting, now): (Vec<_>, _) =
            changes.into_iter().partition(|it| must_wait && it.needs_new_match());
        self.rotation.change(stage, &waiting, ChangeTiming::NextMatch);
        self.rotation.change(stage, &now, ChangeTiming::Now);
    }
}
