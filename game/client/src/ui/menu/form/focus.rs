//! Which row of a page has the focus, and what a row learns of it.

use super::Command;
use egui::{Rect, Response};

/// What a page keeps of its form between frames.
#[derive(Default)]
pub struct Focus {
    pub(super) row: usize,
    /// How many the page has added so far.
    pub(super) rows: usize,
    pub(super) in_text: bool,
}

impl Focus {
    pub fn on(row: usize) -> Self {
        Self { row, ..Self::default() }
    }

    pub fn move_to(&mut self, row: usize) {
        self.row = row;
    }

    /// For a page that has one button and nothing else, and so need keep nothing.
    pub fn on_only_button() -> Self {
        Self { rows: 1, ..Self::default() }
    }
}

/// A row's place, and what happened to it in this frame.
pub struct Row {
    pub area: Rect,
    pub response: Response,
    pub focused: bool,
    pub command: Option<Command>,
}

impl Row {
    pub fn is_confirmed(&self) -> bool {
        matches!(self.command, Some(Command::Enter | Command::Space))
    }

    /// -1 for the left arrow and 1 for the right.
    pub fn step(&self) -> isize {
        isize::from(self.command == Some(Command::Right)) - isize::from(self.command == Some(Command::Left))
    }
}
