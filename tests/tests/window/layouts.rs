//! Keyboards of several countries. Keys are pressed by X's codes, as a real keyboard's are.

use crate::desktop::DesktopConfig;
use crate::joined_client::JoinedClient;
use crate::menus::saved;

// By their letters on a US keyboard.
const A: &str = "38";
const D: &str = "40";
const E: &str = "26";
const F: &str = "41";
const G: &str = "42";
const C: &str = "54";
const V: &str = "55";
const I: &str = "31";
const PERIOD: &str = "60";
const SEMICOLON: &str = "47";
const APOSTROPHE: &str = "48";
const LEFT_BRACKET: &str = "34";
const TWO: &str = "11";
const CTRL: &str = "37";
const ALT_GR: &str = "108";
const BACKSPACE: &str = "22";
const END: &str = "115";

/// Runs with the physical A and D keys, types `keys`, and doubles the text with Ctrl and the `shortcuts` for select
/// all, copy and paste.
fn plays_and_types(setxkbmap: &[&str], keys: &[&str], shortcuts: [&str; 3], expected: &str) {
    let before = [&[&["setxkbmap"], setxkbmap].concat()[..]];
    let mut client = JoinedClient::on(&DesktopConfig { before: &before, ..DesktopConfig::default() });
    client.runs_both_ways_with(A, D);
    let (keys, [all, copy, paste]) = (keys.join(" "), shortcuts);
    assert_eq!(client.says(&format!("key {keys} {CTRL}+{all} {CTRL}+{copy} {END}")), expected);
    assert_eq!(client.says(&format!("key {CTRL}+{paste} {CTRL}+{paste}")), expected.repeat(2));
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_us_keyboard_runs_types_and_pastes() {
    plays_and_types(&["us"], &[A, D], [A, C, V], "ad");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_french_keyboard_runs_types_and_pastes() {
    plays_and_types(&["fr"], &[A, D, TWO, LEFT_BRACKET, E], ["24", C, V], "qdéê");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_russian_keyboard_runs_types_and_pastes() {
    plays_and_types(&["ru"], &[A, D], [A, C, V], "фв");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_keyboard_whose_first_layout_is_not_latin_runs_types_and_pastes() {
    plays_and_types(&["ru,us"], &[A, D], [A, C, V], "фв");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_greek_keyboard_runs_types_accents_and_pastes() {
    plays_and_types(&["gr"], &[SEMICOLON, A, D], [A, C, V], "άδ");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_dvorak_keyboard_runs_by_physical_keys_and_pastes_by_the_letter() {
    plays_and_types(&["us", "-variant", "dvorak"], &[A, D], [A, I, PERIOD], "ae");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_spanish_keyboard_types_with_dead_keys_and_alt_gr() {
    plays_and_types(&["es"], &[APOSTROPHE, E, SEMICOLON, &format!("{ALT_GR}+{TWO}")], [A, C, V], "éñ@");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn an_accent_that_fits_no_letter_is_typed_and_backspace_takes_back_only_a_waiting_one() {
    let keys = [A, APOSTROPHE, D, APOSTROPHE, BACKSPACE, E];
    plays_and_types(&["us", "-variant", "intl"], &keys, [A, C, V], "a'de");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_layout_changed_during_a_match_changes_the_text_and_not_the_controls() {
    let mut client = JoinedClient::on(&DesktopConfig::default());
    client.desktop.run(&["setxkbmap", "ru"]);
    client.runs_both_ways_with(A, D);
    assert_eq!(client.says(&format!("key {A} {D}")), "фв");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn keys_that_version_1_saved_by_their_letters_stay_under_the_same_fingers() {
    let mut client = JoinedClient::on(&DesktopConfig {
        before: &[&["setxkbmap", "us", "-variant", "dvorak"]],
        settings: Some("version = 1\n[keys]\nleft = [\"U\"]\nright = [\"I\"]\n"),
        ..DesktopConfig::default()
    });
    client.runs_both_ways_with(F, G);
    client.until("the places to be saved", |desktop, _| {
        let settings = saved(desktop, "settings.toml");
        ["version = 2", "left = [\"F\"]", "right = [\"G\"]"].iter().all(|line| settings.contains(line))
    });
}
