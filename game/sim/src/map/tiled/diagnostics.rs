//! Collects a map's problems and warnings, so that the designer sees them all at once.

use cinderkeep_engine::glam::IVec2;
use std::collections::BTreeMap;
use std::fmt::Display;

/// Of problems, and of warnings.
const MAX_LISTED: usize = 100;
/// How many further places a repeated warning names.
const MAX_REPEATS_LISTED: usize = 4;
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
    /// By their subject and what they say of it.
    repeats: BTreeMap<String, BTreeMap<String, Repeats>>,
}

/// The other places where a listed warning applies.
struct Repeats {
    /// The line's index, if it is listed.
    line: Option<usize>,
    places: Vec<IVec2>,
    count: usize,
}

impl Display for Repeats {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let places = Vec::from_iter(self.places.iter().map(|it| format!("({}, {})", it.x, it.y))).join(", ");
        let rest = if self.count > self.places.len() { " and elsewhere" } else { "" };
        write!(formatter, ". The same goes for {} more, at {places}{rest}", self.count)
    }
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
        for repeats in self.repeats.values().flat_map(BTreeMap::values).filter(|it| it.count > 0) {
            repeats.line.into_iter().for_each(|line| self.listed[line] += &repeats.to_string());
        }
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

    /// A warning about the tile `at`. Those with the same `subject` and `claim` share the first one's line.
    pub fn warning_at(&mut self, (subject, claim): (&str, &str), at: IVec2, line: impl FnOnce() -> String) {
        let list = &mut self.warnings;
        if let Some(repeats) = list.repeats.get_mut(subject).and_then(|it| it.get_mut(claim)) {
            let is_listed = repeats.places.len() < MAX_REPEATS_LISTED && !repeats.places.contains(&at);
            repeats.places.extend(is_listed.then_some(at));
            repeats.count += 1;
            return;
        }
        let index = list.listed.len();
        list.add(line());
        let repeats =
            Repeats { line: (list.listed.len() > index).then_some(index), places: Vec::new(), count: 0 };
        list.repeats.entry(subject.to_owned()).or_default().insert(claim.to_owned(), repeats);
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
