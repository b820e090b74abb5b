//! The rows of the scoreboard: one table, or two for teams and for crowds.

use super::ink::{DIM, EMBER, IRON, Span, TEXT};
use super::pen::Pen;
use super::standings::{Standing, ranking, team_colour, team_name, team_score};
use crate::typeface::{BODY, DOT};
use cinderkeep_engine::{PlayerId, Scene};
use cinderkeep_sim::{Mode, Round, Team};
use egui_macroquad::egui::{Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};
use std::collections::BTreeMap;

const WIDTH: f32 = 548.0;
const GAP: f32 = 16.0;
const HEADER: f32 = BODY + 2.0 * DOT;
/// Rows are as high as there is room for. The least holds a capital and a descender.
const LEAST_ROW: f32 = 9.0 * DOT;
const MOST_ROW: f32 = 14.0 * DOT;
const NAME_LEFT: f32 = 48.0;
const HEADINGS: [&str; 4] = ["Score", "Kills", "Deaths", "Ping"];
const COLUMN_ENDS: [f32; 4] = [336.0, 398.0, 480.0, 540.0];

struct Table<'a> {
    title: Span,
    colour: Color32,
    rows: Vec<Standing<'a>>,
    /// How many found no room.
    left_out: usize,
}

pub struct Tables<'a> {
    tables: Vec<Table<'a>>,
    side_by_side: bool,
    row_height: f32,
    me: Option<PlayerId>,
}

impl<'a> Tables<'a> {
    pub fn within(room: Vec2, scene: &'a Scene, mode: Mode, round: &Round) -> Self {
        let (side_by_side, me) = (room.x >= 2.0 * WIDTH + GAP, scene.local_player());
        let is_stacked = mode == Mode::Teams && !side_by_side;
        let height = if is_stacked { (room.y - GAP) / 2.0 } else { room.y } - HEADER;
        let capacity = ((height / LEAST_ROW) as usize).max(2);
        let table = |title: &str, text, colour, rows| Table {
            title: Span::new(title, text),
            colour,
            rows,
            left_out: 0,
        };
        let mut tables = Vec::new();
        if mode == Mode::Teams {
            for team in [Team::Red, Team::Blue] {
                let title = format!("{} team: {}", team_name(team), team_score(round, team));
                tables.push(table(&title, team_colour(team), team_colour(team), ranking(scene, Some(team))));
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
        let longest = tables.iter().map(Table::lines).max().unwrap_or_default();
        let row_height = ((height / longest.max(1) as f32 / DOT).floor() * DOT).clamp(LEAST_ROW, MOST_ROW);
        Self { tables, side_by_side, row_height, me }
    }

    /// Where each table lies, from the top left corner of the first.
    fn areas(&self) -> impl Iterator<Item = Rect> {
        self.tables.iter().scan(Pos2::ZERO, |corner, table| {
            let area =
                Rect::from_min_size(*corner, vec2(WIDTH, HEADER + self.row_height * table.lines() as f32));
            *corner +=
                if self.side_by_side { vec2(WIDTH + GAP, 0.0) } else { vec2(0.0, area.height() + GAP) };
            Some(area)
        })
    }

    pub fn size(&self) -> Vec2 {
        self.areas().fold(Rect::ZERO, Rect::union).size()
    }

    pub fn draw(&self, pen: &Pen, corner: Pos2, pings_ms: &BTreeMap<PlayerId, u16>) {
        for (table, area) in self.tables.iter().zip(self.areas()) {
            let area = area.translate(corner.to_vec2());
            let header = area.with_max_y(area.top() + BODY);
            write_row(pen, header, table.title.clone(), HEADINGS.map(|heading| Span::new(heading, DIM)));
            pen.fill(Rect::from_min_size(header.left_bottom(), vec2(WIDTH, DOT)), table.colour);
            let band = |row: usize| {
                let top = area.left_top() + vec2(0.0, HEADER + self.row_height * row as f32);
                Rect::from_min_size(top, vec2(WIDTH, self.row_height))
            };
            for (row, standing) in table.rows.iter().enumerate() {
                if Some(standing.session.player) == self.me {
                    pen.fill(band(row), EMBER.gamma_multiply(0.25));
                } else if row % 2 == 1 {
                    pen.fill(band(row), IRON.gamma_multiply(0.3));
                }
            }
            for (row, standing) in table.rows.iter().enumerate() {
                write_standing(pen, band(row), *standing, pings_ms);
            }
            if table.left_out > 0 {
                let at = band(table.rows.len()).left_center() + vec2(NAME_LEFT, 0.0);
                pen.plain(
                    at,
                    Align2::LEFT_CENTER,
                    &[Span::new(&format!("and {} more", table.left_out), DIM)],
                );
            }
        }
    }
}

impl Table<'_> {
    fn lines(&self) -> usize {
        self.rows.len() + usize::from(self.left_out > 0)
    }
}

fn write_standing(pen: &Pen, band: Rect, standing: Standing<'_>, pings_ms: &BTreeMap<PlayerId, u16>) {
    let Standing { place, session } = standing;
    let ping = match pings_ms.get(&session.player) {
        _ if session.is_bot => "bot".into(),
        Some(ping) => ping.to_string(),
        None => "–".into(),
    };
    let number = |value: i64, colour| Span::new(&value.clamp(-999, 9999).to_string(), colour);
    let [kills, deaths] = [session.kills, session.deaths].map(|count| number(count.into(), DIM));
    let place = [Span::new(&place.to_string(), if place == 1 && session.score > 0 { EMBER } else { DIM })];
    pen.plain(band.left_center() + vec2(NAME_LEFT - 6.0 * DOT, 0.0), Align2::RIGHT_CENTER, &place);
    let numbers = [number(session.score.into(), TEXT), kills, deaths, Span::new(&ping, DIM)];
    write_row(pen, band, Span::player(session), numbers);
}

fn write_row(pen: &Pen, band: Rect, name: Span, numbers: [Span; 4]) {
    let at = |x: f32| pos2(band.left() + x, band.center().y);
    pen.plain(at(NAME_LEFT), Align2::LEFT_CENTER, &[name]);
    for (end, number) in COLUMN_ENDS.into_iter().zip(numbers) {
        pen.plain(at(end), Align2::RIGHT_CENTER, &[number]);
    }
}

/// Leaves one of `lines` for saying how many were left out, and returns that number. The own row
/// takes the last place if it would be among them.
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
