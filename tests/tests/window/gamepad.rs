//! A gamepad, as the events that Linux's driver for an Xbox pad gives, written into a pipe.

use crate::desktop::{Desktop, DesktopConfig};
use crate::joined_client::JoinedClient;
use crate::menus::{saved, wait_for_the_title};
use crate::until;
use cinderkeep_engine::Vec2;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const DESCRIPTION: &str = "I: 0003 045e 028e 0114\nA: 00 -32768 32767\nA: 01 -32768 32767\nA: 02 0 255\n\
    A: 03 -32768 32767\nA: 04 -32768 32767\nA: 05 0 255\nA: 10 -1 1\nA: 11 -1 1\n";
const FULL: i32 = 32767;

/// An event's type and code, and its value when pressed.
type Control = (&'static str, i32);
const A: Control = ("1 130", 1);
const B: Control = ("1 131", 1);
const Y: Control = ("1 134", 1);
const MENU: Control = ("1 13b", 1);
const LEFT_STICK_CLICK: Control = ("1 13d", 1);
const RIGHT_TRIGGER: Control = ("3 05", 255);
const LEFT: Control = ("3 10", -1);
const RIGHT: Control = ("3 10", 1);
const UP: Control = ("3 11", -1);
const DOWN: Control = ("3 11", 1);

struct Pad {
    /// The gamepad is plugged in from its first event until this pipe is closed.
    pipe: File,
    path: PathBuf,
    _folder: TempDir,
}

impl Pad {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("events");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        // Opened for reading too, or opening it would block until the client does.
        let mut pipe = File::options().read(true).write(true).open(&path).unwrap();
        pipe.write_all(DESCRIPTION.as_bytes()).unwrap();
        Self { pipe, path, _folder: folder }
    }

    fn config(&self) -> DesktopConfig<'_> {
        DesktopConfig { gamepad: &self.path, ..DesktopConfig::default() }
    }

    fn set(&self, controls: &[Control]) {
        for (code, value) in controls.iter().chain(&[("0 0", 0)]) {
            writeln!(&self.pipe, "E: 0 {code} {value}").unwrap();
        }
    }

    /// Each tap gets frames of its own, since a menu cannot take a press in the frame that opens it.
    fn tap(&self, desktop: &Desktop, controls: &[Control]) {
        for &(code, value) in controls {
            self.set(&[(code, value)]);
            self.set(&[(code, 0)]);
            std::thread::sleep(std::time::Duration::from_millis(300));
            desktop.wait_for_frames();
        }
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_pad_plugged_in_during_a_match_runs_aims_and_fires_until_it_is_pulled_out() {
    let pad = Pad::new();
    let mut client = JoinedClient::on(&pad.config());
    let x = |client: &JoinedClient| client.observer.subject().unwrap().position.x;

    let start = x(&client);
    pad.set(&[("3 00", FULL / 8), ("3 04", FULL / 8)]);
    client.observer.watch_for(1.5);
    assert_eq!(x(&client), start, "a stick that rests off its centre");
    let (mut ran, mut push) = ([false; 2], FULL);
    until("the player to run both ways", || {
        let start = x(&client);
        pad.set(&[("3 00", push)]);
        client.observer.watch_for(0.25);
        pad.set(&[("3 00", 0)]);
        client.observer.watch_for(0.6);
        ran[usize::from(push > 0)] |= (x(&client) - start) * push.signum() as f32 > 1.0;
        push = -push;
        ran == [true; 2]
    });

    for direction in [Vec2::new(-0.6, -0.8), Vec2::new(0.96, 0.28)] {
        let pushed = direction * FULL as f32;
        pad.set(&[("3 03", pushed.x as i32), ("3 04", pushed.y as i32)]);
        client.until("the aim to follow the stick", |_, observer| {
            observer.subject().is_some_and(|it| it.aim.direction().distance(direction) < 0.03)
        });
    }
    pad.set(&[RIGHT_TRIGGER]);
    client.starts_firing();
    drop(pad);
    client.stops_firing();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_pad_chats_with_the_keyboard_on_the_screen() {
    let pad = Pad::new();
    let said = JoinedClient::on(&pad.config()).hears(|client| {
        pad.tap(&client.desktop, &[Y]);
        client.until("the chat to open", |desktop, _| desktop.screenshot().has_chat_field());
        // Opens the keyboard, types its first two keys downwards, and goes round to Enter.
        pad.tap(&client.desktop, &[A, A, DOWN, A, UP, UP, LEFT, A]);
    });
    assert_eq!(said, "1q");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_pad_alone_rebinds_a_button_starts_a_match_and_quits() {
    let pad = Pad::new();
    let mut desktop = wait_for_the_title(Desktop::start_on(&pad.config(), &[]));
    // Settings, Controls, and the first button for running left.
    pad.tap(&desktop, &[UP, UP, A, UP, UP, A, A, LEFT_STICK_CLICK]);
    until("the binding to be saved", || {
        saved(&desktop, "settings.toml").contains("left = [\"Left stick click\"")
    });

    pad.tap(&desktop, &[B, B, DOWN, DOWN, A]);
    until("the match to start", || desktop.log().contains("playing on"));
    pad.tap(&desktop, &[MENU, UP, A]);
    until("the game to quit", || desktop.exit_status().is_some_and(|status| status.success()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_pad_alone_changes_the_map_from_the_menu() {
    let pad = Pad::new();
    let desktop = Desktop::start_on(&pad.config(), &["--solo", "--bots", "1"]);
    until("the match to start", || desktop.log().contains("playing on"));
    pad.tap(&desktop, &[MENU, DOWN, A, RIGHT, UP, LEFT, LEFT, LEFT, A]);
    until("the next map", || desktop.log().contains("playing on \"ramparts\""));
}
