//! Turns the name that a player asked for into one that is safe to show.

use crate::Nickname;
use cinderkeep_engine::Text;
use std::collections::BTreeSet;

const FALLBACK: &str = "Player";
/// Leaves room in a nickname for a space and a number of four digits.
type Stem = Text<27>;

/// `wanted` as it can be shown, with a number after it if it is among `taken` in any letter case.
pub(super) fn choose<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> Nickname {
    let taken: BTreeSet<String> = taken.map(str::to_lowercase).collect();
    let name = clean(wanted);
    let stem = Stem::truncated(&name);
    let (mut candidate, mut number) = (name, 1);
    while taken.contains(&candidate.to_lowercase()) {
        number += 1;
        candidate = Nickname::truncated(&format!("{} {number}", stem.trim_end()));
    }
    candidate
}

fn clean(wanted: &str) -> Nickname {
    let visible: String = wanted.chars().filter(|it| it.is_whitespace() || !is_invisible(*it)).collect();
    let words: Vec<&str> = visible.split_whitespace().collect();
    let cut = Nickname::truncated(&words.join(" "));
    Nickname::truncated(if cut.is_empty() { FALLBACK } else { cut.trim_end() })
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

    fn chosen(wanted: &str, taken: &[&str]) -> String {
        choose(wanted, taken.iter().copied()).to_string()
    }

    #[test]
    fn controls_and_invisible_characters_are_stripped() {
        assert_eq!(chosen("\u{1b}A\u{202e}d\u{200b}a\0", &[]), "Ada");
        assert_eq!(chosen("  Zoë \r\n\u{a0}火 ", &[]), "Zoë 火");
    }

    #[test]
    fn a_name_with_nothing_to_see_gets_a_fallback() {
        for blank in ["", " \t", "\u{3164}\u{2800}\u{feff}"] {
            assert_eq!(chosen(blank, &[]), "Player");
        }
    }

    #[test]
    fn a_name_that_looks_taken_is_numbered() {
        assert_eq!(chosen("a\u{200d}da", &["Ada", "ADA 2"]), "ada 3");
    }

    #[test]
    fn long_names_stay_distinct_when_cut() {
        let mut taken = BTreeSet::<String>::new();
        for _ in 0..300 {
            let name = choose(&"火".repeat(40), taken.iter().map(String::as_str));
            assert!(taken.insert(name.to_string()));
        }
    }
}
