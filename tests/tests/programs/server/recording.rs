//! The server's flags for replays.

use cinderkeep_host::recording::{self, Replay};
use cinderkeep_tests::{Player, ServerProcess, program, run_to_end, wait_for};
use std::{fs, path::Path};

/// Plays a moment on a recording server, and stops it with `signal`.
#[cfg(unix)]
fn record(folder: &Path, flags: &[&str], signal: &str) {
    let mut server =
        ServerProcess::start(&[&["--bots", "2", "--record", folder.to_str().unwrap()], flags].concat());
    Player::join(server.address(), "Ada").see_players(&["Ash Bot", "Flint Bot", "Ada"]);
    server.signal(signal);
    assert_eq!(server.wait().code(), Some(0));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_leave_a_complete_replay() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let replays = folder.path().join("new folder/replays");
        record(&replays, &[], signal);
        let listed = recording::list(&replays).replays;
        assert_eq!(listed.len(), 1);
        let replay = Replay::open(&listed[0].path).unwrap();
        assert!(replay.is_complete() && !replay.duration().is_zero(), "{signal}");
    }
}

#[cfg(unix)]
#[test]
fn the_cap_deletes_the_oldest_replay_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), &[], "TERM");
    let (old, notes) =
        (recording::list(folder.path()).replays.remove(0).path, folder.path().join("notes.txt"));
    for path in [&notes, &old] {
        let file = fs::File::options().create(true).append(true).open(path).unwrap();
        file.set_len(2_000_000).unwrap();
    }
    record(folder.path(), &["--record-max-mb", "1"], "TERM");
    let left =
        wait_for("one replay", || Some(recording::list(folder.path()).replays).filter(|it| it.len() == 1));
    assert!(fs::metadata(&left[0].path).unwrap().len() < 1_000_000 && notes.exists());
}

#[test]
fn bots_in_an_empty_room_are_recorded_only_if_it_is_always_on() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("server.toml");
    let rooms = "[rooms.usual]\nrecord = 'usual'\n[rooms.on]\nrecord = 'on'\nalways_on = true\n";
    fs::write(&config, format!("bots = 2\n{rooms}")).unwrap();
    let _server = ServerProcess::start(&["--config", config.to_str().unwrap()]);
    let has_a_second =
        || recording::list(&folder.path().join("on")).replays.iter().any(|it| it.duration.as_secs() > 0);
    wait_for("a second of replay", || has_a_second().then_some(()));
    assert_eq!(fs::read_dir(folder.path().join("usual")).unwrap().count(), 0);
}

#[test]
fn a_folder_that_cannot_be_recorded_in_is_one_line_and_status_1() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("taken"), "a file").unwrap();
    let mut server = program("cinderkeep-server");
    server.args(["--bind", "127.0.0.1:0", "--data-dir", "data", "--record", "taken"]);
    let output = run_to_end(server.current_dir(folder.path()));
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{error}");
    assert!(error.contains("taken") && output.stdout.is_empty(), "{error}");
}

#[cfg(unix)]
#[test]
fn a_match_goes_on_past_the_systems_limit_on_a_files_size() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = std::process::Command::new("sh");
    // In blocks of 512 bytes, which leaves room for the identity.
    limited.args(["-c", r#"ulimit -f 8 && exec "$@""#, "sh"]).arg(program("cinderkeep-server").get_program());
    let replays = folder.path().to_str().unwrap();
    let flags = ["--bots", "8", "--always-on", "--record", replays];
    let server = ServerProcess::start_as(limited, &flags.map(AsRef::as_ref));
    server.wait_for_log("too large");
    Player::join(server.address(), "Ada");
}
