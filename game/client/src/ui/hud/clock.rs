//! The clock at the top, between the scores that matter most.

use super::margins::{CLOCK_HEIGHT, MARGIN};
use super::ranking::{ordinal, ranking, sides, team_colour, team_name};
use super::style::{ACCENT, DANGER, DIM, IRON, Span, TEXT};
use super::{HudFrame, HudPainter};
use crate::common::players::own_session;
use crate::ui::font::{BODY, DOT, HEADING};
use cinderkeep_engine::{PlayerId, Scene, Tick};
use cinderkeep_sim::{Cinderkeep, MatchState, Phase, Team};
use egui::{Align2, Color32, Rect, vec2};

const CELL_WIDTH: f32 = 104.0;
const URGENT_SECONDS: f32 = 30.0;

pub fn seconds_until(tick: Tick, scene: &Scene) -> f32 {
    tick.since(scene.tick()) as f32 * scene.rate().dt()
}

/// A cell for the time, and one for each score.
pub fn width(scene: &Scene, game: &Cinderkeep, match_state: &MatchState) -> f32 {
    CELL_WIDTH * (1 + score_cells(scene, game, match_state)) as f32
}

fn score_cells(scene: &Scene, game: &Cinderkeep, match_state: &MatchState) -> usize {
    if game.is_team_game() { sides(scene, game, match_state).len() } else { 2 }
}

pub fn draw(painter: &HudPainter, frame: &HudFrame, match_state: &MatchState, followed: Option<PlayerId>) {
    let (scene, game, rules) = (frame.scene, frame.game, frame.game.rules());
    let top = painter.screen().center_top() + vec2(0.0, MARGIN);
    if match_state.phase == Phase::WarmUp {
        let news = match (match_state.ends_at, rules.missing_players(scene.world())) {
            (Some(_), _) | (None, 0) => " · get ready".to_owned(),
            (None, 1) => " · waiting for another player".to_owned(),
            (None, missing) => format!(" · waiting for {missing} more players"),
        };
        painter.label(top, Align2::CENTER_TOP, &[Span::new("Warm-up", ACCENT), Span::new(&news, TEXT)]);
        return;
    }
    let panel =
        Align2::CENTER_TOP.anchor_size(top, vec2(width(scene, game, match_state), CLOCK_HEIGHT - 3.0 * DOT));
    let painter = &painter.over(panel);
    painter.bordered(panel, IRON);
    let cell =
        |at: usize| panel.with_max_x(panel.left() + CELL_WIDTH).translate(vec2(at as f32 * CELL_WIDTH, 0.0));
    let scores = score_cells(scene, game, match_state);
    let middle = scores.div_ceil(2);
    let (time, colour) = match match_state.ends_at.map(|end| seconds_until(end, scene)) {
        Some(seconds) => (minutes(seconds), if seconds <= URGENT_SECONDS { DANGER } else { TEXT }),
        None => ("∞".into(), DIM),
    };
    let goal = rules.score_limit.map_or("no limit".into(), |limit| format!("to {limit}"));
    let caption = if match_state.is_overtime { Span::new("overtime", DANGER) } else { Span::new(&goal, DIM) };
    draw_cell(painter, cell(middle), &time, colour, caption);
    for at in 0..scores {
        painter.fill(
            Rect::from_center_size(cell(at).right_center(), vec2(DOT, panel.height() - 8.0 * DOT)),
            IRON,
        );
    }
    let own_team = own_session(scene).map(|own| own.team);
    if game.is_team_game() {
        for (at, team) in sides(scene, game, match_state).into_iter().enumerate() {
            let (cell, colour) = (cell(at + usize::from(at >= middle)), team_colour(team));
            let is_red_against_blue = game.sides().eq([Team::Red, Team::Blue]);
            let name = match is_red_against_blue {
                _ if Some(team) != own_team => team_name(team).into(),
                true => format!("{} (you)", team_name(team)),
                // The longer names leave no room for both.
                false => "You".to_owned(),
            };
            if Some(team) == own_team && !is_red_against_blue {
                painter.fill(cell.shrink(2.0 * DOT), colour.gamma_multiply(0.18));
            }
            draw_cell(painter, cell, &match_state.score(team).to_string(), colour, Span::new(&name, colour));
        }
        return;
    }
    let ranking = ranking(scene, None);
    // With a free camera, show the leader's score.
    let subject = scene.local_player().or(followed);
    let row = ranking.iter().find(|row| subject.is_none_or(|player| row.session.player == player));
    let (place, score) = row.map_or((1, 0), |row| (row.place, row.session.score));
    let (best, players) = (ranking.first().map_or(0, |row| row.session.score), ranking.len());
    let colour = if place == 1 && best > 0 { ACCENT } else { TEXT };
    let (score_caption, standing, standing_colour, standing_caption) = match subject {
        Some(_) => ("score", ordinal(place), colour, format!("of {players}")),
        None => ("best", players.to_string(), TEXT, "playing".into()),
    };
    draw_cell(painter, cell(0), &score.to_string(), colour, Span::new(score_caption, DIM));
    draw_cell(painter, cell(2), &standing, standing_colour, Span::Words(standing_caption, DIM));
}

/// A value over its caption. It is large if it fits.
fn draw_cell(painter: &HudPainter, cell: Rect, value: &str, colour: Color32, caption: Span) {
    let size = if value.chars().count() <= 4 { HEADING } else { BODY };
    painter.sized(size).plain(
        cell.center_top() + vec2(DOT, 10.0 * DOT),
        Align2::CENTER_CENTER,
        &[Span::new(value, colour)],
    );
    painter.plain(cell.center_bottom() + vec2(0.0, -2.0 * DOT), Align2::CENTER_BOTTOM, &[caption]);
}

/// Rounded up, so that 0:00 is the end.
pub fn minutes(seconds: f32) -> String {
    crate::common::text::clock_time(seconds.ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_shows_zero_only_at_the_end() {
        assert_eq!([0.0, 0.1, 59.5, 600.0].map(minutes), ["0:00", "0:01", "1:00", "10:00"]);
    }
}
