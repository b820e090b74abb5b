//! Turns the player's keys into ballots, picks, emotes and the end of a life.

use crate::app::{frame_context::FrameContext, screen::Screen};
use crate::common::players::own_session;
use crate::input::Intent;
use crate::ui::hud::EmoteWheel;
use cinderkeep_engine::{Button, Client, RpcError, Vec2};
use cinderkeep_sim::control::{Ballot, Callout, PollPick};
use cinderkeep_sim::{Cinderkeep, GiveUp, MatchState, Team};
use std::time::Duration;

/// Keys and clicks at the start of the result were meant for the fight.
const POLL_DELAY: Duration = Duration::from_secs(1);
/// How far the mouse must move to choose from the wheel, as a share of the window's height.
const WHEEL_DEAD_ZONE: f32 = 0.04;

struct OpenWheel {
    wheel: EmoteWheel,
    /// The intent when it opened. The character keeps that aim.
    opened_with: Intent,
    /// The place that the player was aiming at, for a ping.
    target: Vec2,
}

#[derive(Default)]
pub struct RoomInput {
    wheel: Option<OpenWheel>,
    result_age: Duration,
    last_run: f32,
}

impl RoomInput {
    /// Call once a frame, before the character gets `frame`'s intent.
    pub fn update(
        &mut self,
        (client, screen): (&mut Client<Cinderkeep>, &mut Screen),
        frame: &mut FrameContext,
    ) {
        let vote = screen.hud.room.vote.as_ref().filter(|it| it.can_vote);
        let ballot = vote.zip(frame.intent.ballot).map(|(vote, is_yes)| Ballot { vote: vote.number, is_yes });
        let sent = [
            ("Cannot vote", ballot.map(|it| client.call(&it))),
            ("Cannot vote", self.pick_next_map(client, screen, frame)),
            (
                "Cannot give up",
                (frame.intent.give_up && !client.is_spectating()).then(|| client.call(&GiveUp)),
            ),
            ("Cannot call out", self.turn_wheel(client, screen, frame).map(|it| client.call(&it))),
        ];
        for (what, result) in sent {
            result.and_then(Result::err).into_iter().for_each(|error| screen.hud.note_failure(what, error));
        }
    }

    /// By a click, a weapon's key, or a step to the left or right.
    fn pick_next_map(
        &mut self,
        client: &mut Client<Cinderkeep>,
        screen: &mut Screen,
        frame: &FrameContext,
    ) -> Option<Result<(), RpcError>> {
        let (Intent { run, select, .. }, clicked) = (frame.intent, screen.hud.take_clicked_choice());
        let is_decided = client.scene().is_some_and(|it| MatchState::is_decided(it.world()));
        self.result_age = if is_decided { self.result_age + frame.elapsed } else { Duration::ZERO };
        let has_turned = std::mem::replace(&mut self.last_run, run.value()) != run.value();
        let key = select.iter().position(|it| it.pressed).map(|it| it as u8);
        let result = screen
            .hud
            .room
            .result
            .as_mut()
            .filter(|_| self.result_age > POLL_DELAY && !client.is_spectating())?;
        // On a gamepad the weapons are on the D-pad, clockwise from the top.
        let (key, step) = match key {
            Some(1) if frame.hints.uses_pad => (None, 1),
            Some(3) if frame.hints.uses_pad => (None, -1),
            _ => (key.filter(|_| !frame.hints.uses_pad), if has_turned { run.value() as i8 } else { 0 }),
        };
        let last = result.choices.len().checked_sub(1)? as u8;
        let stepped = (step != 0)
            .then(|| result.pick.unwrap_or(result.counts.leader).saturating_add_signed(step).min(last));
        let pick = clicked.or(key).or(stepped).filter(|it| *it <= last && result.pick != Some(*it))?;
        Some(client.call(&PollPick(pick)).map(|()| result.pick = Some(pick)))
    }

    /// Gives the choice when the wheel's key is let go.
    fn turn_wheel(
        &mut self,
        client: &Client<Cinderkeep>,
        screen: &Screen,
        frame: &mut FrameContext,
    ) -> Option<Callout> {
        let (intent, team) = (frame.intent, client.scene().and_then(own_session).map(|it| it.team));
        let Some(team) = team.filter(|_| intent.show_emote_wheel && self.result_age.is_zero()) else {
            let OpenWheel { wheel, target, .. } = self.wheel.take()?;
            return wheel.selected.map(|kind| Callout { kind, position: target });
        };
        let OpenWheel { wheel, opened_with, .. } = self.wheel.get_or_insert_with(|| {
            let aimed_at = screen.projection().zip(screen.cursor).map(|(it, cursor)| it.to_world(cursor));
            let wheel = EmoteWheel { has_pings: team != Team::None, selected: None };
            OpenWheel { wheel, opened_with: intent, target: aimed_at.unwrap_or_default() }
        });
        let direction = match intent.stick_aim {
            Some(aim) => {
                (wheel.selected.is_some() || intent.stick_aim != opened_with.stick_aim).then_some(aim)
            }
            None => Some(intent.cursor - opened_with.cursor)
                .filter(|it| it.length() > WHEEL_DEAD_ZONE * frame.window.y),
        };
        wheel.selected = direction.and_then(|it| wheel.choice_toward(it));
        frame.hints.wheel = Some(*wheel);
        frame.intent = Intent {
            cursor: opened_with.cursor,
            stick_aim: opened_with.stick_aim,
            fire: Button::default(),
            ..intent
        };
        None
    }
}
