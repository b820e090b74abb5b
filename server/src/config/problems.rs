//! What is wrong with the settings.

use cinderkeep_host::HostError;
use std::{collections::BTreeSet, path::Path};

pub const MAX_SHOWN: usize = 20;
const MAX_QUOTED_CHARACTERS: usize = 60;

#[derive(Debug, Default)]
pub struct Problems {
    /// Each text with its offset in the file, which a flag lacks. None holds the password.
    pub all: BTreeSet<(Option<usize>, String)>,
    /// An invalid match that no line of the file has a part in.
    pub of_flags: Option<HostError>,
}

impl Problems {
    pub fn add(&mut self, at: impl Into<Option<usize>>, text: impl ToString) {
        self.all.insert((at.into(), text.to_string()));
    }

    /// Fails with the problems so far, if there are any.
    pub fn check(&mut self) -> Result<(), Self> {
        if self.all.is_empty() && self.of_flags.is_none() { Ok(()) } else { Err(std::mem::take(self)) }
    }

    /// What the operator is told of the file at `path`, which holds `text`.
    pub fn messages(&self, path: &Path, text: &str) -> Vec<String> {
        let shown = self.all.iter().take(MAX_SHOWN).map(|(at, problem)| match at {
            Some(at) => format!("{}, line {}: {problem}", path.display(), line_at(text, *at).0),
            None => problem.clone(),
        });
        let more = (self.all.len() > MAX_SHOWN).then(|| "there are more problems than these".into());
        shown.chain(more).collect()
    }
}

/// The number and the text of the line at an offset.
pub fn line_at(text: &str, at: usize) -> (usize, &str) {
    let earlier = text.bytes().take(at).filter(|byte| *byte == b'\n').count();
    (earlier + 1, text.lines().nth(earlier).unwrap_or_default())
}

/// The start of a value's first line, for an error to quote. An unclosed string may run on into the password's line.
pub fn excerpt(written: &str) -> String {
    let start: String = written.chars().take_while(|it| *it != '\n').take(MAX_QUOTED_CHARACTERS).collect();
    if start.len() < written.len() { start + "…" } else { start }
}
