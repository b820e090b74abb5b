//! What is wrong with a map, gathered so that the designer hears of it all at once.

use std::fmt::Display;

/// Of problems, and of warnings.
const MAX_LISTED: usize = 100;
const MAX_QUOTED_CHARACTERS: usize = 160;

#[derive(Default)]
pub(super) struct Findings {
    pub problems: Lines,
    pub warnings: Lines,
}

#[derive(Default)]
pub(super) struct Lines {
    listed: Vec<String>,
    unlisted: usize,
}

impl Lines {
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

impl Findings {
    /// The value, or else nothing and a problem at `place`.
    pub fn at<T>(&mut self, place: impl Display, result: Result<T, String>) -> Option<T> {
        result.map_err(|fault| self.problems.add(format_args!("{place}: {fault}"))).ok()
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
