//! The Join page, quick match and hosting for others, each in a network of the test's own.

use crate::desktop::Desktop;
use crate::menus::{OPEN_JOIN, at_the_title, saved};
use crate::until;
use cinderkeep_engine::Vec2;
use cinderkeep_native::lan::Discovery;
use cinderkeep_tests::{ServerProcess, StandInRouter, in_own_network};

const OFFER_TO_HOST: Vec2 = Vec2::new(480.0, 454.0);
const ON_THE_LAN: [&str; 2] = ["--bind", "192.168.77.2:0"];

/// Just above the text of a line of the list.
pub fn line(index: u8) -> Vec2 {
    Vec2::new(640.0, 236.0 + 40.0 * f32::from(index))
}

/// Opens the Join page, and waits until the first server has the focus, has answered and has a pool under it.
fn at_the_list() -> Desktop {
    let desktop = at_the_title(&[]);
    desktop.xdotool(&format!("{OPEN_JOIN} Down Down"));
    until("a second line", || {
        let screenshot = desktop.screenshot();
        screenshot.is_highlighted(line(0)) && screenshot.has_text(line(1) + Vec2::new(-400.0, 12.0))
    });
    desktop
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn a_server_on_the_lan_is_added_to_and_removed_from_favourites_and_is_watched_once_its_password_is_typed() {
    in_own_network(|| {
        let server = ServerProcess::start(&[&ON_THE_LAN[..], &["--password", "sesame"]].concat());
        let desktop = at_the_list();
        desktop.xdotool("key Right Right Return");
        let favourite = format!("favourite_servers = [\"{}\"]", server.address());
        until("the favourite to be saved", || saved(&desktop, "settings.toml").contains(&favourite));
        desktop.xdotool("key Return");
        until("it to be removed", || saved(&desktop, "settings.toml").contains("favourite_servers = []"));

        desktop.xdotool("key Left Return");
        desktop.xdotool("type sesame");
        desktop.xdotool("key Return");
        until("the match to be watched", || desktop.log().contains("spectating on"));
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn a_click_on_a_pools_line_joins_its_match() {
    in_own_network(|| {
        let _server = ServerProcess::start(&ON_THE_LAN);
        let desktop = at_the_list();
        desktop.click_at(line(1));
        until("a match of goals", || desktop.log().contains("playing on \"court\""));
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn quick_match_says_why_no_server_fits_and_finds_one_that_does() {
    in_own_network(|| {
        let _locked = ServerProcess::start(&[&ON_THE_LAN[..], &["--password", "sesame"]].concat());
        let hidden = ServerProcess::start(&[&ON_THE_LAN[..], &["--lan=false"]].concat());
        let mut refused = Desktop::start(&["--quick-match"]);
        until("the client to give up", || refused.exit_status().is_some());
        assert_eq!(refused.exit_status().unwrap().code(), Some(1));
        assert!(refused.log().contains("needs a password") && !hidden.log().contains("joined"));

        let _open = ServerProcess::start(&ON_THE_LAN);
        let desktop = Desktop::start(&["--quick-match", "goals"]);
        until("a match of goals", || desktop.log().contains("playing on \"court\""));
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, unshare and ip"]
fn with_no_server_join_offers_to_host_and_the_host_is_announced_and_has_its_port_mapped_until_it_quits() {
    in_own_network(|| {
        let (router, browser) = (StandInRouter::start("203.0.113.7"), Discovery::start());
        let desktop = at_the_title(&[]);
        desktop.xdotool(&format!("{OPEN_JOIN} Down Down"));
        until("the offer", || desktop.screenshot().is_highlighted(OFFER_TO_HOST));
        // To the Host page, up to the tick box, and down again.
        desktop.xdotool("key Return Up Up space Down Down Return");
        until("the address for friends", || desktop.log().contains("join at 203.0.113.7:7777"));
        assert_eq!(router.state().udp_ports[&7777].0, "192.168.77.2:7777");
        until("the announcement", || browser.servers().unwrap().iter().any(|it| it.port() == 7777));

        // Dropping it sends the client SIGTERM.
        drop(desktop);
        until("the release", || router.state().udp_ports.is_empty());
        until("the withdrawal", || browser.servers().unwrap().is_empty());
    });
}
