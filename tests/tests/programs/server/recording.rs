//! The server's flags for replays.

use super::operator::{assert_fails, folder_with};
use cinderkeep_native::recording::{self, open_replay};
use cinderkeep_tests::{Player, ServerProcess, program, wait_for};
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
        let replay = open_replay(&listed[0].path).unwrap();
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
    let rooms = "[rooms.usual]\nrecord = 'usual'\n[rooms.on]\nrecord = 'on'\nalways_on = true\n";
    let (folder, config) = folder_with("server.toml", format!("bots = 2\n{rooms}"));
    let _server = ServerProcess::start(&["--config", &config]);
    let has_a_second =
        || recording::list(&folder.path().join("on")).replays.iter().any(|it| it.duration.as_secs() > 0);
    wait_for("a second of replay", || has_a_second().then_some(()));
    assert_eq!(fs::read_dir(folder.path().join("usual")).unwrap().count(), 0);
}

#[test]
fn a_folder_that_cannot_be_recorded_in_is_one_line_and_status_1() {
    let (folder, _) = folder_with("taken", "a file");
    let mut server = program("cinderkeep-server");
    server.args(["--bind", "127.0.0.1:0", "--data-dir", "data", "--record", "taken"]);
    assert_fails(server.current_dir(folder.path()), 1, "taken");
}
