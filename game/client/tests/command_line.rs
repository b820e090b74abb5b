//! Bad input gets one clear line and the right exit status. None of these needs a display.

use std::net::UdpSocket;
use std::process::Command;

/// The exit status, and the only line on standard error.
fn run(display: Option<&str>, flags: &[&str]) -> (Option<i32>, String) {
    let data_dir = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cinderkeep"));
    command.arg("--data-dir").arg(data_dir.path()).args(flags).env_remove("DISPLAY");
    command.env(cinderkeep_native::NO_MULTICAST, "1");
    let output = command.envs(display.map(|display| ("DISPLAY", display))).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(errors.lines().count(), 1, "{errors}");
    assert!(!errors.contains("panic"), "{errors}");
    (output.status.code(), errors)
}

#[test]
fn wrong_usage_is_named_and_exits_2() {
    for (flags, cause) in [
        (&["--frobnicate"][..], "--frobnicate"),
        (&["--bots", "many"], "many"),
        (&["--link", "rtt=fast"], "rtt"),
        (&["--host", "nowhere"], "nowhere"),
        (&["--connect"], "--connect"),
        (&["--sandbox", "--solo"], "--sandbox"),
        (&["--connect", "127.0.0.1", "--reported-hits"], "--reported-hits"),
        (&["--connect", "127.0.0.1", "--mode", "teams"], "--mode"),
        (&["--solo", "--bots", "1023"], "1022"),
        (&["--spectate"], "--connect"),
        (&["--room", "duel"], "--connect"),
        (&["--quick-match", "--solo"], "--quick-match"),
        (&["--solo", "--upnp"], "--upnp"),
        (&["--sandbox", "--spectate"], "--spectate"),
        (&["--replay", "final.ckreplay", "--solo"], "--replay"),
        (&["--replay", "final.ckreplay", "--map", "keep"], "--map"),
        (&["--rotation", "keep,moat"], "moat"),
        (&["--skill", "godlike"], "godlike"),
        (&["--solo", "--connect", "127.0.0.1"], "--solo"),
        (&["--connect", "127.0.0.1", "--bots", "2", "--map", "keep"], "--bots"),
    ] {
        let (status, line) = run(None, flags);
        assert_eq!(status, Some(2), "{line}");
        assert!(line.contains(cause), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_says_so_and_exits_1() {
    let folder = tempfile::tempdir().unwrap();
    let dead_socket = folder.path().join("gone");
    for (display, flags) in [
        (None, &[][..]),
        (None, &["--solo"]),
        (None, &["--sandbox"]),
        (None, &["--host", "127.0.0.1:0"]),
        (dead_socket.to_str(), &[]),
    ] {
        let (status, line) = run(display, flags);
        assert_eq!(status, Some(1), "{line}");
        // A machine without X's libraries fails one step sooner.
        assert!(line.contains("DISPLAY") || line.contains("libX11"), "{line}");
    }
}

#[test]
fn an_unknown_map_is_named_and_exits_2() {
    let (status, line) = run(None, &["--solo", "--map", "atlantis"]);
    assert_eq!(status, Some(2), "{line}");
    assert!(line.contains("atlantis") && line.contains("foundry"), "{line}");
}

#[test]
fn a_file_that_cannot_be_played_is_named_and_exits_1_before_a_display_is_needed() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, name) in
        [(&["--replay"][..], "a b.ckreplay"), (&["--solo", "--map"], "a b.tmx"), (&["--map"], "c.tmx")]
    {
        let file = folder.path().join(name);
        for _missing_and_then_damaged in 0..2 {
            let (status, line) = run(None, &[flags, &[file.to_str().unwrap()]].concat());
            assert_eq!(status, Some(1), "{line}");
            assert!(line.contains(name) && !line.contains("DISPLAY"), "{line}");
            std::fs::write(&file, "a shopping list").unwrap();
        }
    }
}

#[test]
fn hosting_on_a_port_in_use_names_it_and_exits_1() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let (status, line) = run(None, &["--host", &address.to_string()]);
    assert_eq!(status, Some(1), "{line}");
    assert!(line.contains(&address.port().to_string()), "{line}");
}
