use super::*;
use serde_json::{Value, json};
use std::io::{Read, Seek};
use std::{process::Command, sync::Arc};

const FORGERY: &str =
    "é\n2026 ERROR x\r\0\u{1b}[2J\u{7f}\u{85}\u{9b}\u{2028}\u{2029}\u{202e}\u{2066}\u{200f}\" admin=true \\";

fn logged(log_level: LogLevel, log_format: Format, events: impl FnOnce()) -> String {
    let file = Arc::new(tempfile::tempfile().unwrap());
    tracing::subscriber::with_default(subscriber(&LogFlags { log_level, log_format }, file.clone()), events);
    let mut log = String::new();
    (&*file).rewind().and_then(|()| (&*file).read_to_string(&mut log)).unwrap();
    log
}

#[track_caller]
fn assert_one_harmless_line(log: &str) {
    let line = log.strip_suffix('\n').unwrap();
    assert!(line.chars().all(|it| matches!(it, ' '..='~' | 'é')), "{line:?}");
}

fn forge_everywhere() {
    let _room = tracing::info_span!("room", room = %FORGERY).entered();
    tracing::info!(plain = FORGERY, debug = ?FORGERY, display = %FORGERY, "said {FORGERY}");
}

#[test]
fn no_way_of_logging_text_forges_a_line_a_field_or_an_escape() {
    let log = logged(LogLevel::Info, Format::Text, forge_everywhere);
    assert_one_harmless_line(&log);
    let escaped = r#""é\n2026 ERROR x\r\u{0}\u{1b}[2J\u{7f}\u{85}\u{9b}\u{2028}\u{2029}\u{202e}\u{2066}\u{200f}\" admin=true \\""#;
    let debug = format!("{:?}", format!("{FORGERY:?}"));
    assert!(log.ends_with(&format!(" plain={escaped} debug={debug} display={escaped} room={escaped}\n")));
}

#[test]
fn json_is_as_harmless_and_gives_the_text_back_exactly() {
    let log = logged(LogLevel::Info, Format::Json, forge_everywhere);
    assert_one_harmless_line(&log);
    let line: Value = serde_json::from_str(&log).unwrap();
    for field in ["plain", "display", "room"] {
        assert_eq!(line[field], FORGERY, "{field}");
    }
    assert_eq!(line["debug"], format!("{FORGERY:?}"));
    assert_eq!(line["message"], format!("said {FORGERY}"));
}

#[test]
fn json_keeps_numbers_and_no_field_replaces_the_level() {
    let log =
        logged(LogLevel::Info, Format::Json, || tracing::warn!(seats = 4, on = true, level = "x", "hi"));
    let mut line: Value = serde_json::from_str(&log).unwrap();
    assert!(line["time"].take().as_str().unwrap().ends_with('Z'));
    assert_eq!(
        line,
        json!({"time": null, "level": "warn", "message": "hi", "seats": 4, "on": true, "level_": "x"})
    );
}

#[test]
fn a_long_value_is_cut_between_characters() {
    let log = logged(LogLevel::Info, Format::Text, || tracing::info!(name = "€".repeat(9_000), after = 1));
    assert!(log.len() < 1_100 && log.ends_with("€…\" after=1\n"), "{log}");
}

#[test]
fn the_level_drops_lesser_lines_and_keeps_the_room() {
    let events = || {
        let _room = tracing::info_span!("room", room = "main").entered();
        tracing::debug!(target: "quinn", "packet");
        tracing::debug!("detail");
        tracing::info!("news");
        tracing::warn!("trouble");
    };
    for (level, lines) in
        [(LogLevel::Error, 0), (LogLevel::Warn, 1), (LogLevel::Info, 2), (LogLevel::Debug, 3)]
    {
        let log = logged(level, Format::Text, events);
        assert_eq!((log.lines().count(), log.matches(" room=\"main\"").count()), (lines, lines), "{log}");
    }
}

/// The hook belongs to the whole process, so this test runs itself again in another.
#[test]
fn a_panic_that_quotes_a_player_is_one_harmless_line() {
    const IS_CHILD: &str = "CINDERKEEP_TEST_PANIC";
    if std::env::var_os(IS_CHILD).is_some() {
        let _log = start_log(&LogFlags::default());
        return assert!(std::thread::spawn(|| panic!("no {FORGERY}")).join().is_err());
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["a_panic_that_quotes", "--nocapture"]).env(IS_CHILD, "1").env("RUST_BACKTRACE", "0");
    let log = String::from_utf8(child.output().unwrap().stderr).unwrap();
    assert_one_harmless_line(&log);
    assert!(log.contains(r#"ERROR panicked cause="no é\n2026"#) && log.contains("tests.rs:"), "{log}");
}
