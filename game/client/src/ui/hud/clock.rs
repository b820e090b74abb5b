//! The clock at the top, between the scores that matter most.

use super::ink::{DANGER, DIM, EMBER, IRON, Span, TEXT};
use super::layout::MARGIN;
use super::pen::Pen;
use super::standings::{ordinal, ranking, sides, team_colour, team_name};
use crate::roster::own_session;
use crate::typeface::{BODY, DOT, HEADING};
use cinderkeep_engine::{PlayerId, Scene, Tick};
use cinderkeep_sim::{Mode, Phase, Round, Terms};
use egui::{Align2, Color32, Rect, vec2};

/// With the gap below it.
pub const HEIGHT: f32 = 74.0;
const CELL_WIDTH: f32 = 104.0;
const URGENT_SECONDS: f32 = 30.0;

pub fn seconds_until(tick: Tick, scene: &Scene) -> f32 {
    tick.since(scene.tick()) as f32 * scene.rate().dt()
}

/// A cell for the time, and one for each score.
pub fn width(scene: &Scene, mode: Mode, round: &Round) -> f32 {
    CELL_WIDTH * (1 + score_cells(scene, mode, round)) as f32
}

fn score_cells(scene: &Scene, mode: Mode, round: &Round) -> usize {
    if mode == Mode::Deathmatch { 2 } else { sides(scene, mode, round).len() }
}

pub fn draw(pen: &Pen, scene: &Scene, terms: Terms, round: &Round, followed: Option<PlayerId>) {
    let top = pen.screen().center_top() + vec2(0.0, MARGIN);
    if round.phase == Phase::WarmUp {
        let news = match (round.ends_at, terms.missing_players(scene.world())) {
            (Some(_), _) | (None, 0) => " · get ready".to_owned(),
            (None, 1) => " · waiting for another player".to_owned(),
            (None, missing) => format!(" · waiting for {missing} more players"),
        };
        pen.label(top, Align2::CENTER_TOP, &[Span::new("Warm-up", EMBER), Span::new(&news, TEXT)]);
        return;
    }
    let plate =
        Align2::CENTER_TOP.anchor_size(top, vec2(width(scene, terms.mode, round), HEIGHT - 3.0 * DOT));
    let pen = &pen.over(plate);
    pen.rimmed(plate, IRON);
    let cell =
        |at: usize| plate.with_max_x(plate.left() + CELL_WIDTH).translate(vec2(at as f32 * CELL_WIDTH, 0.0));
    let scores = score_cells(scene, terms.mode, round);
    let middle = scores.div_ceil(2);
    let (time, colour) = match round.ends_at.map(|end| seconds_until(end, scene)) {
        Some(seconds) => (minutes(seconds), if seconds <= URGENT_SECONDS { DANGER } else { TEXT }),
        None => ("∞".into(), DIM),
    };
    let goal = terms.score_limit.map_or("no limit".into(), |limit| format!("to {limit}"));
    draw_cell(pen, cell(middle), &time, colour, Span::new(&goal, DIM));
    for at in 0..scores {
        pen.fill(
            Rect::from_center_size(cell(at).right_center(), vec2(DOT, plate.height() - 8.0 * DOT)),
            IRON,
        );
    }
    let own_team = own_session(scene).map(|own| own.team);
    if terms.mode != Mode::Deathmatch {
        for (at, team) in sides(scene, terms.mode, round).into_iter().enumerate() {
            let (cell, colour) = (cell(at + usize::from(at >= middle)), team_colour(team));
            let name = match terms.mode {
                _ if Some(team) != own_team => team_name(team).into(),
                Mode::Teams => format!("{} (you)", team_name(team)),
                // The longer names leave no room for both.
                _ => "You".to_owned(),
            };
            if Some(team) == own_team && terms.mode == Mode::Goals {
                pen.fill(cell.shrink(2.0 * DOT), colour.gamma_multiply(0.18));
            }
            draw_cell(pen, cell, &round.score(team).to_string(), colour, Span::new(&name, colour));
        }
        return;
    }
    let ranking = ranking(scene, None);
    // A free camera is shown the leader.
    let subject = scene.local_player().or(followed);
    let row = ranking.iter().find(|row| subject.is_none_or(|player| row.session.player == player));
    let (place, score) = row.map_or((1, 0), |row| (row.place, row.session.score));
    let (best, players) = (ranking.first().map_or(0, |row| row.session.score), ranking.len());
    let colour = if place == 1 && best > 0 { EMBER } else { TEXT };
    draw_cell(
        pen,
        cell(0),
        &score.to_string(),
        colour,
        Span::new(if subject.is_some() { "score" } else { "best" }, DIM),
    );
    match subject {
        Some(_) => draw_cell(pen, cell(2), &ordinal(place), colour, Span::new(&format!("of {players}"), DIM)),
        None => draw_cell(pen, cell(2), &players.to_string(), TEXT, Span::new("playing", DIM)),
    }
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
    crate::wording::clock_time(seconds.ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_shows_zero_only_at_the_end() {
        assert_eq!([0.0, 0.1, 59.5, 600.0].map(minutes), ["0:00", "0:01", "1:00", "10:00"]);
    }
}
