//! Collects a map's problems and warnings, so that the designer sees them all at once.

use std::fmt::Display;

/// Of problems, and of warnings.
const MAX_LISTED: usize = 100;
const MAX_QUOTED_CHARACTERS: usize = 160;

#[derive(Default)]
pub(super) struct Diagnostics {
    pub problems: MessageList,
    pub warnings: MessageList,
}

#[derive(Default)]
pub(super) struct MessageList {
    listed: Vec<String>,
    unlisted: usize,
}

impl MessageList {
    pub fn add(&mut self, line: impl Display) {
        if self.listed.len() == MAX_LISTED {
            self.unlisted += 1;
            return;
        }
        // Parsers quote the file, which may hold anything.
        let line = line.to_string().replace(char::is_control, " ");
        if !self.listed.contains(&line) {
            self.listed.push(line);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn into_vec(mut self) -> Vec<String> {
        self.listed.extend((self.unlisted > 0).then(|| format!("and {} more", self.unlisted)));
        self.listed
    }
}

impl Diagnostics {
    pub fn problem(&mut self, line: impl Display) {
        self.problems.add(line);
    }

    pub fn warning(&mut self, line: impl Display) {
        self.warnings.add(line);
    }

    /// Returns the value, or records the error as a problem at `place`.
    pub fn at<T>(&mut self, place: impl Display, result: Result<T, String>) -> Option<T> {
        result.map_err(|fault| self.problem(format_args!("{place}: {fault}"))).ok()
    }
}

pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}
