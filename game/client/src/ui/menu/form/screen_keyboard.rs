use super::{key_queue::key_event, shapes};
use crate::input::Direction;
use crate::ui::font::DOT;
use egui::{Align2, Event, Key, Painter, Rect, Vec2, vec2};

const COLUMNS: usize = 12;
/// Each row without and with Shift. Together they hold all of ASCII, for passwords.
const ROWS: [[&str; 2]; 4] = [
    ["1234567890.:", "!@#$%^&*()+="],
    ["qwertyuiop-_", "QWERTYUIOP~`"],
    ["asdfghjkl;[]", "ASDFGHJKL\"{}"],
    ["zxcvbnm,/?'|", "ZXCVBNM<>\\'|"],
];
const WIDE_KEYS: [&str; 4] = ["Shift", "Space", "Erase", "Enter"];
const COLUMNS_PER_WIDE_KEY: usize = COLUMNS / WIDE_KEYS.len();
const CELL: Vec2 = vec2(48.0, 40.0);

#[derive(Default)]
pub(super) struct ScreenKeyboard {
    row: usize,
    column: usize,
    pub is_shifted: bool,
}

impl ScreenKeyboard {
    /// Moves the selection, wrapping at the edges.
    pub fn step(&mut self, direction: Direction) {
        let (rows, width) = (ROWS.len() + 1, if self.row == ROWS.len() { COLUMNS_PER_WIDE_KEY } else { 1 });
        match direction {
            Direction::Left => self.column = (self.column + COLUMNS - width) % COLUMNS,
            Direction::Right => self.column = (self.column + width) % COLUMNS,
            Direction::Up => self.row = (self.row + rows - 1) % rows,
            Direction::Down => self.row = (self.row + 1) % rows,
        }
    }

    pub fn press(&mut self) -> Option<Event> {
        match self.label(self.row, self.column) {
            "Shift" => self.is_shifted ^= true,
            "Space" => return Some(Event::Text(" ".into())),
            "Erase" => return Some(key_event(Key::Backspace, false)),
            "Enter" => return Some(key_event(Key::Enter, false)),
            letter => return Some(Event::Text(letter.into())),
        }
        None
    }

    fn label(&self, row: usize, column: usize) -> &'static str {
        match ROWS.get(row) {
            Some(letters) => &letters[usize::from(self.is_shifted)][column..=column],
            None => WIDE_KEYS[column / COLUMNS_PER_WIDE_KEY],
        }
    }

    /// At the bottom of `screen`, or at its top if it would cover the `field`.
    pub fn draw(&self, painter: &Painter, screen: Rect, field: Option<Rect>) {
        let size = CELL * vec2(COLUMNS as f32, ROWS.len() as f32 + 1.0);
        let [below, above] = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP]
            .map(|it| it.align_size_within_rect(size, screen.shrink(6.0 * DOT)));
        let area = if field.is_some_and(|it| it.intersects(below)) { above } else { below };
        shapes::sunken(painter, area.expand(3.0 * DOT), true);
        for row in 0..=ROWS.len() {
            let width = if row == ROWS.len() { COLUMNS_PER_WIDE_KEY } else { 1 };
            for column in (0..COLUMNS).step_by(width) {
                let corner = area.min + CELL * vec2(column as f32, row as f32);
                let key = Rect::from_min_size(corner, CELL * vec2(width as f32, 1.0)).shrink(DOT);
                let colour =
                    shapes::raised(painter, key, (row, column / width) == (self.row, self.column / width));
                shapes::line(painter, key, Align2::CENTER_CENTER, self.label(row, column), colour);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_ascii_character_is_on_it() {
        assert!(ROWS.as_flattened().iter().all(|row| row.len() == COLUMNS));
        let keys = ROWS.as_flattened().concat();
        assert_eq!(('!'..='~').find(|it| !keys.contains(*it)), None);
    }
}
