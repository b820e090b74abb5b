use crate::input::SpectatorCommand;
use crate::ui::font::DOT;
use crate::ui::hud::{ACCENT, DIM, HudPainter, Span, TEXT};
use egui::{Align2, Pos2, Rect, Vec2, pos2, vec2};

const WIDTH: f32 = 14.0 * DOT;
/// The centre of the speed label, from the left of the row.
const SPEED_AT: f32 = 73.0 * DOT;

#[derive(Clone, Copy)]
pub struct ButtonIcon {
    pub tooltip: &'static str,
    /// Rows from the top, between spaces.
    dots: &'static str,
}

const fn icon(tooltip: &'static str, dots: &'static str) -> ButtonIcon {
    ButtonIcon { tooltip, dots }
}

pub const PLAY: ButtonIcon = icon("Play", "##..... ####... ######. ####### ######. ####... ##.....");
pub const PAUSE: ButtonIcon = icon("Pause", "##..## ##..## ##..## ##..## ##..## ##..## ##..##");
pub const AGAIN: ButtonIcon = icon("Watch again", "#.####. ###..## ###...# ......# #.....# ##...## .#####.");
const PREVIOUS_KILL: ButtonIcon = icon("Previous kill", "#....# #...## #..### #.#### #..### #...## #....#");
const NEXT_KILL: ButtonIcon = icon("Next kill", "#....# ##...# ###..# ####.# ###..# ##...# #....#");
const SLOWER: ButtonIcon = icon("Slower", "###### ######");
const FASTER: ButtonIcon = icon("Faster", "..##.. ..##.. ###### ###### ..##.. ..##..");

/// `first` is the icon of the play/pause button.
fn all(row: Rect, first: ButtonIcon) -> [(Rect, SpectatorCommand, ButtonIcon); 5] {
    [
        (0.0, SpectatorCommand::Pause, first),
        (18.0, SpectatorCommand::PreviousKill, PREVIOUS_KILL),
        (32.0, SpectatorCommand::NextKill, NEXT_KILL),
        (50.0, SpectatorCommand::Slower, SLOWER),
        (82.0, SpectatorCommand::Faster, FASTER),
    ]
    .map(|(dots, command, icon)| {
        (Rect::from_min_size(row.min + vec2(dots * DOT, 0.0), vec2(WIDTH, row.height())), command, icon)
    })
}

pub fn at(pointer: Pos2, row: Rect, first: ButtonIcon) -> Option<(SpectatorCommand, ButtonIcon)> {
    let (_, command, icon) = all(row, first).into_iter().find(|(area, ..)| area.contains(pointer))?;
    Some((command, icon))
}

pub fn draw(painter: &HudPainter, row: Rect, first: ButtonIcon, speed: &str, pointer: Option<Pos2>) {
    for (area, command, icon) in all(row, first) {
        let colour = match command {
            _ if pointer.is_some_and(|it| area.contains(it)) => ACCENT,
            SpectatorCommand::Pause => TEXT,
            _ => DIM,
        };
        let rows = Vec::from_iter(icon.dots.split(' '));
        let corner = area.center() - (vec2(rows[0].len() as f32, rows.len() as f32) / 2.0).floor() * DOT;
        for (y, dots) in rows.into_iter().enumerate() {
            for (x, _) in dots.match_indices('#') {
                painter.fill(
                    Rect::from_min_size(corner + vec2(x as f32, y as f32) * DOT, Vec2::splat(DOT)),
                    colour,
                );
            }
        }
    }
    let speed_at = pos2(row.left() + SPEED_AT, row.center().y + DOT);
    painter.plain(speed_at, Align2::CENTER_CENTER, &[Span::new(speed, TEXT)]);
}
