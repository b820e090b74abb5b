//! Makes text from players safe to show.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Enough for Tibetan, Burmese and pointed Hebrew, and too few to climb into the next line.
const MAX_STACKED_MARKS: usize = 4;

/// `text` on one line in its composed form (NFC), with single spaces between its words and nothing
/// invisible in it.
pub(crate) fn sanitize(text: &str) -> String {
    let visible: String = text.chars().filter(|it| it.is_whitespace() || !is_invisible(*it)).nfc().collect();
    let words = visible.split_whitespace().map(limit_combining_marks).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Drops combining marks that have no base character, or that exceed [`MAX_STACKED_MARKS`].
fn limit_combining_marks(word: &str) -> String {
    let mut stacked = MAX_STACKED_MARKS;
    let has_room = |character: &char| {
        stacked = if is_combining_mark(*character) { stacked + 1 } else { 0 };
        stacked <= MAX_STACKED_MARKS
    };
    word.chars().filter(has_room).collect()
}

/// Controls, Unicode's default-ignorable code points (which include those that reorder text), and
/// the few others that draw nothing.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}'..='\u{1160}' | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_are_composed_even_across_an_invisible_character() {
        assert_eq!(sanitize("Zoe\u{308} и\u{200b}\u{306}"), "Zoë й");
    }

    #[test]
    fn stacked_marks_are_limited_even_with_invisible_characters_between_them() {
        let tower = format!("x{}y", "\u{35b}\u{200d}".repeat(50));
        assert_eq!(sanitize(&tower), format!("x{}y", "\u{35b}".repeat(MAX_STACKED_MARKS)));
    }

    #[test]
    fn marks_with_no_letter_to_sit_on_are_dropped() {
        assert_eq!(sanitize("\u{301}a \u{20dd}\u{301} b"), "a b");
    }

    #[test]
    fn ordinary_words_of_any_script_are_kept() {
        for text in ["Nguyễn", "Ψυχή", "Ґанок", "क्षत्रिय हूँ", "น้ำผึ้ง", "مُحَمَّد", "བསྒྲུབས", "한글 火", "<b>%s{}"]
        {
            assert_eq!(sanitize(text), text.nfc().collect::<String>());
        }
    }
}
