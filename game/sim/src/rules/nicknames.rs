//! Turns the name that a player asked for into one that is safe to show.

use crate::Nickname;
use crate::sanitize::sanitize;
use cinderkeep_engine::Text;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use unicode_security::skeleton;

const FALLBACK: &str = "Player";
/// Leaves room in a nickname for a space and a number of four digits.
type Stem = Text<27>;

/// `wanted` as it can be shown, with a number after it if it looks like one of `taken`.
pub(super) fn choose<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> Nickname {
    let taken: BTreeSet<String> = taken.flat_map(skeletons).collect();
    let name = clean(wanted);
    let stem = Stem::truncated(&name);
    let (mut candidate, mut number) = (name, 1);
    while skeletons(&candidate).iter().any(|key| taken.contains(key)) {
        number += 1;
        candidate = Nickname::truncated(&format!("{} {number}", stem.trim_end()));
    }
    candidate
}

/// The keys under which `name` collides with names that differ only in letter case or by look-alike
/// characters. There are two, since capitals that look alike (B and Cyrillic Ve) may have small letters that
/// do not.
fn skeletons(name: &str) -> [String; 2] {
    [name.to_lowercase(), fast_skeleton(name).to_lowercase()].map(|small| fast_skeleton(&small))
}

/// The Unicode confusable skeleton. A join computes it for every name within one tick, so ASCII uses a table.
fn fast_skeleton(text: &str) -> String {
    static ASCII: LazyLock<[String; 128]> =
        LazyLock::new(|| std::array::from_fn(|code| skeleton(&char::from(code as u8).to_string()).collect()));
    match text.is_ascii() {
        true => text.bytes().map(|code| &*ASCII[usize::from(code)]).collect(),
        false => skeleton(text).collect(),
    }
}

fn clean(wanted: &str) -> Nickname {
    let cut = Nickname::truncated(&sanitize(wanted));
    Nickname::truncated(if cut.is_empty() { FALLBACK } else { cut.trim_end() })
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
        for blank in ["", " \t", "\u{3164}\u{2800}\u{feff}", "\u{301}\u{489} \u{20dd}"] {
            assert_eq!(chosen(blank, &[]), "Player");
        }
    }

    #[test]
    fn a_name_that_looks_taken_is_numbered() {
        assert_eq!(chosen("a\u{200d}da", &["Ada", "ADA 2"]), "ada 3");
    }

    #[test]
    fn look_alikes_count_as_the_same_name_across_scripts() {
        for (wanted, taken) in [
            ("\u{410}d\u{430}", "Ada"),
            ("\u{412}\u{39f}\u{412}", "Bob"),
            ("BiII", "Bill"),
            ("IVAN", "ivan"),
            ("R0SE", "Rose"),
        ] {
            assert_eq!(chosen(wanted, &[taken]), format!("{wanted} 2"));
        }
        assert_eq!(chosen("Zoe\u{308}", &["Zoë"]), "Zoë 2");
    }

    #[test]
    fn the_ascii_table_gives_the_same_skeleton_as_the_library() {
        for pair in (0..128).flat_map(|first| (0..128).map(move |second| [first, second])) {
            let text = str::from_utf8(&pair).unwrap();
            assert_eq!(fast_skeleton(text), skeleton(text).collect::<String>());
        }
    }

    #[test]
    fn names_that_look_different_are_left_alone() {
        for wanted in ["Ада", "Adá", "Ida", "水"] {
            assert_eq!(chosen(wanted, &["Ada", "火"]), wanted);
        }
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
