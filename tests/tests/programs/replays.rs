//! The real server's replays, read by the real lab.

use cinderkeep_engine::Scene;
use cinderkeep_tests::{Player, ServerProcess, program};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn files(dir: &Path) -> Vec<PathBuf> {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn lab_replay(file: &Path) -> Output {
    program("cinderkeep-lab").arg("replay").arg(file).arg("--json").output().unwrap()
}

/// What the lab says of the one replay in `dir`.
fn report(dir: &Path) -> Value {
    let [file] = &files(dir)[..] else { panic!("{:?} is not one file", files(dir)) };
    let output = lab_replay(file);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Plays until the server has run `ticks`, and returns the tick that the player sees then.
fn watch_until(player: &mut Player, ticks: u32) -> u64 {
    let has_come = |scene: &Scene| (scene.tick().0 >= ticks).then_some(scene.tick().0);
    player.play_until("the match to go on", &Default::default(), has_come).into()
}

#[test]
fn a_server_that_is_killed_leaves_all_but_two_seconds_and_one_that_is_stopped_leaves_all() {
    for (signal, is_complete, may_lose) in [("KILL", false, 120), ("TERM", true, 0)] {
        let dir = tempfile::tempdir().unwrap();
        let mut server = ServerProcess::start(&["--bots", "4", "--record", dir.path().to_str().unwrap()]);
        let seen = watch_until(&mut Player::join(server.address(), "Ada"), 200);
        server.signal(signal);
        server.wait();
        let report = report(dir.path());
        assert_eq!(report["complete"], is_complete, "{signal}");
        assert!(report["ticks"].as_u64().unwrap() + may_lose >= seen, "{signal} after tick {seen}: {report}");
    }
}

#[test]
fn a_full_disk_is_one_warning_and_the_match_goes_on_and_what_was_written_opens() {
    let dir = tempfile::tempdir().unwrap();
    // Writes past 32 KiB, a few seconds in, fail as they do on a full disk. They also raise SIGXFSZ, which the server must survive.
    let mut limited = Command::new("sh");
    limited
        .args(["-c", r#"ulimit -f 64 && exec "$@""#, "sh"])
        .arg(program("cinderkeep-server").get_program());
    let flags = ["--bots", "15", "--always-on", "--record", dir.path().to_str().unwrap()];
    let server = ServerProcess::start_as(limited, &flags.map(AsRef::as_ref));
    assert!(server.wait_for_log("recording has stopped").contains("too large"));

    let mut ada = Player::join(server.address(), "Ada");
    let joined = watch_until(&mut ada, 0);
    watch_until(&mut ada, joined as u32 + 90);
    let (report, warnings) = (report(dir.path()), server.log().matches("recording has stopped").count());
    assert!(report["complete"] == false && report["ticks"].as_u64() > Some(0) && warnings == 1, "{report}");
}

#[test]
fn the_lab_reads_back_the_match_that_it_recorded_and_refuses_it_once_damaged() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = program("cinderkeep-lab");
    command.args(["match", "--players", "6", "--seconds", "12", "--json", "--record"]).arg(dir.path());
    let live: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    let replayed = report(dir.path());
    assert!(live["kills"].as_u64() > Some(0) && replayed["complete"] == true);
    assert_eq!((&replayed["kills"], &replayed["final_hash"]), (&live["kills"], &live["final_hash"]));

    let file = &files(dir.path())[0];
    let mut bytes = fs::read(file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 0x10;
    fs::write(file, bytes).unwrap();
    let refused = lab_replay(file);
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(
        refused.status.code() == Some(1) && message.contains(".ckreplay\": it is damaged at byte"),
        "{message}"
    );
}
