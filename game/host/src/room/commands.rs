//! Checks and carries out match commands, whether from the owner, a moderator, a vote or the operator.

use super::RoomHost;
use super::announcements::tell;
use super::rotation::NextMap;
use super::voting::Proposal;
use crate::moderation::Mute;
use crate::{Services, check_setting};
use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::control::{ChangeTiming, MatchCommand, Role, Setting};
use cinderkeep_sim::{Cinderkeep, Map};
use std::time::Duration;

const BAN_DURATION: Duration = Duration::from_hours(24);
const MUTE_DURATION: Duration = Duration::from_hours(1);
/// Bots cost the operator CPU, so a vote can ask for no more than this or the operator's own number.
const MAX_VOTED_BOTS: u32 = 12;

impl<S: Services> RoomHost<S> {
    /// Carries out a client's command, or calls a vote on it. An error is for that client.
    pub(super) fn handle_request(
        &mut self,
        stage: &mut Stage<'_, Cinderkeep>,
        player: PlayerId,
        command: MatchCommand,
    ) -> Result<(), String> {
        let Some(member) = self.members.all.get(&player) else { return Ok(()) };
        let (role, is_muted) = (member.role, member.mute.is_some());
        let name = self.members.nickname(stage.world(), player);
        if command.target() == Some(player) {
            return Err("You cannot do that to yourself.".into());
        }
        self.check(stage.game(), &command, Some(role))?;
        let question = self.describe(stage, &command);
        if role != Role::Player {
            self.log("command", &name, &question);
            self.has_players_changes |= matches!(command, MatchCommand::Change(..));
            tell(stage, self.members.ids(), &format!("{name} decided: {question}."));
            self.execute(stage, &command, &name);
            return Ok(());
        }
        let kinds = command.vote_kinds().ok_or("Only the host and moderators can do that.")?;
        if let Some(kind) = kinds.iter().find(|it| !self.prepared.settings.votes.contains(it)) {
            return Err(format!("This server has no {kind} votes."));
        }
        if is_muted {
            return Err("You are muted, and cannot call a vote.".into());
        }
        let target = command.target().and_then(|it| self.members.identifiers_as_voter(stage.world(), it));
        self.voting.call(
            stage,
            &self.members,
            player,
            Proposal { command, question: question.clone(), target },
        )?;
        self.log("vote called", &name, &question);
        Ok(())
    }

    /// Whether someone in `role` may ask for `command`. The operator has no role.
    pub(super) fn check(
        &self,
        game: &Cinderkeep,
        command: &MatchCommand,
        role: Option<Role>,
    ) -> Result<(), String> {
        if let MatchCommand::Change(settings, _) = command {
            return self.check_settings(game, settings, role);
        }
        let Some(target) = command.target() else { return Ok(()) };
        let target = self.members.all.get(&target).ok_or("That player is not here.")?;
        let is_muted_by_operator = target.mute.is_some_and(|it| self.prepared.moderation.is_by_operator(it));
        match role {
            Some(role) if target.role != Role::Player && target.role >= role => {
                Err("That cannot be done to the host or a moderator.".into())
            }
            Some(_)
                if is_muted_by_operator
                    && matches!(command, MatchCommand::Mute(_) | MatchCommand::Unmute(_)) =>
            {
                Err("The operator has muted that player.".into())
            }
            _ => Ok(()),
        }
    }

    fn check_settings(
        &self,
        game: &Cinderkeep,
        settings: &[Setting],
        role: Option<Role>,
    ) -> Result<(), String> {
        let is_repeated =
            |(at, it): (usize, &Setting)| settings[..at].iter().any(|other| it.is_of_same_option(other));
        if settings.is_empty() || settings.iter().enumerate().any(is_repeated) {
            return Err("That changes nothing, or one thing twice.".into());
        }
        let is_by_vote = role == Some(Role::Player);
        let mode = self.rotation.options(game).with(self.rotation.upcoming()).with(settings).rules.mode;
        let choices = self.rotation.playlist.choices(is_by_vote).map(|it| it.map());
        let maps = Vec::from_iter([game.map().clone()].into_iter().chain(choices));
        for setting in settings {
            check_setting(setting)?;
            match setting {
                Setting::Map(name) => match maps.iter().find(|it| it.name() == name) {
                    None => return Err(format!("There is no map {} here.", Map::clean_name(name))),
                    Some(map) if !mode.is_playable_on(map) => {
                        return Err(format!("The mode {mode} cannot be played on {name}."));
                    }
                    Some(_) => {}
                },
                Setting::Mode(_) if !maps.iter().any(|it| mode.is_playable_on(it)) => {
                    return Err(format!("No map here suits the mode {mode}."));
                }
                Setting::Bots(bots) if *bots > self.max_bots(role) => {
                    return Err(format!("There can be at most {} bots.", self.max_bots(role)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn max_bots(&self, role: Option<Role>) -> u32 {
        let seats = self.prepared.settings.server.max_players;
        if role == Some(Role::Player) { seats.min(MAX_VOTED_BOTS.max(self.base.bots)) } else { seats }
    }

    /// A command in words, to follow a colon.
    pub(super) fn describe(&self, stage: &Stage<'_, Cinderkeep>, command: &MatchCommand) -> String {
        let name = |player| self.members.nickname(stage.world(), player);
        match *command {
            MatchCommand::Change(ref settings, ChangeTiming::Now) => Setting::list(settings),
            MatchCommand::Change(ref settings, ChangeTiming::NextMatch) => {
                Setting::list(settings) + ", from the next match"
            }
            MatchCommand::Next => "on to the next map".into(),
            MatchCommand::Restart => "restart the match".into(),
            MatchCommand::Kick(player) => format!("kick {}", name(player)),
            MatchCommand::Ban(player) => format!("ban {} for a day", name(player)),
            MatchCommand::Mute(player) => format!("mute {}", name(player)),
            MatchCommand::Unmute(player) => format!("unmute {}", name(player)),
        }
    }

    /// `command` has been checked. `by` names who gave it.
    pub(super) fn execute(&mut self, stage: &mut Stage<'_, Cinderkeep>, command: &MatchCommand, by: &str) {
        match *command {
            MatchCommand::Change(ref settings, when) => {
                self.rotation.change(stage, settings, when);
                self.has_new_options = true;
            }
            MatchCommand::Next => self.rotation.start_now(stage, NextMap::InRotation),
            MatchCommand::Restart => self.rotation.start_now(stage, NextMap::Same),
            MatchCommand::Kick(player) => {
                self.members.kick(stage, player, &format!("you were kicked by {by}"))
            }
            MatchCommand::Ban(player) => {
                let Some(identifiers) = self.members.identifiers(stage.world(), player) else { return };
                match self.prepared.services.records() {
                    Some(records) => {
                        records.add_ban(identifiers, BAN_DURATION, format!("by the moderator {by}"))
                    }
                    None => self.bar(identifiers, BAN_DURATION),
                }
                self.members.kick(stage, player, &format!("you were banned for a day by {by}"));
            }
            MatchCommand::Mute(player) => self.set_mute(stage, player, Some(MUTE_DURATION), false),
            MatchCommand::Unmute(player) => self.set_mute(stage, player, None, false),
        }
    }

    /// Replaces any mute that `player` has.
    pub(super) fn set_mute(
        &mut self,
        stage: &Stage<'_, Cinderkeep>,
        player: PlayerId,
        duration: Option<Duration>,
        is_by_operator: bool,
    ) {
        let (identifiers, now, moderation) =
            (self.members.identifiers_as_voter(stage.world(), player), self.now(), &self.prepared.moderation);
        let Some((member, identifiers)) = self.members.all.get_mut(&player).zip(identifiers) else { return };
        member.mute.into_iter().for_each(|old| moderation.unmute(old, &identifiers));
        let until = duration.map(|it| now.saturating_add(it));
        member.mute =
            until.map(|until| moderation.mute(Mute { of: identifiers, until, is_by_operator }, now));
        self.members.has_changed = true;
    }

    fn log(&self, message: &str, by: &str, question: &str) {
        if let Some(room) = &self.name {
            tracing::info!(%room, by, question, "{message}");
        }
    }
}
