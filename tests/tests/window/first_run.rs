//! A new player's first online match, and their settings.

use crate::desktop::Desktop;
use crate::menus::{OPEN_JOIN, PLAY, at_the_title, saved, wait_for_the_title};
use crate::until;
use cinderkeep_files::Writer;
use cinderkeep_tests::{ServerProcess, in_own_network};

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn a_new_player_is_asked_for_a_name_once_and_the_server_is_remembered_in_one_spelling() {
    in_own_network(|| {
        let (server, desktop) = (ServerProcess::start(&[]), wait_for_the_title(Desktop::start(&[])));
        desktop.xdotool(OPEN_JOIN);
        desktop.run(&["xdotool", "type", &format!(" udp://127.0.0.1/ {}", server.address().port())]);
        // Esc leads back to the page, and the question comes again.
        for step in ["key Return", "type Eve", "key Escape Return", "type Bo", "key Return"] {
            desktop.xdotool(step);
        }
        server.wait_for_log("Bo");
        let recent = format!("recent_servers = [\"{}\"]", server.address());
        until("the name and the server to be saved", || {
            let settings = saved(&desktop, "settings.toml");
            ["name = \"Bo\"", "has_chosen_name = true", &recent].iter().all(|it| settings.contains(it))
        });
        desktop.xdotool("key Escape Up Up Return");
        server.wait_for_log("left");
        desktop.xdotool(&format!("{OPEN_JOIN} Return"));
        until("a second match", || desktop.log().matches("playing on").count() == 2);
        assert!(!server.log().contains("Eve"));
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn a_new_host_may_keep_the_default_name_and_can_host_again_on_the_same_port_at_once() {
    in_own_network(|| {
        let desktop = wait_for_the_title(Desktop::start(&[]));
        // The Host page, its button, and the question with an empty answer.
        desktop.xdotool("key Down Down Return Return Return");
        until("the answer to be saved", || {
            saved(&desktop, "settings.toml").contains("has_chosen_name = true")
        });
        until("the match", || desktop.log().contains("playing on"));
        assert!(saved(&desktop, "settings.toml").contains("name = \"Player\""));
        desktop.xdotool("key Escape Up Up Return Down Down Return Return");
        until("a second match", || desktop.log().matches("playing on").count() == 2);
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_menu_goes_on_while_another_program_locks_the_settings_and_the_exit_saves_them() {
    let mut desktop = at_the_title(&[]);
    let file = desktop.data_dir().join("settings.toml");
    let lock = Writer::lock(&file).unwrap();
    // Turns recording on, lets the save begin, and goes up to Play.
    desktop.xdotool("key Up Up Up Return Right sleep 2 key Escape Up Up Up Up");
    until("Play to have the focus", || desktop.screenshot().is_highlighted(PLAY));
    desktop.signal("TERM");
    assert!(!file.exists());
    drop(lock);
    until("the client to end", || desktop.exit_status().is_some());
    assert!(saved(&desktop, "settings.toml").contains("record = true"));
}
