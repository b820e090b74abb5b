//! A player's own maps and replays, and a server's, as the menus show them.

use crate::desktop::Desktop;
use crate::menus::{START, at_the_title, saved};
use crate::until;
use cinderkeep_engine::Vec2;
use cinderkeep_native::recording;
use cinderkeep_tests::{ServerProcess, YARD, bulky_map};
use std::fs;

/// In the first half of the download's bar.
const BAR: Vec2 = Vec2::new(520.0, 370.0);
const FIRST_REPLAY: Vec2 = Vec2::new(640.0, 214.0);

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_map_dropped_in_the_folder_is_played_recorded_and_watched_by_keyboard_alone() {
    let desktop = at_the_title(&[]);
    fs::create_dir_all(desktop.data_dir().join("maps")).unwrap();
    fs::write(desktop.data_dir().join("maps/yard.tmx"), YARD).unwrap();
    // Opens Replays, where Record has the focus while the list is empty.
    desktop.xdotool("key Up Up Up Return Right Escape");
    until("recording to be on", || saved(&desktop, "settings.toml").contains("record = true"));
    desktop.xdotool("key Up Up Up Up Return");
    until("the Play page", || desktop.screenshot().is_highlighted(START));
    // Wraps around to the Map row, steps back to the last map, and wraps back to Start.
    desktop.xdotool("key Down Down Left Up Up Return");
    until("the match to start", || desktop.log().contains("playing on \"yard\""));

    let replays = || recording::list(&desktop.data_dir().join("replays")).replays;
    until("a second of it on disk", || replays().iter().any(|it| it.duration.as_secs() >= 1));
    desktop.xdotool("key Escape Up Up Return");
    until("a whole replay", || replays().iter().any(|it| it.is_complete && it.map == "yard"));
    desktop.xdotool("key Up Up Up Return");
    until("the replay to be listed", || desktop.screenshot().is_highlighted(FIRST_REPLAY));
    desktop.xdotool("key Return");
    until("the replay to start", || desktop.log().contains("replaying"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_signal_to_quit_leaves_a_whole_replay() {
    for signal in ["TERM", "INT", "HUP"] {
        let mut desktop = at_the_title(&[]);
        desktop.xdotool("key Up Up Up Return Right Escape");
        until("recording to be on", || saved(&desktop, "settings.toml").contains("record = true"));
        desktop.xdotool("key Up Up Up Up Return");
        until("the Play page", || desktop.screenshot().is_highlighted(START));
        desktop.xdotool("key Return");
        let folder = desktop.data_dir().join("replays");
        let replays = || recording::list(&folder).replays;
        until("a second of it on disk", || replays().iter().any(|it| it.duration.as_secs() >= 1));

        desktop.signal(signal);
        until("the client to end", || desktop.exit_status().is_some());
        assert_eq!(desktop.exit_status().unwrap().code(), Some(0), "after SIG{signal}");
        assert!(matches!(&replays()[..], [replay] if replay.is_complete), "after SIG{signal}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_servers_map_arrives_behind_a_progress_bar_and_comes_from_the_cache_the_next_time() {
    cinderkeep_tests::in_own_network(|| {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cellar.tmx");
        fs::write(&file, bulky_map(1)).unwrap();
        let server = ServerProcess::start(&["--map", file.to_str().unwrap()]);
        let desktop = Desktop::start(&[
            "--connect",
            &server.address().to_string(),
            "--link",
            "kbps=24",
            "--name",
            "Ada",
        ]);
        until("the bar to fill", || desktop.screenshot().is_highlighted(BAR));
        until("the match to start", || desktop.log().contains("playing on \"cellar\""));
        assert_eq!(fs::read_dir(desktop.data_dir().join("map-cache")).unwrap().count(), 1);

        desktop.point_at(Vec2::splat(10.0));
        desktop.xdotool("key Escape Up Up Return");
        server.wait_for_log("left");
        // The Join page holds the last address. Round past Back, Directory and Quick match, to Spectate.
        desktop.xdotool("key Down Down Down Return Up Up Up Up Return");
        until("the match again", || desktop.log().contains("spectating on"));
        server.wait_for_log("spectating");
        assert_eq!(server.log().matches("downloading").count(), 1);
    });
}
