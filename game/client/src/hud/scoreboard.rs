//! Scores: the whole table on Tab, and the own standing always.

use super::pen::{DIM, EMBER, PANEL, Pen, Span, TEXT};
use cinderkeep_engine::{Client, Scene};
use cinderkeep_sim::{Cinderkeep, PlayerSession};
use egui_macroquad::egui::{Align2, Rect, Stroke, StrokeKind, pos2, vec2};
use std::cmp::Reverse;

const WIDTH: f32 = 560.0;
const ROW: f32 = 27.0;
const HEADER: f32 = 84.0;
const FOOTER: f32 = 46.0;
const MAX_ROWS: usize = 16;

/// Best first, each with its place.
fn ranking(scene: &Scene) -> Vec<(usize, &PlayerSession)> {
    let mut sessions: Vec<_> = scene.world().iter::<PlayerSession>().map(|(_, session)| session).collect();
    sessions.sort_by_key(|session| (Reverse(session.score), session.deaths, session.player));
    (1..).zip(sessions).collect()
}

pub fn draw_standing(pen: &Pen, scene: &Scene) {
    let ranking = ranking(scene);
    if let Some((place, own)) =
        ranking.iter().find(|(_, session)| Some(session.player) == scene.local_player())
    {
        let line = [
            Span::new("Score ", DIM),
            Span::new(&own.score.to_string(), TEXT),
            Span::new("  Place ", DIM),
            Span::new(&format!("{place}/{}", ranking.len()), if *place == 1 { EMBER } else { TEXT }),
        ];
        pen.spans(pen.screen().left_top() + vec2(16.0, 16.0), Align2::LEFT_TOP, 15.0, &line);
    }
}

pub fn draw(pen: &Pen, client: &Client<Cinderkeep>, scene: &Scene) {
    let is_own = |session: &PlayerSession| Some(session.player) == scene.local_player();
    let ranking = ranking(scene);
    let players = ranking.len();
    let rows = shortened(ranking, |(_, session)| is_own(session));
    let reported_hits = client.game().is_some_and(Cinderkeep::has_reported_hits);
    let size = vec2(WIDTH, HEADER + ROW * (rows.len() + usize::from(reported_hits)) as f32 + FOOTER);
    let panel = Rect::from_center_size(pen.screen().center(), size);
    pen.painter.rect(panel, 8, PANEL, Stroke::new(1.0, EMBER.gamma_multiply(0.35)), StrokeKind::Inside);
    let (left, right) = (panel.left() + 24.0, panel.right() - 24.0);
    let (title, headings) = (panel.top() + 30.0, panel.top() + HEADER - 16.0);
    pen.text(pos2(left, title), Align2::LEFT_CENTER, 24.0, "Scores", EMBER);
    let count = if players == 1 { "1 player".into() } else { format!("{players} players") };
    let map = client.game().map_or("", |game| game.map().name());
    pen.text(pos2(right, title), Align2::RIGHT_CENTER, 14.0, &format!("{map} · {count}"), DIM);
    let numbers = |y: f32, size: f32, score: &str, deaths: &str, colour| {
        pen.text(pos2(right - 90.0, y), Align2::RIGHT_CENTER, size, score, colour);
        pen.text(pos2(right, y), Align2::RIGHT_CENTER, size, deaths, DIM);
    };
    pen.text(pos2(left + 40.0, headings), Align2::LEFT_CENTER, 13.0, "PLAYER", DIM);
    numbers(headings, 13.0, "SCORE", "DEATHS", DIM);
    for (row, (place, session)) in rows.iter().enumerate() {
        let y = panel.top() + HEADER + ROW * (row as f32 + 0.5);
        if is_own(session) {
            let band = Rect::from_center_size(pos2(panel.center().x, y), vec2(WIDTH - 24.0, ROW));
            pen.painter.rect_filled(band, 4, EMBER.gamma_multiply(0.16));
        }
        pen.text(pos2(left + 26.0, y), Align2::RIGHT_CENTER, 14.0, &place.to_string(), DIM);
        let name = [Span::player(&session.nickname, session.player)];
        pen.within(panel.with_max_x(right - 140.0)).spans(
            pos2(left + 40.0, y),
            Align2::LEFT_CENTER,
            16.0,
            &name,
        );
        numbers(y, 16.0, &session.score.to_string(), &session.deaths.to_string(), TEXT);
    }
    let footer = panel.bottom() - 22.0;
    if reported_hits {
        let notice = "Reported hits on: shooters say what they hit";
        pen.text(pos2(left, footer - 22.0), Align2::LEFT_CENTER, 14.0, notice, EMBER);
    }
    let compensation = match client.info().filter(|info| info.lag_compensation()) {
        Some(info) => format!("Lag compensation on, up to {} ms", info.max_rewind.as_millis()),
        None => "Lag compensation off".into(),
    };
    pen.text(pos2(left, footer), Align2::LEFT_CENTER, 14.0, &compensation, DIM);
    let ping = format!("Ping {} ms", client.stats().round_trip.as_millis());
    pen.text(pos2(right, footer), Align2::RIGHT_CENTER, 14.0, &ping, DIM);
}

/// The rows that fit. The own one takes the last place if it would be cut off.
fn shortened<T>(mut rows: Vec<T>, is_own: impl Fn(&T) -> bool) -> Vec<T> {
    if let Some(own) = rows.iter().position(is_own).filter(|&own| own >= MAX_ROWS) {
        rows.swap(MAX_ROWS - 1, own);
    }
    rows.truncate(MAX_ROWS);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_table_shows_the_leaders_and_the_own_row() {
        let rows = shortened((1..=100).collect(), |&place| place == 70);
        assert_eq!(rows, (1..MAX_ROWS).chain([70]).collect::<Vec<_>>());
    }
}
