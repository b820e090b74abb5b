//! What a player can put into the server's log.

use super::operator::options;
use cinderkeep_session::Destination;
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{Player, ServerProcess, refusal};
use serde_json::Value;

const FORGERY: &str = "Eve\n2026-01-01T00:00:00Z ERROR forged\r\u{1b}[2J\u{9b}\u{85}\u{202e}\u{2028}\"}";
/// The engine cleans a player's name first. The server's own reaches the formatter as it is.
const RAW_NAME: &str = "a\u{2028}b\u{202e}c";

fn log_with_forged_names(format: &str) -> String {
    let server = ServerProcess::start(&["--log-format", format, "--log-level", "debug", "--name", RAW_NAME]);
    let mut options = options(server.address(), "Eve");
    options.destination = Destination::Room("\n\u{1b}[2J\u{202e}".into());
    refusal::<Cinderkeep>(options);
    drop(Player::join(server.address(), FORGERY));
    server.wait_for_log("left");
    let log = server.log();
    assert!(log.chars().all(|it| matches!(it, '\n' | ' '..='~')), "{log:?}");
    log[..log.rfind('\n').unwrap()].into()
}

#[test]
fn a_name_forges_no_line_of_text() {
    let log = log_with_forged_names("text");
    let forged: Vec<_> = log.lines().filter(|line| line.contains("forged")).collect();
    assert!(!forged.is_empty() && forged.iter().all(|line| line.contains(r#" name="Eve 2026"#)), "{log}");
    assert!(log.contains(r#" name="a\u{2028}b\u{202e}c""#), "{log}");
}

#[test]
fn every_line_of_json_parses_and_keeps_a_name_in_its_field() {
    let lines: Vec<Value> =
        log_with_forged_names("json").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let joined = lines.iter().find(|line| line["message"] == "joined").unwrap();
    assert_eq!([&joined["room"], &joined["level"]], ["main", "info"]);
    assert!(joined["name"].as_str().unwrap().ends_with("\"}"), "{joined}");
    assert!(lines.iter().any(|line| line["name"] == RAW_NAME));
}

#[test]
fn a_quiet_log_says_nothing_of_a_join() {
    let server = ServerProcess::start(&["--log-level", "warn"]);
    Player::join(server.address(), "Ada");
    assert!(!server.log().contains("INFO"));
}

#[cfg(unix)]
#[test]
fn a_log_that_nobody_reads_does_not_stop_the_match() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let (mut log, _unread) = UnixStream::pair().unwrap();
    log.set_nonblocking(true).unwrap();
    while log.write(b".").is_ok() {}
    log.set_nonblocking(false).unwrap();

    let (folder, (lines, stdout)) = (tempfile::tempdir().unwrap(), UnixStream::pair().unwrap());
    let mut command = cinderkeep_tests::program("cinderkeep-server");
    command.args(["--bind", "127.0.0.1:0", "--data-dir"]).arg(folder.path());
    let _server = cinderkeep_tests::KillOnDrop(
        command.stdout(OwnedFd::from(stdout)).stderr(OwnedFd::from(log)).spawn().unwrap(),
    );
    lines.set_read_timeout(Some(cinderkeep_tests::PATIENCE)).unwrap();
    let line = BufReader::new(lines).lines().next().unwrap().unwrap();
    Player::join(line.trim_start_matches("listening on ").parse().unwrap(), "Ada").see_players(&["Ada"]);
}
