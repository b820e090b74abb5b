//! Splits a typed line as little as a shell would: only double quotes group, and nothing escapes.

/// One word of a command.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub value: &'a str,
    /// With its quotes, which belong to a sentence that it is part of.
    typed: &'a str,
}

impl<'a> Word<'a> {
    /// A word that a shell has already split off.
    pub fn whole(text: &'a str) -> Self {
        Self { value: text, typed: text }
    }
}

/// A quote that is never closed is an ordinary character.
pub fn split(line: &str) -> Vec<Word<'_>> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let word = quoted(rest).or(rest.split_whitespace().next().map(Word::whole));
        rest = rest[word.map_or(rest.len(), |it| it.typed.len())..].trim_start();
        words.extend(word);
    }
    words
}

fn quoted(text: &str) -> Option<Word<'_>> {
    let inside = text.strip_prefix('"')?;
    let ends_word = |&at: &usize| inside[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let length = inside.match_indices('"').map(|(at, _)| at).find(ends_word)?;
    Some(Word { value: &inside[..length], typed: &text[..length + 2] })
}

/// The free text at the end of a command.
pub fn sentence(words: &[Word<'_>]) -> String {
    match words {
        [only] => only.value.trim().to_owned(),
        _ => words.iter().map(|word| word.typed).collect::<Vec<_>>().join(" "),
    }
}
