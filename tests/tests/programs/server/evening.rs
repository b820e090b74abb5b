//! An operator changes a running server, and keeps a record of it.

use super::operator::*;
use cinderkeep_engine::JoinRequest;
use cinderkeep_host::PlayerSecret;
use cinderkeep_quic::ConnectOptions;
use cinderkeep_session::Destination;
use cinderkeep_sim::control::MatchCommand;
use cinderkeep_sim::{Cinderkeep, GiveUp, Mode, Say};
use cinderkeep_tests::{Player, ServerProcess, refusal, wait_for};
use serde_json::Value;
use std::fs;

fn with_key(server: &ServerProcess, name: &str) -> ConnectOptions {
    let mut options = options(server.address(), name);
    options.request = PlayerSecret([name.as_bytes()[0]; 32]).prove_in(JoinRequest::new(name));
    options
}

fn say(player: &mut Player, text: &str) {
    player.client_mut().call(&Say { text: text.into(), team_only: false }).unwrap();
}

/// Draws frames until the log has `text`.
#[track_caller]
fn play_until_logged(player: &mut Player, server: &ServerProcess, text: &str) {
    player.idle_until(text, |_| server.log().contains(text));
}

#[test]
fn a_reload_applies_the_config_names_what_needs_a_restart_and_after_a_fault_changes_nothing() {
    let (_folder, file) = folder_with("server.toml", "");
    let server = ServerProcess::start(&["--config", &file]);
    let mut ada = Player::join(server.address(), "Ada");

    fs::write(&file, "mode = 'teams'\nbots = 'many'").unwrap();
    assert_fails(&mut server.admin(&["reload"]), 1, "server.toml, line 2: bots");
    assert_eq!(json(&server, "status")["rooms"][0]["mode"], "deathmatch");

    fs::write(&file, "mode = 'teams'\nmap = 'spire'\npassword = 'sesame'\ntick_rate = 30").unwrap();
    assert_eq!(reply(&mut server.admin(&["reload"])), "reloaded; needs a restart: tick_rate\n");
    ada.idle_until("the new match", |it| {
        it.game().is_some_and(|it| it.rules().mode == Mode::Teams && it.map().name() == "spire")
    });
    for destination in [Destination::Any, Destination::QuickMatch(None)] {
        let mut options = options(server.address(), "Bo");
        options.destination = destination;
        assert_eq!(refusal::<Cinderkeep>(options), "the server needs a password");
    }
    assert!(!server.log().contains("sesame"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_terminal_a_hang_up_reloads_a_changed_map_and_drops_nobody() {
    let folder = tempfile::tempdir().unwrap();
    reply(cinderkeep_tests::program("cinderkeep-server").arg("new-map").arg(folder.path()));
    let mut made = fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().path());
    let file = made.find(|it| it.extension().is_some_and(|it| it == "tmx")).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    let server = ServerProcess::start(&["--map", file.to_str().unwrap()]);
    let mut ada = Player::join(server.address(), "Ada");
    let before = ada.client_mut().game().unwrap().map().spawns().to_vec();

    fs::write(&file, text.replace(r#""spawn" x="120""#, r#""spawn" x="128""#)).unwrap();
    server.signal("HUP");
    ada.idle_until("the new version", |it| it.game().is_some_and(|it| it.map().spawns() != before));
    assert!(server.wait_for_log("reloaded").contains("SIGHUP"));
}

#[test]
fn set_next_and_restart_change_the_match_and_status_shows_how_it_stands() {
    let server = ServerProcess::start(&["--warm-up", "0", "--rotation", "spire"]);
    let mut ada = Player::join_with(with_key(&server, "Ada"));
    assert_eq!(reply(&mut server.admin(&["set", "mode", "teams"])), "main: mode teams\n");
    assert_fails(&mut server.admin(&["set", "score_limit", "2000000"]), 1, "from 0 to 1000000");
    assert_fails(&mut server.admin(&["set", "--room", "duel", "bots", "1"]), 1, "no room");
    reply(&mut server.admin(&["next"]));
    ada.idle_until("the next map", |it| {
        it.scene().and_then(cinderkeep_tests::own_character).is_some()
            && it.game().unwrap().map().name() == "spire"
    });
    ada.client_mut().call(&GiveUp).unwrap();
    ada.idle_until("a point lost", |_| json(&server, "status")["people"][0]["score"] == -1);
    ada.idle_until("two seconds of idleness", |_| {
        json(&server, "status")["people"][0]["idle_s"].as_u64() >= Some(2)
    });
    let status = json(&server, "status");
    assert!((300..480).contains(&status["rooms"][0]["time_left_s"].as_u64().unwrap()), "{status}");
    assert_eq!(status["people"][0]["key"].as_str().unwrap().len(), 32);

    reply(&mut server.admin(&["restart"]));
    let status = json(&server, "status");
    assert_eq!((&status["people"][0]["score"], &status["rooms"][0]["map"]), (&0.into(), &"spire".into()));
}

#[test]
fn the_log_has_chat_votes_results_and_leavers_and_the_match_log_a_line_for_each_match() {
    let (_folder, file) = folder_with("matches.jsonl", "{}\n");
    let server =
        ServerProcess::start(&["--match-log", &file, "--warm-up", "0", "--time-limit", "3", "--bots", "1"]);
    let mut ada = Player::join(server.address(), "Ada");
    say(&mut ada, "good \"game\"");
    play_until_logged(&mut ada, &server, " result");
    let line = wait_for("the line", || fs::read_to_string(&file).unwrap().lines().nth(1).map(String::from));
    let record: Value = serde_json::from_str(&line).unwrap();
    assert_eq!([&record["room"], &record["map"], &record["mode"]], ["main", "keep", "deathmatch"]);
    let player = record["players"].as_array().unwrap().iter().find(|it| it["name"] == "Ada").unwrap();
    assert!(["score", "kills", "deaths"].iter().all(|key| player[key].is_i64()), "{player}");

    ada.client_mut().call(&MatchCommand::Restart).unwrap();
    play_until_logged(&mut ada, &server, "vote passed");
    drop(ada);
    assert!(server.wait_for_log(" left").contains("Ada") && server.wait_for_log(" chat").contains("game"));
}

#[test]
fn a_muted_player_is_not_heard_until_unmuted() {
    let server = ServerProcess::start(&[]);
    let (mut eve, mut bo) = (Player::join(server.address(), "Eve"), Player::join(server.address(), "Bo"));
    assert!(reply(&mut server.admin(&["mute", "eve", "10m"])).ends_with("for 10m\n"));
    assert_eq!(json(&server, "status")["people"][0]["muted"], true);
    say(&mut eve, "first");
    // It follows the chat in order, so once it has had its effect the line has been handled.
    eve.client_mut().call(&GiveUp).unwrap();
    eve.idle_until("the death", |_| json(&server, "status")["people"][0]["score"] == -1);
    say(&mut bo, "other");
    play_until_logged(&mut bo, &server, "other");

    reply(&mut server.admin(&["unmute", "Eve"]));
    assert_fails(&mut server.admin(&["unmute", "Eve"]), 1, "is not muted");
    say(&mut eve, "second");
    play_until_logged(&mut eve, &server, "second");
    assert!(!server.log().contains("first"));
}

#[test]
fn a_player_who_has_left_is_banned_by_name_and_their_key_stays_out_from_any_address() {
    let server = ServerProcess::start(&[]);
    drop(Player::join_with(with_key(&server, "Eve")));
    server.wait_for_log(" left");
    wait_for("the room to sleep", || (json(&server, "status")["rooms"][0]["asleep"] == true).then_some(()));
    assert!(reply(&mut server.admin(&["ban", "Eve", "1h", "spam"])).starts_with("banned 127.0.0.1"));

    // As if the ban had been given at another address.
    let path = server.data_dir().join("bans.toml");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("127.0.0.1", "192.0.2.1")).unwrap();
    assert_eq!(json(&server, "bans")["bans"][0]["address"], "192.0.2.1");
    assert!(refusal::<Cinderkeep>(with_key(&server, "Eve")).ends_with("UTC: spam"));
    Player::join_with(with_key(&server, "Ada"));
}

#[test]
fn a_cancelled_drain_forgets_its_time_limit() {
    let mut server = ServerProcess::start(&["--warm-up", "0"]);
    let mut ada = Player::join(server.address(), "Ada");
    assert_fails(&mut server.admin(&["drain", "cancel"]), 1, "not draining");
    reply(&mut server.admin(&["drain", "5s"]));
    reply(&mut server.admin(&["drain", "cancel"]));
    let ends = ada.client_mut().scene().unwrap().tick() + 6 * 60;
    ada.idle_until("the limit to pass", |it| it.scene().is_some_and(|it| it.tick() > ends));
    Player::join(server.address(), "Bo");
    reply(&mut server.admin(&["stop"]));
    assert!(server.wait().success());
}
