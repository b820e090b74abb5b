//! The operator's commands, given to the real server.

mod bans;
mod console;

use super::operator::{assert_fails, folder_with, json, options, reply};
use cinderkeep_engine::Watch;
use cinderkeep_sim::{ChatLine, Cinderkeep, Input};
use cinderkeep_tests::{Player, ServerProcess, program, refusal, wait_for};
use std::fs;

fn join(server: &ServerProcess, room: &str, name: &str) -> Player {
    Player::join_room(server.address(), name, room)
}

fn two_rooms() -> ServerProcess {
    let (_folder, config) = folder_with("server.toml", "[rooms.east]\n[rooms.west]\n");
    ServerProcess::start(&["--config", &config])
}

#[test]
fn namesakes_in_two_rooms_are_told_apart_by_their_ids() {
    let server = two_rooms();
    let (mut east, mut west) = (join(&server, "east", "Ada"), join(&server, "west", "Ada"));
    let status = json(&server, "status");
    let ids: Vec<_> =
        status["people"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect();
    assert_eq!(ids, ["east/1", "west/1"]);
    assert!(status["people"][0]["address"].as_str().unwrap().starts_with("127.0.0.1:"));

    assert_fails(&mut server.admin(&["kick", "ada"]), 1, "could be \"Ada\" (east/1) or \"Ada\" (west/1)");
    assert_eq!(
        reply(&mut server.admin(&["kick", "west/1", "too", "loud"])),
        "kicked \"Ada\" (west/1): too loud\n"
    );
    assert_eq!(west.closed_for(), "you were kicked from this server: too loud");
    assert!(server.wait_for_log("admin: kicked").contains("127.0.0.1:"));
    east.see_players(&["Ada"]);

    let _namesake = join(&server, "east", "Ada");
    assert_fails(
        &mut server.admin(&["kick", "Ada", "2"]),
        1,
        "could be \"Ada\" (east/1) or \"Ada 2\" (east/2)",
    );
    assert_eq!(reply(&mut server.admin(&["kick", "Ada 2"])), "kicked \"Ada 2\" (east/2)\n");
}

#[test]
fn chat_and_map_changes_reach_only_the_named_room() {
    let server = two_rooms();
    let mut players = ["east", "west"].map(|room| join(&server, room, "Ada"));
    reply(&mut server.admin(&["say", "--room", "west", "only", "here"]));
    reply(&mut server.admin(&["say", "it's \"late\""]));
    for (player, expected) in
        players.iter_mut().zip([&["it's \"late\""][..], &["only here", "it's \"late\""]])
    {
        let (mut watch, mut received) = (Watch::<Vec<String>>::new(), Vec::new());
        watch.on_rpc::<ChatLine>(|received, line, _| received.push(line.text.clone()));
        player.play_until("the last line", &Input::default(), |scene| {
            watch.dispatch(scene, &mut received);
            received.iter().any(|line| line.contains("late")).then_some(())
        });
        assert_eq!(received, expected);
    }

    assert_fails(&mut server.admin(&["map", "depths"]), 1, "name one of the rooms: east, west");
    assert_fails(&mut server.admin(&["map", "north", "depths"]), 1, "no room \"north\"");
    assert_fails(&mut server.admin(&["map", "west", "nowhere"]), 1, "nowhere");
    reply(&mut server.admin(&["map", "west", "depths"]));
    wait_for("the new map", || (json(&server, "status")["rooms"][1]["map"] == "depths").then_some(()));
    assert_eq!(json(&server, "status")["rooms"][0]["map"], "keep");
}

#[test]
fn a_name_cannot_forge_a_line_or_have_a_range_banned() {
    let server = ServerProcess::start(&[]);
    let _clients =
        [Player::spectate(server.address(), "a\nb\u{1b}[2J\u{9b}"), join(&server, "main", "10.0.0.0/8")];
    let status = reply(&mut server.admin(&["status"]));
    assert!(!status.contains(|it: char| it.is_control() && it != '\n'), "{status:?}");
    assert_eq!(status.lines().skip_while(|line| !line.starts_with("ID ")).count(), 3, "{status}");
    assert_fails(&mut server.admin(&["ban", "10.0.0.0/8"]), 1, "also the name of");
    let _inside_the_range = join(&server, "main", "0.0.0.0/0");
    assert_fails(&mut server.admin(&["ban", "0.0.0.0/0"]), 1, "also the name of");
    assert_eq!(json(&server, "bans")["bans"], serde_json::json!([]));
}

#[test]
fn a_draining_server_refuses_newcomers_and_ends_with_its_last_player() {
    let mut server = ServerProcess::start(&[]);
    let mut ada = join(&server, "main", "Ada");
    assert!(reply(&mut server.admin(&["drain"])).starts_with("draining"));
    refusal::<Cinderkeep>(options(server.address(), "Bob"));
    ada.see_players(&["Ada"]);
    assert_eq!(json(&server, "status")["draining"], true);
    drop(ada);
    assert!(server.wait().success());
    assert_fails(&mut server.admin(&["status"]), 1, "no server is running");
}

#[test]
fn a_drain_with_a_limit_sends_away_a_player_who_stays() {
    let mut server = ServerProcess::start(&[]);
    let (mut ada, asked) = (join(&server, "main", "Ada"), std::time::Instant::now());
    assert!(reply(&mut server.admin(&["drain", "1s"])).contains("in 1s at the latest"));
    assert_eq!(ada.closed_for(), "the server was shut down");
    assert!(asked.elapsed().as_secs() >= 1 && server.wait().success());
}

#[test]
fn a_second_drain_reports_the_deadline_that_holds() {
    let server = ServerProcess::start(&[]);
    let _ada = join(&server, "main", "Ada");
    for (command, deadline) in [
        (&["drain", "2h 59m"][..], "in 2h 59m at"),
        (&["drain", "9h"], "in 2h "),
        (&["drain"], "in 2h "),
        (&["drain", "1h"], "in 1h at"),
    ] {
        let reply = reply(&mut server.admin(command));
        assert!(reply.contains(deadline), "{reply}");
    }
    reply(&mut server.admin(&["drain", "cancel"]));
    assert!(!reply(&mut server.admin(&["drain"])).contains("at the latest"));
}

#[test]
fn from_another_folder_only_the_secret_gets_in() {
    let (server, stranger) = (ServerProcess::start(&[]), ServerProcess::start(&[]));
    let (home, file) = (tempfile::tempdir().unwrap(), server.data_dir().join("admin-secret.toml"));
    let connect = |to: &ServerProcess| {
        let mut command = program("cinderkeep-server");
        command
            .args(["admin", "bans", "--connect", &to.address().to_string(), "--data-dir"])
            .arg(home.path());
        command.env_remove("CINDERKEEP_ADMIN_SECRET");
        command
    };
    let text = fs::read_to_string(&file).unwrap();
    let secret = text.split('"').nth(1).unwrap();
    let bare = home.path().join("secret.txt");
    fs::write(&bare, format!("\u{feff}{secret}\r\n")).unwrap();

    assert_fails(&mut connect(&server), 1, "no secret for");
    assert_fails(connect(&server).env("CINDERKEEP_ADMIN_SECRET", "0".repeat(64)), 1, "secret is wrong");
    assert_fails(connect(&stranger).arg("--secret-file").arg(&file), 1, "certificate");
    assert_eq!(reply(connect(&server).env("CINDERKEEP_ADMIN_SECRET", secret)), "nobody is banned\n");
    for file in [file, bare] {
        assert_eq!(reply(connect(&server).arg("--secret-file").arg(file)), "nobody is banned\n");
    }
    assert!(!server.log().contains(secret));
}

#[test]
fn servers_that_share_a_folder_must_be_told_apart_and_wrong_usage_needs_none() {
    let first = ServerProcess::start(&[]);
    let second = ServerProcess::start(&["--data-dir", first.data_dir().to_str().unwrap()]);
    assert_fails(&mut first.admin(&["stop"]), 1, "several servers");
    reply(&mut first.admin(&["--connect", &second.address().to_string(), "status"]));
    assert_fails(&mut first.admin(&["stauts"]), 2, "did you mean `status`?");
    assert_fails(&mut first.admin(&["ban", "Ada", "10"]), 2, "no duration");
    assert!(reply(&mut first.admin(&["help", "ban"])).starts_with("ban PLAYER"));
}

#[cfg(unix)]
#[test]
fn the_systemd_units_command_starts_a_server_that_admin_finds() {
    let unit = include_str!("../../../../../server/cinderkeep-server.service");
    let line = unit.lines().find_map(|line| line.strip_prefix("ExecStart=")).unwrap();
    let root = tempfile::tempdir().unwrap();
    let rooted = |word: &str| {
        format!("{}{word}", if word.starts_with('/') { root.path().to_str().unwrap() } else { "" })
    };
    fs::create_dir_all(rooted("/etc/cinderkeep")).unwrap();
    let config = reply(program("cinderkeep-server").arg("default-config"));
    fs::write(rooted("/etc/cinderkeep/server.toml"), config).unwrap();
    let arguments: Vec<String> = line.split(' ').skip(1).map(rooted).collect();
    let _server = ServerProcess::start(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    let data_dir = rooted("/var/lib/cinderkeep");
    reply(program("cinderkeep-server").args(["admin", "--data-dir", &data_dir, "status"]));
}
