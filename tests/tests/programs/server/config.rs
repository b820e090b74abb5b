//! The config file, as an operator uses it.

use super::operator::{folder_with, outcome};
use cinderkeep_engine::JoinRequest;
use cinderkeep_native::recording::{self, open_replay};
use cinderkeep_quic::rooms::query;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_session::Destination;
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{Player, ServerProcess, YARD, program, refusal};
use std::fs;

/// The status, standard output and standard error.
fn run(arguments: &[&str]) -> (i32, String, String) {
    outcome(program("cinderkeep-server").args(arguments))
}

fn config(contents: impl AsRef<[u8]>) -> (tempfile::TempDir, String) {
    folder_with("server.toml", contents)
}

#[test]
fn the_printed_default_serves_one_room_and_the_goals_pool() {
    let (_folder, file) = config(run(&["default-config"]).1);
    let server = ServerProcess::start(&["--config", &file]);
    let status = query(&server.address().to_string()).unwrap().status;
    let (room, pool) = (&status.rooms[0], &status.pools[0]);
    assert_eq!((&*room.name, room.seats, &*pool.name, pool.least, pool.most), ("main", 16, "goals", 2, 4));
}

#[cfg(unix)]
#[test]
fn a_file_and_flags_shape_the_rooms_and_sigterm_finishes_the_replay_of_each() {
    let text = "name = 'Zoë’s'\nmax_players = 3\nrecord = 'replays'\n\
        [rooms.yard]\nmap = 'yard, old.tmx'\nrotation = ['yard, old.tmx']\n\
        [rooms.duel]\nmax_players = 2\nnetcode = 'rollback'\n[pools]";
    let (folder, file) = config(text);
    fs::write(folder.path().join("yard, old.tmx"), YARD).unwrap();
    let mut server = ServerProcess::start(&["--config", &file, "--max-players", "5"]);
    let status = query(&server.address().to_string()).unwrap().status;
    let rooms: Vec<_> = status.rooms.iter().map(|it| (it.seats, &*it.netcode, &*it.labels["map"])).collect();
    assert_eq!(rooms, [(5, "snapshots", "yard, old"), (2, "rollback", "keep")]);
    assert_eq!((&*status.name, status.pools.len()), ("Zoë’s", 0));

    let players = ["yard", "duel"].map(|room| Player::join_room(server.address(), "Ada", room));
    server.signal("TERM");
    assert_eq!(server.wait().code(), Some(0));
    for mut player in players {
        assert_eq!(player.closed_for(), "the server was shut down");
    }
    let replays = recording::list(&folder.path().join("replays")).replays;
    assert_eq!(replays.len(), 2);
    assert!(replays.iter().all(|it| open_replay(&it.path).unwrap().is_complete()));
}

#[test]
fn a_file_from_windows_means_what_a_plain_one_does() {
    let plain = "# Grüße\nname = \"Zoë\"\nbots = 3\n[rooms.a]\nmode = \"teams\"\n";
    let check = |bytes: &[u8]| run(&["check-config", &config(bytes).1]);
    let expected = check(plain.as_bytes());
    assert!(expected.0 == 0 && expected.1.contains("Zoë") && expected.1.contains("teams"), "{expected:?}");
    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let powershell: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &powershell, plain.replace('\n', "\r").as_bytes()] {
        assert_eq!(check(bytes), expected);
    }
}

#[test]
fn a_file_in_windows_1251_is_refused_with_the_line_and_the_fix() {
    let (_folder, file) = config(b"bind = '127.0.0.1:0'\r\nname = \"\xca\xf0\xe5\xef\xee\xf1\xf2\xfc\"\r\n");
    let message = format!("error: {file}, line 2: this is not UTF-8 text: save the file as UTF-8\n");
    for command in ["check-config", "--config"] {
        assert_eq!(run(&[command, &file]), (1, String::new(), message.clone()));
    }
}

#[test]
fn a_password_in_the_only_table_keeps_out_everyone_who_lacks_it() {
    const NOBODY: &str = "nobody can get in without a password";
    for table in ["[rooms.main]", "[pools.goals]"] {
        let (_folder, file) = config(format!("{table}\npassword = 'sesame'\n"));
        assert!(run(&["check-config", &file]).1.contains(NOBODY));
        let server = ServerProcess::start(&["--config", &file]);
        server.wait_for_log(NOBODY);
        let options = |request| ConnectOptions::new(server.address().to_string(), request, Trust::Any);
        for destination in [Destination::Any, Destination::QuickMatch(None), Destination::Room("main".into())]
        {
            for is_spectator in [false, true] {
                let mut stranger = options(JoinRequest::new("Eve").spectating(is_spectator));
                stranger.destination = destination.clone();
                refusal::<Cinderkeep>(stranger);
            }
        }
        assert!(query(&server.address().to_string()).unwrap().status.needs_password, "{table}");
        Player::join_with(options(JoinRequest::new("Ada").with_password(Some("sesame".into()))));
    }
}

#[test]
fn the_check_and_the_log_count_who_needs_no_password_and_warn_of_bots_without_seats() {
    const OPEN: &str = "up to 32 people (16 players, 16 watching) can get in without a password";
    const BOTS: &str = "room main: only 16 of the 254 bots can play";
    let (_folder, file) = config("bots = 254\n[rooms.main]");
    let (status, out, error) = run(&["check-config", &file]);
    assert!(
        status == 0 && out.contains(OPEN) && error.starts_with(&format!("warning: {BOTS}")),
        "{out}{error}"
    );
    assert!(ServerProcess::start(&["--config", &file]).log().contains(OPEN));
    for flags in [["--config", &file], ["--bots", "254"]] {
        assert!(ServerProcess::start(&flags).wait_for_log(BOTS).contains("WARN"));
    }
}

#[test]
fn errors_name_their_file_and_line_and_nothing_is_written() {
    let (folder, file) =
        config("bind = '127.0.0.1:0'\ndata_dir = 'data'\nrecord = 'replays'\nbot = 2\nmap = 'kep'\n");
    for (command, expected) in [("--config", 2), ("check-config", 1)] {
        let (status, out, error) = run(&[command, &file]);
        let lines: Vec<_> = error.lines().collect();
        assert_eq!((status, &*out, lines.len()), (expected, "", 2), "{error}");
        assert_eq!(lines[0], format!("error: {file}, line 4: unknown key \"bot\"; did you mean \"bots\"?"));
        assert!(lines[1].contains("line 5") && lines[1].ends_with("did you mean \"keep\"?"), "{error}");
    }
    fs::write(&file, "data_dir = 'data'\nrecord = 'replays'").unwrap();
    assert_eq!(run(&["check-config", &file]).0, 0);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    let (status, _, error) = run(&["check-config", &format!("{file}.txt")]);
    assert!(status == 1 && error.contains("server.toml.txt"), "{error}");
}

#[test]
fn check_config_warns_of_a_maps_typo_and_of_a_quick_match_without_room() {
    let typo = r#"<object id="3" type="spwan" x="96" y="96"><point/></object></objectgroup>"#;
    let (_folder, map) = folder_with("yard.tmx", YARD.replace("</objectgroup>", typo));
    let check = |text: &str| run(&["check-config", &config(text).1]);
    let (status, _, error) = check(&format!("rotation = ['keep', '{map}']"));
    assert!(status == 0 && error.starts_with("warning: ") && error.contains("yard.tmx: "), "{error}");
    assert!(error.contains("is ignored"), "{error}");

    assert!(check("max_rooms = 1").2.starts_with("warning: quick match can open no room"));
    assert_eq!([check("max_rooms = 2").2, check("max_rooms = 1\n[pools]").2], ["", ""]);
}

#[test]
fn no_output_shows_the_password() {
    let (_folder, file) = config("password = 'open sesame'\nlog_level = 'debug'");
    assert!(run(&["check-config", &file]).1.contains("with a password"));
    let server = ServerProcess::start(&["--config", &file]);
    let stray = run(&["--bind", "127.0.0.1:0", "--password", "open", "sesame"]);
    assert_eq!(stray.0, 2);
    for text in [server.log(), run(&["check-config", &file]).1, stray.2] {
        assert!(!text.contains("sesame"), "{text}");
    }
}
