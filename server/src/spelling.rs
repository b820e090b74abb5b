//! Suggestions for a mistyped key, value, command or name.

/// The edit distance takes quadratic time, and the text may come from any file.
const MAX_COMPARED_CHARACTERS: usize = 60;

/// The choice that `written` most likely stands for, as a typo or as a part of it.
pub fn nearest<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = normalize(written);
    let scored = choices.into_iter().filter_map(|choice| {
        let known = normalize(choice);
        let distance = strsim::damerau_levenshtein(&written, &known);
        let is_typo = distance <= written.len().max(known.len()) / 3;
        let is_part =
            written.len().min(known.len()) >= 3 && (known.contains(&written) || written.contains(&known));
        (is_typo || is_part).then_some(((!is_typo, distance), choice))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, choice)| choice)
}

/// An ending for an error's text, which is empty if nothing is near.
pub fn suggestion<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    nearest(written, choices).map(|choice| format!("; did you mean \"{choice}\"?")).unwrap_or_default()
}

fn normalize(word: &str) -> String {
    let start: String = word.chars().take(MAX_COMPARED_CHARACTERS).collect();
    start.to_lowercase().replace(['_', '-', ' '], "")
}
