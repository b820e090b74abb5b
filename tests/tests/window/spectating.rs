//! Replays and spectating, worked with keys and mouse.

use crate::desktop::{Desktop, WINDOW};
use crate::{ENDLESS, NAME, until};
use cinderkeep_engine::Vec2;
use cinderkeep_tests::{Player, ServerProcess};
use std::fs;

/// The ends of the timeline's groove.
const GROOVE: [Vec2; 2] = [Vec2::new(312.0, 672.0), Vec2::new(1256.0, 672.0)];
const RESUME: Vec2 = Vec2::new(640.0, 290.0);

/// How far the replay has played, from 0 to 1.
fn played(desktop: &Desktop) -> f32 {
    desktop.screenshot().accent_share(GROOVE[0], GROOVE[1].x)
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_replay_plays_to_its_end_and_is_paused_sought_and_left() {
    let folder = tempfile::tempdir().unwrap();
    let record = ["--record", folder.path().to_str().unwrap(), "--bots", "4"];
    let server = ServerProcess::start(&[ENDLESS, &record].concat());
    let (mut ada, mut joined_at) = (Player::join(server.address(), "Ada"), None);
    ada.play_until("six seconds", &Default::default(), |scene| {
        (scene.tick().since(*joined_at.get_or_insert(scene.tick())) > 360).then_some(())
    });
    server.signal("INT");
    ada.closed_for();
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();

    let desktop = Desktop::start(&["--replay", file.to_str().unwrap()]);
    until("the replay's end", || played(&desktop) > 0.98);
    desktop.point_at(WINDOW / 2.0);
    // The groove looks full a little before the end, and only at the end does Space start again.
    desktop.xdotool("key Right key space key space");
    until("its start", || played(&desktop) < 0.3);
    desktop.point_at(GROOVE[0].midpoint(GROOVE[1]));
    desktop.xdotool("click 1");
    until("its middle", || (played(&desktop) - 0.5).abs() < 0.01);
    desktop.xdotool("sleep 1");
    assert!((played(&desktop) - 0.5).abs() < 0.01, "it played on in a pause");
    desktop.xdotool("key Left");
    until("a skip back", || played(&desktop) < 0.45);

    desktop.xdotool("key Escape");
    until("the menu", || desktop.screenshot().is_highlighted(RESUME));
    desktop.xdotool("key Down key Down key Return");
    until("Enter to start a match from the title", || {
        desktop.xdotool("sleep 0.5 key Return");
        desktop.log().contains("playing on")
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_spectator_waits_for_a_free_seat_takes_it_and_gives_it_up_again() {
    let server = ServerProcess::start(&[ENDLESS, &["--max-players", "2"]].concat());
    let [mut ada, bob] = ["Ada", "Bob"].map(|name| Player::join(server.address(), name));
    let desktop = Desktop::start(&["--connect", &server.address().to_string(), "--name", NAME, "--spectate"]);
    let mut until_logged = |words: &str, times| {
        let is_logged = || desktop.log().matches(words).count() == times;
        ada.play_until(words, &Default::default(), |_| is_logged().then_some(()));
    };
    until_logged("spectating on", 1);
    desktop.point_at(Vec2::splat(10.0));
    desktop.xdotool("key e");
    until_logged("every seat is taken", 1);

    drop(bob);
    ada.see_players(&["Ada"]);
    desktop.xdotool("key e");
    ada.see_players(&["Ada", NAME]);
    until("the client to play", || desktop.log().contains("playing on"));
    desktop.xdotool("key Escape sleep 0.5 key Down Down Down Down Return");
    ada.see_players(&["Ada"]);
}
