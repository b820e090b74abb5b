//! The deck's buttons, with faces drawn dot by dot.

use crate::hud::{DIM, EMBER, Pen, Span, TEXT};
use crate::input::Command;
use crate::typeface::DOT;
use egui::{Align2, Pos2, Rect, Vec2, pos2, vec2};

const WIDTH: f32 = 14.0 * DOT;
/// The middle of the speed, from the left of the row.
const SPEED_AT: f32 = 73.0 * DOT;

#[derive(Clone, Copy)]
pub enum Face {
    Play,
    Pause,
    Again,
    PreviousKill,
    NextKill,
    Slower,
    Faster,
}

impl Face {
    /// What it says under the pointer, and its rows of dots.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Play => ("Play", "##..... ####... ######. ####### ######. ####... ##....."),
            Self::Pause => ("Pause", "##..## ##..## ##..## ##..## ##..## ##..## ##..##"),
            Self::Again => ("Watch again", "#.####. ###..## ###...# ......# #.....# ##...## .#####."),
            Self::PreviousKill => ("Previous kill", "#....# #...## #..### #.#### #..### #...## #....#"),
            Self::NextKill => ("Next kill", "#....# ##...# ###..# ####.# ###..# ##...# #....#"),
            Self::Slower => ("Slower", "###### ######"),
            Self::Faster => ("Faster", "..##.. ..##.. ###### ###### ..##.. ..##.."),
        }
    }
}

/// `first` is the face of the button that pauses.
fn all(row: Rect, first: Face) -> [(Rect, Command, Face); 5] {
    [
        (0.0, Command::Pause, first),
        (18.0, Command::PreviousKill, Face::PreviousKill),
        (32.0, Command::NextKill, Face::NextKill),
        (50.0, Command::Slower, Face::Slower),
        (82.0, Command::Faster, Face::Faster),
    ]
    .map(|(dots, command, face)| {
        (Rect::from_min_size(row.min + vec2(dots * DOT, 0.0), vec2(WIDTH, row.height())), command, face)
    })
}

pub fn at(pointer: Pos2, row: Rect) -> Option<Command> {
    all(row, Face::Pause).into_iter().find_map(|(area, command, _)| area.contains(pointer).then_some(command))
}

pub fn tip_at(pointer: Pos2, row: Rect, first: Face) -> Option<&'static str> {
    all(row, first).into_iter().find_map(|(area, _, face)| area.contains(pointer).then_some(face.look().0))
}

pub fn draw(pen: &Pen, row: Rect, first: Face, speed: &str, pointer: Option<Pos2>) {
    for (area, command, face) in all(row, first) {
        let colour = match command {
            _ if pointer.is_some_and(|it| area.contains(it)) => EMBER,
            Command::Pause => TEXT,
            _ => DIM,
        };
        let rows = Vec::from_iter(face.look().1.split(' '));
        let corner = area.center() - (vec2(rows[0].len() as f32, rows.len() as f32) / 2.0).floor() * DOT;
        for (y, dots) in rows.into_iter().enumerate() {
            for (x, _) in dots.match_indices('#') {
                pen.fill(
                    Rect::from_min_size(corner + vec2(x as f32, y as f32) * DOT, Vec2::splat(DOT)),
                    colour,
                );
            }
        }
    }
    pen.plain(
        pos2(row.left() + SPEED_AT, row.center().y + DOT),
        Align2::CENTER_CENTER,
        &[Span::new(speed, TEXT)],
    );
}
