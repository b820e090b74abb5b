//! The clock at the top, between the scores that matter most.

use super::ink::{DANGER, DIM, EMBER, IRON, Span, TEXT};
use super::pen::Pen;
use super::standings::{ordinal, ranking, team_colour, team_name, team_score};
use super::{MARGIN, own_session, seconds_until};
use crate::typeface::{BODY, DOT, HEADING};
use cinderkeep_engine::Scene;
use cinderkeep_sim::{Mode, Phase, Round, Team, Terms};
use egui_macroquad::egui::{Align2, Color32, Rect, vec2};

/// With the gap below it.
pub const HEIGHT: f32 = 74.0;
const CELL_WIDTH: f32 = 104.0;
const URGENT_SECONDS: f32 = 30.0;

pub fn draw(pen: &Pen, scene: &Scene, terms: Terms, round: &Round) {
    let top = pen.screen().center_top() + vec2(0.0, MARGIN);
    if round.phase == Phase::WarmUp {
        let news = if round.ends_at.is_some() { " · get ready" } else { " · waiting for another player" };
        pen.label(top, Align2::CENTER_TOP, &[Span::new("Warm-up", EMBER), Span::new(news, TEXT)]);
        return;
    }
    let plate = Align2::CENTER_TOP.anchor_size(top, vec2(3.0 * CELL_WIDTH, HEIGHT - 3.0 * DOT));
    let pen = &pen.over(plate);
    pen.rimmed(plate, IRON);
    let cell = |place: f32| plate.shrink2(vec2(CELL_WIDTH, 0.0)).translate(vec2(place * CELL_WIDTH, 0.0));
    let (time, colour) = match round.ends_at.map(|end| seconds_until(end, scene)) {
        Some(seconds) => (minutes(seconds), if seconds <= URGENT_SECONDS { DANGER } else { TEXT }),
        None => ("∞".into(), DIM),
    };
    let goal = terms.score_limit.map_or("no limit".into(), |limit| format!("to {limit}"));
    draw_cell(pen, cell(0.0), &time, colour, Span::new(&goal, DIM));
    for side in [-1.0, 0.0] {
        pen.fill(
            Rect::from_center_size(cell(side).right_center(), vec2(DOT, plate.height() - 8.0 * DOT)),
            IRON,
        );
    }
    let Some(own) = own_session(scene) else { return };
    if terms.mode == Mode::Teams {
        for (team, side) in [(Team::Red, -1.0), (Team::Blue, 1.0)] {
            let name = format!("{}{}", team_name(team), if team == own.team { " (you)" } else { "" });
            let (score, colour) = (team_score(round, team).to_string(), team_colour(team));
            draw_cell(pen, cell(side), &score, colour, Span::new(&name, colour));
        }
        return;
    }
    let ranking = ranking(scene, None);
    let place = ranking.iter().find(|row| row.session.player == own.player).map_or(1, |row| row.place);
    let (best, players) = (ranking.first().map_or(0, |row| row.session.score), ranking.len());
    let colour = if place == 1 && best > 0 { EMBER } else { TEXT };
    draw_cell(pen, cell(-1.0), &own.score.to_string(), colour, Span::new("score", DIM));
    draw_cell(pen, cell(1.0), &ordinal(place), colour, Span::new(&format!("of {players}"), DIM));
}

/// A value over its caption. It is large if it fits.
fn draw_cell(pen: &Pen, cell: Rect, value: &str, colour: Color32, caption: Span) {
    let size = if value.chars().count() <= 4 { HEADING } else { BODY };
    pen.sized(size).plain(
        cell.center_top() + vec2(DOT, 10.0 * DOT),
        Align2::CENTER_CENTER,
        &[Span::new(value, colour)],
    );
    pen.plain(cell.center_bottom() + vec2(0.0, -2.0 * DOT), Align2::CENTER_BOTTOM, &[caption]);
}

/// Rounded up, so that 0:00 is the end.
pub fn minutes(seconds: f32) -> String {
    let whole = seconds.ceil() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_shows_zero_only_at_the_end() {
        assert_eq!([0.0, 0.1, 59.5, 600.0].map(minutes), ["0:00", "0:01", "1:00", "10:00"]);
    }
}
