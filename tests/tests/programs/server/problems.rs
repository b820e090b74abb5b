//! Trouble, as an operator sees it: in the log, in `status` and in the metrics.

use super::metrics::{join_quick_match, scrape, start};
use super::operator::{assert_fails, folder_with, json, reply};
use cinderkeep_tests::{Player, ServerProcess, wait_for};
use serde_json::Value;
use std::fs;
use std::net::SocketAddr;

/// The problem that holds `text`, on which both forms of `status` must agree, and the rooms that list it.
fn problem(server: &ServerProcess, text: &str) -> Option<Vec<String>> {
    let (status, as_text) = (json(server, "status"), reply(&mut server.admin(&["status"])));
    let lists_it =
        |it: &Value| it["problems"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().contains(text));
    let is_warned = as_text.lines().any(|it| it.starts_with("warning: ") && it.contains(text));
    assert_eq!(is_warned, lists_it(&status), "{status}");
    let rooms = status["rooms"].as_array().unwrap().iter().filter(|room| lists_it(room));
    is_warned.then(|| rooms.map(|room| room["name"].as_str().unwrap().into()).collect())
}

#[track_caller]
fn wait_for_metric(metrics: SocketAddr, name: &str, value: f64) {
    wait_for(&format!("{name} to be {value}"), || (scrape(metrics).get(name) == Some(&value)).then_some(()));
}

#[track_caller]
fn assert_logged_once(server: &ServerProcess, message: &str, place: &str) {
    let count = || server.log().lines().filter(|line| line.contains(message) && line.contains(place)).count();
    assert_eq!(wait_for(message, || Some(count()).filter(|count| *count > 0)), 1, "{message}");
}

#[test]
fn a_stopped_recording_shows_by_room_until_it_resumes_and_rooms_open_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let replays = folder.path().join("replays");
    let (server, metrics) = start(&["--record", replays.to_str().unwrap()]);
    fs::remove_dir(&replays).and_then(|()| fs::write(&replays, "a file in the folder's place")).unwrap();
    let _ada = Player::join(server.address(), "Ada");
    wait_for_metric(metrics, r#"room_recording_stopped{room="main"}"#, 1.0);
    assert_eq!(problem(&server, "the room main is not recorded").unwrap(), ["main"]);

    // The pool's first room was made at the start, and its second is made now.
    for room in ["goals-1", "goals-2"] {
        let bo = join_quick_match(&server);
        wait_for_metric(metrics, &format!(r#"room_recording_stopped{{room="{room}"}}"#), 1.0);
        assert_logged_once(&server, "recording has stopped", &format!("room={room}"));
        drop(bo);
        wait_for_metric(metrics, "rooms", 1.0);
    }

    reply(&mut server.admin(&["map", "spire"]));
    fs::remove_file(&replays).unwrap();
    reply(&mut server.admin(&["map", "keep"]));
    wait_for_metric(metrics, r#"room_recording_stopped{room="main"}"#, 0.0);
    assert_eq!(problem(&server, "is not recorded"), None);
    assert_logged_once(&server, "recording has resumed", "room=main");
    assert_logged_once(&server, "recording has stopped", "room=main");
}

#[test]
fn unsaved_bans_show_until_they_are_saved() {
    let (server, metrics) = start(&[]);
    assert_eq!(scrape(metrics)["bans_unsaved"], 0.0);
    // Permissions would not stop a test that runs as root.
    let obstacle = server.data_dir().join("bans.lock");
    fs::create_dir(&obstacle).unwrap();
    assert_fails(&mut server.admin(&["ban", "192.0.2.1"]), 1, "holds for now");
    wait_for_metric(metrics, "bans_unsaved", 1.0);
    assert_eq!(problem(&server, "bans.toml").unwrap(), [""; 0]);

    fs::remove_dir(obstacle).unwrap();
    wait_for_metric(metrics, "bans_unsaved", 0.0);
    assert_eq!(problem(&server, "bans.toml"), None);
    assert!(fs::read_to_string(server.data_dir().join("bans.toml")).unwrap().contains("192.0.2.1"));
    assert_logged_once(&server, "saved again", "bans");
    assert_logged_once(&server, "ERROR", "bans.toml");
}

#[cfg(unix)]
#[test]
fn a_room_that_keeps_missing_its_ticks_is_named_until_that_ends() {
    const OVERLOADED: &str = r#"room_overloaded{room="busy"}"#;
    let (_folder, config) = folder_with("server.toml", "[rooms.busy]\n[rooms.quiet]\n");
    let (server, metrics) = start(&["--config", &config]);
    let mut ada = Player::join_room(server.address(), "Ada", "busy");
    ada.idle_until("the room to count as overloaded", |_| {
        server.signal("STOP");
        std::thread::sleep(std::time::Duration::from_millis(200));
        server.signal("CONT");
        scrape(metrics)[OVERLOADED] == 1.0
    });
    assert_eq!(problem(&server, "the room busy is overloaded").unwrap(), ["busy"]);
    let now = scrape(metrics);
    assert_eq!(now[r#"room_overloaded{room="quiet"}"#] + now[r#"room_ticks_total{room="quiet"}"#], 0.0);
    assert!(now["late_ticks_total"] > 0.0);
    assert_eq!(now[r#"room_late_ticks_total{room="busy"}"#], now["late_ticks_total"]);

    drop(ada);
    wait_for_metric(metrics, OVERLOADED, 0.0);
    assert_eq!(problem(&server, "overloaded"), None);
    assert_logged_once(&server, "is no longer overloaded", "room=busy");
    assert_logged_once(&server, "is overloaded", "room=busy");
}
