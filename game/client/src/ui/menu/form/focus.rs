use super::MenuKey;
use egui::{Rect, Response};

/// Which row has the focus. A page keeps this between frames.
#[derive(Default)]
pub struct FormFocus {
    pub row: usize,
    /// How many rows the page has added so far.
    pub(super) rows: usize,
    pub(super) in_text: bool,
}

impl FormFocus {
    pub fn on(row: usize) -> Self {
        Self { row, ..Self::default() }
    }

    /// For a page with a single button, which need not keep its focus between frames.
    pub fn on_only_button() -> Self {
        Self { rows: 1, ..Self::default() }
    }
}

/// A row's place, and what happened to it in this frame.
pub struct Row {
    pub area: Rect,
    pub response: Response,
    pub focused: bool,
    pub command: Option<MenuKey>,
}

impl Row {
    pub fn is_confirmed(&self) -> bool {
        matches!(self.command, Some(MenuKey::Enter | MenuKey::Space))
    }

    /// -1 for the left arrow and 1 for the right.
    pub fn step(&self) -> isize {
        isize::from(self.command == Some(MenuKey::Right)) - isize::from(self.command == Some(MenuKey::Left))
    }
}
