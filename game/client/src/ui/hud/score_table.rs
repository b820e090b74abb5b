//! The rows of the scoreboard: one table, two for a crowd, or one for each side.

use super::ModeUi;
use super::painter::HudPainter;
use super::ranking::{RankedPlayer, ranking, sides, team_colour, team_name};
use super::style::{ACCENT, DIM, IRON, Span, TEXT};
use crate::ui::font::{BODY, DOT};
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{Cinderkeep, MatchState};
use egui::{Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};
use std::{cmp::Reverse, collections::BTreeMap};

const WIDTH: f32 = 548.0;
const GAP: f32 = 16.0;
const HEADER: f32 = BODY + 2.0 * DOT;
/// Rows grow to fill the height available. The smallest holds a capital and a descender.
const LEAST_ROW: f32 = 9.0 * DOT;
const MOST_ROW: f32 = 14.0 * DOT;
const NAME_LEFT: f32 = 48.0;
const HEADINGS: [&str; 4] = ["Score", "Kills", "Deaths", "Ping"];
const COLUMN_ENDS: [f32; 4] = [336.0, 398.0, 480.0, 540.0];

struct ScoreTable<'a> {
    title: Span,
    colour: Color32,
    rows: Vec<RankedPlayer<'a>>,
    /// How many players did not fit.
    left_out: usize,
}

pub struct ScoreTables<'a> {
    tables: Vec<ScoreTable<'a>>,
    columns: usize,
    headings: [&'static str; 4],
    row_height: f32,
    me: Option<PlayerId>,
}

impl<'a> ScoreTables<'a> {
    pub fn within(
        space: Vec2,
        scene: &'a Scene,
        game: &Cinderkeep,
        match_state: &MatchState,
        me: Option<PlayerId>,
    ) -> Self {
        let mut sides = sides(scene, game, match_state);
        let (mut side_by_side, mut headings) = (space.x >= 2.0 * WIDTH + GAP, HEADINGS);
        headings[0] = ModeUi::of(game.rules().mode).score_heading;
        let has_many_sides = game.sides().count() > 2;
        if has_many_sides {
            sides.sort_by_key(|&side| Reverse(match_state.score(side)));
            // With few players, one column reads best.
            side_by_side &= ranking(scene, None).len() > 2 * sides.len();
        }
        let columns = 1 + usize::from(side_by_side);
        let table_rows = sides.len().div_ceil(columns).max(1) as f32;
        let height = (space.y + GAP) / table_rows - GAP - HEADER;
        let capacity = ((height / LEAST_ROW) as usize).max(2);
        let table = |title: &str, text, colour, rows| ScoreTable {
            title: Span::new(title, text),
            colour,
            rows,
            left_out: 0,
        };
        let mut tables = Vec::new();
        if game.is_team_game() {
            for team in sides {
                let title = format!("{} team: {}", team_name(team), match_state.score(team));
                // With four sides, a place within one would often be "1" for everyone.
                let mut rows = ranking(scene, (!has_many_sides).then_some(team));
                rows.retain(|row| row.session.team == team);
                tables.push(table(&title, team_colour(team), team_colour(team), rows));
            }
        } else {
            let mut rows = ranking(scene, None);
            if side_by_side && rows.len() as f32 * BODY > height {
                let rest = rows.split_off(rows.len().div_ceil(2).min(capacity));
                tables.push(table("Player", DIM, IRON, std::mem::replace(&mut rows, rest)));
            }
            tables.push(table("Player", DIM, IRON, rows));
        }
        for table in &mut tables {
            table.left_out = shorten(&mut table.rows, capacity, |row| Some(row.session.player) == me);
        }
        let longest = tables.iter().map(ScoreTable::lines).max().unwrap_or_default();
        let row_height = ((height / longest.max(1) as f32 / DOT).floor() * DOT).clamp(LEAST_ROW, MOST_ROW);
        Self { tables, columns, headings, row_height, me }
    }

    /// Where each table lies, from the top left corner of the first.
    fn areas(&self) -> impl Iterator<Item = Rect> {
        let size = |table: &ScoreTable| vec2(WIDTH, HEADER + self.row_height * table.lines() as f32);
        let table_rows = self.tables.chunks(self.columns).scan(0.0, move |next_top, tables| {
            let top = *next_top;
            *next_top += GAP + tables.iter().map(|table| size(table).y).fold(0.0, f32::max);
            let corners = (0_u8..).map(move |column| pos2(f32::from(column) * (WIDTH + GAP), top));
            Some(corners.zip(tables).map(move |(corner, table)| Rect::from_min_size(corner, size(table))))
        });
        table_rows.flatten()
    }

    pub fn has_everyone(&self) -> bool {
        self.tables.iter().all(|table| table.left_out == 0)
    }

    pub fn size(&self) -> Vec2 {
        self.areas().fold(Rect::ZERO, Rect::union).size()
    }

    pub fn draw(&self, painter: &HudPainter, corner: Pos2, pings_ms: &BTreeMap<PlayerId, u16>) {
        for (table, area) in self.tables.iter().zip(self.areas()) {
            let area = area.translate(corner.to_vec2());
            let header = area.with_max_y(area.top() + BODY);
            write_row(
                painter,
                header,
                table.title.clone(),
                self.headings.map(|heading| Span::new(heading, DIM)),
            );
            painter.fill(Rect::from_min_size(header.left_bottom(), vec2(WIDTH, DOT)), table.colour);
            let band = |row: usize| {
                let top = area.left_top() + vec2(0.0, HEADER + self.row_height * row as f32);
                Rect::from_min_size(top, vec2(WIDTH, self.row_height))
            };
            for (row, ranked) in table.rows.iter().enumerate() {
                if Some(ranked.session.player) == self.me {
                    painter.fill(band(row), ACCENT.gamma_multiply(0.25));
                } else if row % 2 == 1 {
                    painter.fill(band(row), IRON.gamma_multiply(0.3));
                }
            }
            for (row, ranked) in table.rows.iter().enumerate() {
                write_player(painter, band(row), *ranked, pings_ms);
            }
            if table.left_out > 0 {
                let at = band(table.rows.len()).left_center() + vec2(NAME_LEFT, 0.0);
                let more = [Span::new(&format!("and {} more", table.left_out), DIM)];
                painter.plain(at, Align2::LEFT_CENTER, &more);
            }
        }
    }
}

impl ScoreTable<'_> {
    fn lines(&self) -> usize {
        self.rows.len() + usize::from(self.left_out > 0)
    }
}

fn write_player(
    painter: &HudPainter,
    band: Rect,
    ranked: RankedPlayer<'_>,
    pings_ms: &BTreeMap<PlayerId, u16>,
) {
    let RankedPlayer { place, session } = ranked;
    let ping = match pings_ms.get(&session.player) {
        _ if session.is_bot => "bot".into(),
        _ if session.is_away => "away".into(),
        Some(ping) => ping.to_string(),
        None => "–".into(),
    };
    let number = |value: i64, colour| Span::new(&value.clamp(-999, 9999).to_string(), colour);
    let [kills, deaths] = [session.kills, session.deaths].map(|count| number(count.into(), DIM));
    let place = [Span::new(&place.to_string(), if place == 1 && session.score > 0 { ACCENT } else { DIM })];
    painter.plain(band.left_center() + vec2(NAME_LEFT - 6.0 * DOT, 0.0), Align2::RIGHT_CENTER, &place);
    let numbers = [number(session.score.into(), TEXT), kills, deaths, Span::new(&ping, DIM)];
    let name = if session.is_away { Span::new(&session.nickname, DIM) } else { Span::player(session) };
    write_row(painter, band, name, numbers);
}

fn write_row(painter: &HudPainter, band: Rect, name: Span, numbers: [Span; 4]) {
    let at = |x: f32| pos2(band.left() + x, band.center().y);
    painter.plain(at(NAME_LEFT), Align2::LEFT_CENTER, &[name]);
    for (end, number) in COLUMN_ENDS.into_iter().zip(numbers) {
        painter.plain(at(end), Align2::RIGHT_CENTER, &[number]);
    }
}

/// Cuts `rows` to fit `lines` with one line for "and N more", and returns N. The local player's row is always kept.
fn shorten<T>(rows: &mut Vec<T>, lines: usize, is_own: impl Fn(&T) -> bool) -> usize {
    if rows.len() <= lines {
        return 0;
    }
    let kept = lines - 1;
    if let Some(own) = rows.iter().position(is_own).filter(|&own| own >= kept) {
        rows.swap(kept - 1, own);
    }
    rows.drain(kept..).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_table_shows_the_leaders_and_the_own_row() {
        let mut rows = (1..=100).collect();
        assert_eq!(shorten(&mut rows, 5, |&place| place == 70), 96);
        assert_eq!(rows, [1, 2, 3, 70]);
    }
}
