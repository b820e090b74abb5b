//! What an operator sees of the server.

use super::operator::{assert_fails, folder_with, reply};
use cinderkeep_sim::{Input, PlayerSession};
use cinderkeep_tests::{Player, ServerProcess, program};
use std::{fs, net::UdpSocket, path::Path, process::Command};

/// Runs a server that must not start, and gives its one line.
#[track_caller]
fn failure(status: i32, data_dir: &Path, flags: &[&str], cause: &str) -> String {
    let mut command = program("cinderkeep-server");
    if !flags.contains(&"--bind") {
        command.args(["--bind", "127.0.0.1:0"]);
    }
    assert_fails(command.arg("--data-dir").arg(data_dir).args(flags), status, cause)
}

#[test]
fn a_wrong_flag_or_value_is_one_line_and_status_2_and_leaves_no_file() {
    let dir = tempfile::tempdir().unwrap();
    let too_far = if cfg!(feature = "lag-compensation") { "1000" } else { "--features lag-compensation" };
    for (flags, cause) in [
        (&["--max-player", "4"][..], "--max-players"),
        (&["--bots"], "--bots"),
        (&["--bots", "-1"], "--bots"),
        (&["--bind", "here"], "IP:PORT"),
        (&["--map", "no\nwhere"], "keep"),
        (&["--mode", "tag"], "deathmatch, teams"),
        (&["--netcode", "ggpo"], "lockstep, adaptive"),
        (
            &["--netcode", "paced", "--max-rewind-ms", "400"],
            "lag compensation works only with the netcode snapshots",
        ),
        (
            &["--netcode", "rollback", "--reported-hits"],
            "--reported-hits does not go with the netcode rollback",
        ),
        (&["--netcode", "adaptive", "--max-kbps", "64"], "budget"),
        (&["--input-delay-ms", "100"], "--input-delay-ms does not go with the netcode snapshots"),
        (&["--netcode", "lockstep", "--input-delay-ms", "1001"], "1 to 1000 ms"),
        (&["--netcode", "rollback", "--guess-decay", "NaN"], "0 to 100%"),
        (&["--skill", "0"], "easy, normal, hard"),
        (&["--rotation", "keep,"], "--rotation"),
        (&["--rotation", "keep,moat"], "foundry"),
        (&["--time-limit", "5m"], "--time-limit"),
        (&["--max-players", "1025"], "1024"),
        (&["--tick-rate", "19"], "20 to 128"),
        (&["--tick-rate", "30", "--snapshot-rate", "31"], "snapshot rate"),
        (&["--max-rewind-ms", "1001"], too_far),
        (&["--max-kbps", "15"], "from 16 to 1000000"),
        (&["--max-kbps", "4294967295"], "from 16 to 1000000"),
        (&["--max-kbps", "64k"], "--max-kbps"),
        (&["--reported-hits=yes"], "--reported-hits"),
        (&["--record-max-mb", "5"], "--record"),
        (&["--record", "replays", "--record-max-mb", "much"], "--record-max-mb"),
        (&["--max-spectators", "129"], "128"),
        (&["--password", ""], "--password"),
    ] {
        failure(2, dir.path(), flags, cause);
    }
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn a_port_in_use_is_one_line_and_status_1() {
    let (dir, taken) = (tempfile::tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap().to_string();
    assert!(failure(1, dir.path(), &["--bind", &address], "in use").contains(&address));
}

#[test]
fn a_damaged_identity_or_a_file_as_data_folder_is_one_line_and_status_1() {
    let (dir, file) = folder_with("identity.toml", "version = ");
    for data_dir in [dir.path(), file.as_ref()] {
        failure(1, data_dir, &[], &file);
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "version = ");
}

#[test]
fn help_and_version_go_to_standard_output() {
    for (flag, text) in [("--help", "--max-rewind-ms"), ("--version", env!("CARGO_PKG_VERSION"))] {
        assert!(reply(program("cinderkeep-server").arg(flag)).contains(text));
    }
}

#[test]
fn the_flags_shape_the_match_that_a_player_gets() {
    let server = ServerProcess::start(&["--tick-rate", "30", "--snapshot-rate", "10", "--bots", "2"]);
    let mut ada = Player::join(server.address(), "Ada");
    let info = ada.remote().client().info().unwrap();
    assert_eq!((info.tick_rate.hz(), info.snapshot_rate), (30, 10));
    ada.play_until("two bots", &Input::default(), |scene| {
        (scene.world().iter::<PlayerSession>().count() == 3).then_some(())
    });
}

#[test]
fn the_log_and_the_player_are_told_whether_lag_compensation_is_on() {
    for (flags, on) in [(&[][..], cfg!(feature = "lag-compensation")), (&["--max-rewind-ms", "0"], false)] {
        let server = ServerProcess::start(flags);
        assert!(server.log().contains(if on { "lag compensation is on" } else { "lag compensation is off" }));
        let ada = Player::join(server.address(), "Ada");
        assert_eq!(ada.remote().client().info().unwrap().lag_compensation(), on);
    }
}

#[test]
fn the_log_and_the_player_are_told_whether_hits_are_reported() {
    for (flags, on) in [(&[][..], false), (&["--reported-hits"], true)] {
        let server = ServerProcess::start(flags);
        assert_eq!(server.log().contains("reported hits are on"), on);
        let ada = Player::join(server.address(), "Ada");
        assert_eq!(ada.remote().client().game().unwrap().has_reported_hits(), on);
    }
}

#[test]
fn a_player_can_join_on_the_smallest_budget() {
    let server = ServerProcess::start(&["--max-kbps", "16"]);
    Player::join(server.address(), "Ada").see_players(&["Ada"]);
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hang_up_ends_nothing() {
    let mut nohup = Command::new("nohup");
    nohup.arg(program("cinderkeep-server").get_program()).stdin(std::process::Stdio::null());
    let server = ServerProcess::start_as(nohup, &[]);
    server.signal("HUP");
    Player::join(server.address(), "Ada").see_players(&["Ada"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_to_stop_tells_the_players_and_exits_with_status_0() {
    for signal in ["INT", "TERM"] {
        let mut server = ServerProcess::start(&[]);
        let players = ["Ada", "Bo"].map(|name| Player::join(server.address(), name));
        server.signal(signal);
        assert_eq!(server.wait().code(), Some(0));
        for mut player in players {
            assert_eq!(player.closed_for(), "the server was shut down");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_a_terminal_a_hang_up_stops_the_server() {
    let mut command = Command::new("sh");
    command.args(["-c", r#"exec "$0" "$@" </dev/ptmx"#]).arg(program("cinderkeep-server").get_program());
    let mut server = ServerProcess::start_as(command, &[]);
    let mut ada = Player::join(server.address(), "Ada");
    server.signal("HUP");
    assert_eq!((server.wait().code(), ada.closed_for()), (Some(0), "the server was shut down".into()));
}

#[test]
fn the_server_depends_on_no_graphics_or_sound_library() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "tree",
        "--package=cinderkeep-server",
        "--all-features",
        "--edges=normal,build",
        "--prefix=none",
    ]);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    let crates: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"quinn"), "{tree}");
    for part in
        ["macroquad", "miniquad", "egui", "winit", "wgpu", "glow", "x11", "wayland", "sdl", "rodio", "cpal"]
    {
        assert!(!crates.iter().any(|name| name.contains(part)), "the server depends on {part}");
    }
}

#[test]
fn the_servers_binary_holds_the_maps_and_no_art_or_sound() {
    let binary = fs::read(program("cinderkeep-server").get_program()).unwrap();
    let (mut folders, mut searched) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets")], 0);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let kind = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
            if path.is_dir() {
                folders.push(path);
            } else if ["tmx", "png", "wav", "ttf"].contains(&kind) {
                let is_inside = memchr::memmem::find(&binary, &fs::read(&path).unwrap()).is_some();
                let is_served = path.parent().unwrap().ends_with("maps") && !path.ends_with("training.tmx");
                assert_eq!(is_inside, is_served, "{path:?}");
                searched += 1;
            }
        }
    }
    assert!(searched > 40, "{searched}");
}
