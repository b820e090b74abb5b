//! What a mistyped key, value, command or name was meant to be.

/// Comparing takes the square of the length, and a word may come from any file.
const MAX_COMPARED_CHARACTERS: usize = 60;

/// The choice that `written` most likely stands for: a slip of the keys, or a part of the name.
pub fn nearest<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = letters(written);
    let scored = choices.into_iter().filter_map(|choice| {
        let known = letters(choice);
        let slips = strsim::damerau_levenshtein(&written, &known);
        let is_slip = slips <= written.len().max(known.len()) / 3;
        let is_part =
            written.len().min(known.len()) >= 3 && (known.contains(&written) || written.contains(&known));
        (is_slip || is_part).then_some(((!is_slip, slips), choice))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, choice)| choice)
}

/// An ending for an error's text, which is empty if nothing is near.
pub fn suggestion<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    nearest(written, choices).map(|choice| format!("; did you mean \"{choice}\"?")).unwrap_or_default()
}

fn letters(word: &str) -> String {
    let start: String = word.chars().take(MAX_COMPARED_CHARACTERS).collect();
    start.to_lowercase().replace(['_', '-', ' '], "")
}
