//! A directory's links and its list, in the desktop client.

use crate::desktop::Desktop;
use crate::join_page::line;
use crate::menus::{OPEN_JOIN, at_the_title, saved};
use crate::until;
use cinderkeep_engine::Vec2;
use cinderkeep_tests::{ServerProcess, in_own_network};

const NAME_COLUMN: Vec2 = Vec2::new(-400.0, 12.0);
const SEARCH: Vec2 = Vec2::new(300.0, 560.0);
const DIRECTORY_BUTTON: Vec2 = Vec2::new(840.0, 648.0);

fn start_listed(directory: &ServerProcess, flags: &[&str]) -> ServerProcess {
    let server =
        ServerProcess::start(&[&["--directory", &directory.directory_url(), "--listed"], flags].concat());
    server.invite();
    server
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn a_search_narrows_the_list_to_one_server_and_a_click_joins_it() {
    in_own_network(|| {
        let directory = ServerProcess::start(&["directory"]);
        let [other, wanted] = ["Ash", "Brine"].map(|name| start_listed(&directory, &["--name", name]));
        let desktop = at_the_title(&["--directory", &directory.directory_url()]);
        desktop.xdotool(OPEN_JOIN);
        until("both servers and their pools", || desktop.screenshot().has_text(line(3) + NAME_COLUMN));
        desktop.click_at(SEARCH);
        desktop.xdotool("type BRI");
        until("one server", || !desktop.screenshot().has_text(line(2) + NAME_COLUMN));
        desktop.click_at(line(0));
        until("the match", || desktop.log().contains("playing on"));
        assert!(wanted.log().contains("joined") && !other.log().contains("joined"));
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn quick_match_takes_a_listed_server_and_passes_over_one_with_a_password() {
    in_own_network(|| {
        let directory = ServerProcess::start(&["directory"]);
        let _locked = start_listed(&directory, &["--password", "sesame"]);
        let open = start_listed(&directory, &[]);
        let desktop = Desktop::start(&["--quick-match", "--directory", &directory.directory_url()]);
        until("the match", || desktop.log().contains("playing on"));
        open.wait_for_log("joined");
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip, unshare and ip"]
fn a_hosts_copied_link_lets_a_friend_in_whose_directory_is_set_only_once_they_accept_it() {
    in_own_network(|| {
        let directory = ServerProcess::start(&["directory"]);
        let url = directory.directory_url();
        let host = Desktop::start(&["--host", "--directory", &url, "--name", "Ada"]);
        until("the host to register", || {
            host.log().contains("registered") && host.log().contains("playing on")
        });
        host.point_at(Vec2::splat(10.0));
        host.xdotool("key Escape");
        until("the menu", || host.screenshot().panel().is_some());
        host.xdotool("key ctrl+c sleep 1");
        let link = host.run(&["xclip", "-out", "-selection", "clipboard"]);
        assert!(link.starts_with(&url), "{link}");

        let friend = Desktop::start(&["--connect", &link, "--name", "Bo"]);
        until("the offer", || {
            saved(&friend, "settings.toml").contains(&format!("offered_directory = \"{url}\""))
        });
        assert!(saved(&friend, "settings.toml").contains("\ndirectory = \"\""));
        friend.point_at(Vec2::splat(10.0));
        friend.xdotool("key Escape Up Up Return");
        until("the friend to leave", || host.log().contains("left the match"));
        friend.xdotool(&format!("sleep 0.5 {OPEN_JOIN} sleep 0.5"));
        friend.click_at(DIRECTORY_BUTTON);
        friend.xdotool("sleep 0.5 key Return");
        until("it to be set", || {
            saved(&friend, "settings.toml").contains(&format!("\ndirectory = \"{url}\""))
        });
    });
}
