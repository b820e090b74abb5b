//! Which parts of the HUD are drawn, where, and in what order.

use super::margins::{CLOCK_HEIGHT, MARGIN, top_corners};
use super::style::SHADE;
use super::{
    Hud, HudFrame, HudPainter, ModeUi, aim_line, alert, clock, key_hints, nameplates, result_panel,
    scoreboard, spectator, training_step, vote_panel,
};
use crate::common::players::own_character;
use cinderkeep_sim::{MatchState, Phase, tuning::match_phases::RESULT_S};
use egui::{Rect, vec2};

pub const CONTROLS_SECONDS: f32 = 60.0;
const MODE_GOAL_SECONDS: f32 = 10.0;
const SCORES_FIRST_SECONDS: f32 = 5.0;

impl Hud {
    pub fn draw(&self, painter: &HudPainter, frame: &HudFrame<'_>) {
        let HudFrame { scene, game, hints, .. } = *frame;
        let is_spectating = scene.local_player().is_none();
        let match_state = MatchState::of(scene.world()).copied().unwrap_or_default();
        let is_over = match_state.phase == Phase::Result;
        let character = own_character(scene).filter(|_| !is_over);
        let shows_board = frame.show_scores || is_over && frame.show_notices;
        let corners = top_corners(painter.screen(), clock::width(scene, game, &match_state));
        // The touch buttons have the corner itself.
        let warning_at = corners.left_top() + vec2(0.0, if hints.uses_touch { CLOCK_HEIGHT } else { 0.0 });
        // A lockstep match that waits for another player stalls too. Name that player instead of blaming this link.
        if self.link.is_silent() || !self.waiting.draw(painter, warning_at, scene) {
            self.link.draw(painter, warning_at);
        }
        if shows_board && is_over {
            painter.fill(painter.screen(), SHADE.gamma_multiply(0.6));
        }
        if shows_board {
            let board = self.draw_boards(painter, frame, &match_state);
            self.chat.draw(painter, Some(board), is_over);
        } else {
            let fading = painter.fading(nameplates::places(painter, scene, frame.projection));
            match &hints.training_step {
                Some(step) => training_step::draw(&fading, step),
                None => clock::draw(&fading, frame, &match_state, self.followed),
            }
            self.feed.draw(&fading, corners, self.followed);
            if !frame.is_kill_cam {
                self.markers.draw(painter, frame);
            }
            self.chat.draw(painter, None, is_over);
            let minimap = character.and_then(|it| self.minimap.draw(&fading, frame, it, &self.markers));
            if let Some(character) = character {
                self.gauges.draw(&fading, frame, character, self.seconds);
                aim_line::draw(painter, frame, character);
            }
            if !is_over {
                (ModeUi::of(game.rules().mode).draw)(painter, frame);
            }
            if frame.show_notices {
                self.notices.draw(painter, frame, &match_state, MODE_GOAL_SECONDS - self.seconds);
            }
            if frame.show_notices && !frame.is_kill_cam {
                let opacity = if is_spectating { hints.opacity } else { CONTROLS_SECONDS - self.seconds };
                key_hints::draw(&fading.faded(opacity), &hints.controls, is_spectating, minimap);
            }
            if is_spectating || self.followed.is_some() && !frame.is_kill_cam {
                spectator::draw_panel(&fading, frame, self.followed, &self.gauges);
            }
            if let Some(offer) = &hints.offer {
                spectator::draw_offer(&fading, offer);
            }
        }
        if let Some(vote) = self.room.vote.as_ref().filter(|_| frame.show_notices && frame.info.is_some()) {
            vote_panel::draw(painter, frame, vote, shows_board);
        }
        hints.wheel.into_iter().for_each(|wheel| wheel.draw(painter));
        if let Some(alert) = hints.alert.as_ref().filter(|_| frame.show_notices) {
            alert::draw(painter, alert);
        }
        // Over the scoreboard, leave out the crosshair's heat warning, which would cover the scores.
        self.crosshair.draw(painter, frame, character.filter(|_| !shows_board));
    }

    /// The scoreboard, and after a match the result panel beside it. Where both don't fit, they take turns.
    /// Returns the area that they cover.
    fn draw_boards(&self, painter: &HudPainter, frame: &HudFrame<'_>, match_state: &MatchState) -> Rect {
        let Some(result) =
            self.room.result.as_ref().filter(|_| match_state.outcome.is_some() && !frame.show_scores)
        else {
            return scoreboard::draw(painter, self, frame, match_state);
        };
        let (screen, half) = (painter.screen(), result_panel::WIDTH + MARGIN);
        let (left, right) =
            screen.shrink2(vec2(screen.width() / 2.0 - half, 0.0)).split_left_right_at_fraction(0.5);
        if screen.width() >= 2.0 * half && scoreboard::result_fits(left, frame, match_state) {
            let board = scoreboard::draw(&painter.within(left), self, frame, match_state);
            board.union(self.result_panel.draw(&painter.within(right), frame, result, match_state))
        } else if match_state
            .ends_at
            .is_some_and(|end| clock::seconds_until(end, frame.scene) < RESULT_S - SCORES_FIRST_SECONDS)
        {
            self.result_panel.draw(painter, frame, result, match_state)
        } else {
            scoreboard::draw(painter, self, frame, match_state)
        }
    }
}
