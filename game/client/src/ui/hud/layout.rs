//! Which parts of the HUD are drawn, where, and in what order.

use super::ink::SHADE;
use super::{Hud, Pen, Situation, aim_line, alert, board, clock, guidance, key_hints, nameplates, watching};
use crate::roster::own_character;
use cinderkeep_sim::{Phase, Round};
use egui::{Rect, vec2};

/// From the pane's edges, in points.
pub const MARGIN: f32 = 12.0;
/// With less than this on either side of it, the corners at the top make way for the clock.
const CORNER_WIDTH: f32 = 464.0;
pub const CONTROLS_SECONDS: f32 = 60.0;

impl Hud {
    pub fn draw(&self, pen: &Pen, situation: &Situation<'_>) {
        let Situation { scene, game, hints, .. } = *situation;
        let is_watching = scene.local_player().is_none();
        let round = Round::of(scene.world()).copied().unwrap_or_default();
        let is_over = round.phase == Phase::Result;
        let character = own_character(scene).filter(|_| !is_over);
        let shows_board = situation.show_scores || is_over && situation.show_notices;
        let corners = top_corners(pen.screen(), clock::width(scene, game.terms().mode, &round));
        // A match that waits stalls, through no fault of this link.
        if self.link.is_silent() || !self.waiting.draw(pen, corners.left_top(), scene) {
            self.link.draw(pen, corners.left_top());
        }
        if shows_board && is_over {
            pen.fill(pen.screen(), SHADE.gamma_multiply(0.6));
        }
        if shows_board {
            let board = board::draw(pen, self, situation, &round);
            self.chat.draw(pen, Some(board), is_over);
        } else {
            let sparing = pen.sparing(nameplates::places(pen, scene, situation.projection));
            clock::draw(&sparing, scene, game.terms(), &round, self.followed);
            self.feed.draw(&sparing, corners, self.followed);
            self.chat.draw(pen, None, is_over);
            if let Some(character) = character {
                self.gauges.draw(&sparing, character, scene, &hints.weapon_keys, self.seconds);
                guidance::draw(pen, situation, game, character);
                if let Some(direction) = situation.stick_aim {
                    aim_line::draw(pen, situation.projection, game.map(), character, direction);
                }
            }
            if situation.show_notices {
                self.notices.draw(pen, scene, &round);
                let opacity = if is_watching { hints.opacity } else { CONTROLS_SECONDS - self.seconds };
                key_hints::draw(&sparing.faded(opacity), &hints.controls, is_watching);
            }
            if is_watching {
                watching::draw_plate(&sparing, scene, self.followed, &self.gauges, hints.uses_pad);
            }
            if let Some(offer) = &hints.offer {
                watching::draw_offer(&sparing, offer);
            }
        }
        if let Some(alert) = hints.alert.as_ref().filter(|_| situation.show_notices) {
            alert::draw(pen, alert);
        }
        if let Some(cursor) = situation.cursor {
            // Its heat warning would cover the scores.
            self.crosshair.draw(pen, cursor, situation.projection, character.filter(|_| !shows_board), scene);
        }
    }
}

/// What the link warning and the feed may use of `screen`.
pub fn top_corners(screen: Rect, clock_width: f32) -> Rect {
    let area = screen.shrink(MARGIN).with_max_y(screen.lerp_inside(vec2(0.0, 0.25)).y);
    if screen.width() < clock_width + 2.0 * CORNER_WIDTH {
        area.with_min_y(area.top() + clock::HEIGHT)
    } else {
        area
    }
}
