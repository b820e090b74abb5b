//! The real client in a real window, played with keys and mouse and watched from a second client.
//!
//! Every step is repeated until its effect is seen, so a loaded machine only makes it slower.

#![cfg(target_os = "linux")]

mod clipboard;
mod desktop;
mod evening;
mod first_run;
mod gamepad;
mod invitations;
mod join_page;
mod joined_client;
mod layouts;
mod maps;
mod maps_and_replays;
mod menus;
mod observer;
mod pointer;
mod screenshot;
mod sound;
mod spectating;
mod view;

use cinderkeep_engine::Vec2;
use cinderkeep_tests::{ServerProcess, wait_for};
use desktop::{Desktop, DesktopConfig, WINDOW};
use joined_client::JoinedClient;
use observer::Observer;
use std::time::{Duration, Instant};

const NAME: &str = "Windowed";
/// The end of a warm-up or of a match would move the players.
const ENDLESS: &[&str] = &["--warm-up", "0", "--time-limit", "0"];
const TIMEOUT: Duration = Duration::from_secs(180);

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_second_client_sees_the_player_run_double_jump_shoot_and_kill() {
    let mut client = JoinedClient::on(&DesktopConfig::default());
    client.runs_both_ways_with("a", "d");
    let JoinedClient { desktop, observer, .. } = &mut client;

    until("a double jump", || {
        for _ in 0..2 {
            desktop.xdotool("keydown space");
            observer.watch_for(0.25);
            desktop.xdotool("keyup space");
        }
        observer.watch_for(1.0);
        observer.seen.double_jumps > 0
    });
    assert_eq!(observer.seen.shots, 0, "shots before any click");

    observer.approach();
    let mut cursor = WINDOW / 2.0;
    until("a kill", || {
        let error = observer.aim_error();
        cursor = (cursor + error.unwrap_or_default() * 150.0).clamp(Vec2::ONE, WINDOW - 2.0);
        desktop.point_at(cursor);
        if error.is_some_and(|error| error.length() < 0.1) {
            desktop.xdotool("click 1");
        }
        observer.watch_for(0.15);
        observer.seen.kills > 0
    });
    assert!(observer.seen.shots > 0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_second_client_reads_the_chat_which_moves_nobody_and_which_esc_cancels() {
    let JoinedClient { desktop, observer, .. } = &mut JoinedClient::on(&DesktopConfig::default());
    let start = observer.subject().map(|character| character.position);
    desktop.point_at(WINDOW / 2.0);
    // Wait for two lines, so that a cancelled one lies between them.
    until("two lines of chat", || {
        for (text, ending) in [("dddd", "Escape"), ("<sawd>", "Return")] {
            for step in ["key Return".into(), format!("type {text}"), format!("key {ending}")] {
                desktop.xdotool(&step);
                observer.watch_for(0.7);
            }
        }
        observer.seen.said.len() >= 2
    });
    assert!(observer.seen.said.iter().all(|line| line == "<sawd>"), "{:?}", observer.seen.said);
    assert_eq!(observer.subject().map(|character| character.position), start);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn under_each_input_only_netcode_a_second_client_sees_the_player_fire_and_nobody_diverges() {
    for netcode in ["lockstep", "adaptive", "paced", "rollback"] {
        let server =
            ServerProcess::start(&[ENDLESS, &["--netcode", netcode, "--hash-interval-ms", "0"]].concat());
        let desktop = Desktop::start(&["--connect", &server.address().to_string(), "--name", NAME]);
        until("the match to start", || desktop.log().contains("playing on"));
        let mut observer = Observer::join(server.address(), NAME);
        desktop.point_at(WINDOW / 2.0);
        desktop.xdotool("keydown d mousedown 1");
        until("thirty shots", || {
            observer.watch_for(0.1);
            observer.seen.shots >= 30
        });
        assert!(!server.log().contains("diverged") && !desktop.log().contains("diverged"), "{netcode}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_sandbox_seats_two_clients_and_survives_its_keys() {
    let mut desktop = Desktop::start(&["--sandbox", "--link", "rtt=150,jitter=20,loss=5"]);
    wait_for("both clients to join", || desktop.log().contains("with two clients").then_some(()));
    desktop.point_at(WINDOW * Vec2::new(0.8, 0.3));
    desktop.xdotool("key F4 key F2 click 1 sleep 0.5 key F3 key F1 sleep 0.5");
    assert_eq!(desktop.exit_status(), None);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_refused_join_is_one_line_and_status_1_and_a_later_disconnection_returns_to_the_menu() {
    let server = ServerProcess::start(&["--password", "secret"]);
    let address = server.address().to_string();

    let mut refused = Desktop::start(&["--connect", &address]);
    assert_eq!(wait_for("the client to give up", || refused.exit_status()).code(), Some(1));
    assert!(refused.log().contains("password") && refused.log().lines().count() == 1);
    drop(refused);

    let joined = Desktop::start(&["--connect", &address, "--password", "secret"]);
    wait_for("the match to start", || joined.log().contains("playing on").then_some(()));
    server.signal("INT");
    wait_for("the disconnection", || joined.log().contains("disconnected").then_some(()));
    joined.point_at(Vec2::splat(10.0));
    until("Enter to start a match from the menu", || {
        joined.xdotool("key Return sleep 0.5");
        joined.log().matches("playing on").count() == 2
    });
}

/// How far to the right the player goes when `key` is held briefly.
fn tiles_run(desktop: &Desktop, observer: &mut Observer, key: &str) -> f32 {
    let start = observer.subject().map(|character| character.position.x);
    desktop.point_at(WINDOW / 2.0);
    desktop.xdotool(&format!("keydown {key}"));
    observer.watch_for(0.25);
    desktop.xdotool(&format!("keyup {key}"));
    observer.watch_for(0.6);
    let end = observer.subject().map(|character| character.position.x);
    start.zip(end).map_or(0.0, |(start, end)| end - start)
}

#[track_caller]
fn until(what: &str, mut attempt: impl FnMut() -> bool) {
    let start = Instant::now();
    while !attempt() {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
