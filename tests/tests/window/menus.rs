//! The menus, worked with keys and mouse. Each step waits until the screen, the log or a file shows the last.

use crate::desktop::{Desktop, WINDOW};
use crate::{screenshot::Screenshot, until};
use cinderkeep_engine::{JoinRequest, Vec2};
use cinderkeep_quic::{ConnectOptions, Identity, Trust};
use cinderkeep_sim::{Input, PlayerSession};
use cinderkeep_tests::{Player, ServerProcess, in_own_network};
use std::time::{Duration, Instant};
use std::{fs, net::UdpSocket, path::PathBuf};

pub const OPEN_JOIN: &str = "key Down Down Down Return";
pub const QUICK_START: Vec2 = Vec2::new(640.0, 334.0);
pub const PLAY: Vec2 = Vec2::new(640.0, 384.0);
const RESULT_SCORES_X: usize = 334;
const NEXT_MAP_ARROW: Vec2 = Vec2::new(610.0, 230.0);
pub const START: Vec2 = Vec2::new(500.0, 570.0);

impl Desktop {
    pub fn click_at(&self, pixel: Vec2) {
        self.point_at(pixel);
        self.xdotool("click 1");
    }

    pub fn screenshot(&self) -> Screenshot {
        Screenshot::from_xwd(&self.screen_file())
    }

    fn screen_file(&self) -> Vec<u8> {
        fs::read(self.folder.path().join("Xvfb_screen0")).unwrap()
    }

    /// Waits until the picture has changed a few times. A still picture cannot be told from a slow one, so it ends the
    /// wait after some seconds.
    pub fn wait_for_frames(&self) {
        for _ in 0..4 {
            let (before, start) = (self.screen_file(), Instant::now());
            while self.screen_file() == before {
                if start.elapsed() > Duration::from_secs(4) {
                    return;
                }
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }
}

/// Starts the client with a name, so that it does not ask for one, and waits for the title screen.
pub fn at_the_title(flags: &[&str]) -> Desktop {
    wait_for_the_title(Desktop::start(&[flags, &["--name", "Ada"]].concat()))
}

/// Waits for the title screen, and moves the pointer off the buttons.
pub fn wait_for_the_title(desktop: Desktop) -> Desktop {
    until("the title", || desktop.screenshot().is_highlighted(QUICK_START));
    desktop.point_at(Vec2::splat(10.0));
    desktop
}

pub fn saved(desktop: &Desktop, file: &str) -> String {
    fs::read_to_string(desktop.data_dir().join(file)).unwrap_or_default()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn one_click_or_one_enter_in_the_menu_starts_a_match() {
    for input in [|it: &Desktop| it.click_at(QUICK_START), |it: &Desktop| it.xdotool("key Return")] {
        let desktop = at_the_title(&[]);
        input(&desktop);
        until("the match to start", || desktop.log().contains("playing on"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_menu_leads_through_a_match_to_its_result_screen_and_on_to_the_next_map() {
    let desktop = at_the_title(&["--time-limit", "6", "--warm-up", "0", "--rotation", "foundry,spire"]);
    desktop.xdotool("key Down");
    until("Play to have the focus", || desktop.screenshot().is_highlighted(PLAY));
    desktop.xdotool("key Return");
    until("the Play page", || desktop.screenshot().is_highlighted(START));
    desktop.click_at(NEXT_MAP_ARROW);
    until("the map to be remembered", || saved(&desktop, "settings.toml").contains("map = \"foundry\""));
    desktop.click_at(START);
    until("the match to start", || desktop.log().contains("playing on \"foundry\""));

    desktop.xdotool("keydown d mousedown 1");
    // The verdict, the player's place, the table's head, four players and the next map.
    until("the result screen", || {
        desktop.screenshot().panel_around(RESULT_SCORES_X).is_some_and(|it| it.has_heading && it.lines >= 8)
    });
    desktop.xdotool("keyup d mouseup 1");
    until("the next map", || desktop.log().contains("playing on \"spire\""));
    until("the result screen to go", || desktop.screenshot().panel_around(RESULT_SCORES_X).is_none());
    desktop.xdotool("keydown Tab");
    until("scores with no verdict", || {
        desktop.screenshot().panel().is_some_and(|it| !it.has_heading && it.lines >= 6)
    });
    assert!(!saved(&desktop, "settings.toml").contains("time_limit"), "a flag was saved");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_changed_server_is_joined_once_trusted_again_and_is_remembered_without_its_password() {
    in_own_network(|| {
        let server = ServerProcess::start(&["--password", "sesame"]);
        let (address, desktop) = (server.address(), at_the_title(&[]));
        let old = Identity::ephemeral().unwrap().fingerprint().to_string();
        fs::create_dir_all(desktop.data_dir()).unwrap();
        let known = format!("version = 1\n[servers]\n\"{address}\" = \"{old}\"\n");
        fs::write(desktop.data_dir().join("known-servers.toml"), &known).unwrap();
        for step in
            ["key Down Down Down Return", &format!("type {address}"), "key Tab", "type sesame", "key Return"]
        {
            desktop.xdotool(step);
        }
        until("the warning", || desktop.log().matches("has changed").count() == 1);
        // The first Enter refuses the certificate, and the second joins again.
        desktop.xdotool("key Return Return");
        until("the warning again", || desktop.log().matches("has changed").count() == 2);
        assert_eq!(saved(&desktop, "known-servers.toml"), known);

        desktop.xdotool("key Right Return");
        until("the server to be remembered", || {
            saved(&desktop, "settings.toml").contains(&address.to_string())
        });
        assert!(
            desktop.log().contains("playing on") && !saved(&desktop, "known-servers.toml").contains(&old)
        );
        assert!(!saved(&desktop, "settings.toml").contains("sesame"));
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn esc_cancels_connecting() {
    in_own_network(|| {
        let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
        let desktop = at_the_title(&[]);
        desktop.xdotool("key Down Down Down Return");
        desktop.xdotool(&format!("type {}", silent.local_addr().unwrap()));
        // To the Join page, to the title, and up to the quick start.
        desktop.xdotool("key Return Escape Escape Up Up Up Return");
        until("a match against bots", || desktop.log().contains("playing on"));
        assert!(!desktop.log().contains("no answer"), "it waited for the server");
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_client_sees_the_hosts_new_name_and_colour_and_is_told_when_the_host_quits() {
    let mut desktop = Desktop::start(&["--host", "127.0.0.1:0", "--name", "Ada"]);
    until("the host's address", || desktop.log().contains("listening on"));
    let log = desktop.log();
    let address = log.lines().find_map(|line| Some(line.split_once("listening on ")?.1)).unwrap();
    // Load the host's identity as the dedicated server would.
    let trust = Trust::Only(Identity::load_or_create(&desktop.data_dir()).unwrap().fingerprint());
    let mut client = Player::join_with(ConnectOptions::new(address, JoinRequest::new("Bo"), trust));

    desktop.point_at(WINDOW * 0.01);
    desktop.xdotool("key Escape Down Down Down Return m Down Left Escape");
    client.play_until("the host's name and colour", &Input::default(), |scene| {
        scene
            .world()
            .iter::<PlayerSession>()
            .find(|(_, it)| &*it.nickname == "Adam" && it.colour == 7)
            .map(drop)
    });
    desktop.xdotool("key Down Down Down Return");
    assert_eq!(client.closed_for(), "the host ended the match");
    until("the host to quit", || desktop.exit_status().is_some_and(|status| status.success()));
    assert!(saved(&desktop, "settings.toml").contains("name = \"Adam\""));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_mouse_button_is_bound_in_the_settings() {
    let desktop = at_the_title(&[]);
    // Settings, Controls, and the second key for jumping.
    desktop.xdotool("key Up Up Return Up Up Return Down Down Right Return");
    until("the binding to be saved", || {
        desktop.xdotool("click 3");
        saved(&desktop, "settings.toml").contains(r#"jump = ["Space", "Right click", "Up"]"#)
    });
}
