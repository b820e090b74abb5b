//! The real client in a real window, judged by the samples that it hands to ALSA.
//!
//! Every step is repeated until its effect is heard, so a loaded machine only makes it slower.

mod capture;
mod shooters;

use crate::desktop::{Desktop, WINDOW};
use capture::{Capture, Levels};
use cinderkeep_tests::wait_for;
use shooters::{Shooters, WhoFires};

/// The ambience lies between these levels, in decibels, and gunfire goes far above them.
const FAINT: f32 = -60.0;
const QUIET: f32 = -42.0;

#[test]
#[ignore = "needs Xvfb, xdotool and ALSA's library"]
fn shots_are_heard_from_their_side_and_sixteen_players_do_not_clip() {
    let (shooters, capture) = (Shooters::host(), Capture::new());
    let desktop = Desktop::start_with_alsa(
        &["--connect", &shooters.address.to_string()],
        &capture.alsa_configuration(),
    );
    wait_for("the match to start", || desktop.log().contains("playing on").then_some(()));
    desktop.point_at(WINDOW / 2.0);
    let is_loud = |heard: &Levels| heard.left.max(heard.right) > QUIET + 6.0;
    let is_ambience =
        |heard: &Levels| heard.left.min(heard.right) > FAINT && heard.left.max(heard.right) < QUIET;

    for (firing, side) in [(WhoFires::Left, -1.0), (WhoFires::Right, 1.0)] {
        capture.next("the ambience alone", is_ambience);
        shooters.set_firing(firing);
        let heard = capture.next(&format!("shots on the {firing:?}"), is_loud);
        assert!((heard.right - heard.left) * side > 6.0, "{firing:?}: {heard:?}");
        shooters.set_firing(WhoFires::Nobody);
    }

    capture.next("the ambience alone", is_ambience);
    let own = capture.next("the player's own shots", |heard| {
        desktop.xdotool("mousedown 1");
        is_loud(heard)
    });
    assert!((own.right - own.left).abs() < 1.5, "{own:?}");

    shooters.set_firing(WhoFires::Everyone);
    capture.next("a din that the limiter must hold", |heard| heard.peak > -3.0);
    capture.take(3.0);
    let whole = capture.everything();
    println!("in all: {whole:?}");
    assert!(whole.peak < -1.0, "{whole:?}");
    assert!(!desktop.log().contains("WARN"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ALSA's library"]
fn pausing_solo_play_silences_it_and_resuming_brings_the_sound_back() {
    let capture = Capture::new();
    let desktop = Desktop::start_with_alsa(&["--solo"], &capture.alsa_configuration());
    capture.next("the match", |heard| heard.left > FAINT);
    desktop.point_at(WINDOW * 0.01);
    desktop.xdotool("key Escape");
    capture.next("silence", |heard| heard.peak == f32::NEG_INFINITY);
    assert_eq!(capture.take(2.0).peak, f32::NEG_INFINITY);
    desktop.xdotool("key Escape");
    capture.next("the match again", |heard| heard.left > FAINT);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_sound_device_the_match_goes_on_after_one_warning() {
    let mut desktop = Desktop::start_with_alsa(&["--solo"], "");
    let has_said = |text| desktop.log().contains(text);
    wait_for("the match and the warning", || (has_said("playing on") && has_said("no sound")).then_some(()));
    desktop.point_at(WINDOW / 2.0);
    desktop.xdotool("mousedown 1 key space sleep 3");
    assert_eq!(desktop.exit_status(), None);
    let log = desktop.log();
    let complaints: Vec<&str> = log.lines().filter(|line| !line.contains("INFO")).collect();
    assert!(matches!(complaints[..], [line] if line.contains("WARN")), "{complaints:?}");
    println!("{}", complaints[0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ALSA's library"]
fn a_device_that_appears_after_the_start_is_heard() {
    let (desktop, capture) = (Desktop::start_with_alsa(&["--solo"], ""), Capture::new());
    wait_for("the warning", || desktop.log().contains("no sound").then_some(()));
    std::fs::write(desktop.folder.path().join("alsa"), capture.alsa_configuration()).unwrap();
    capture.next("the match", |heard| heard.left > FAINT);
    wait_for("the news", || desktop.log().contains("sound is on").then_some(()));
    assert_eq!(["no sound", "sound is on"].map(|it| desktop.log().matches(it).count()), [1, 1]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, mkfifo and ALSA's library"]
fn a_device_that_is_lost_and_comes_back_is_heard_again() {
    // The device writes to a pipe, and fails when the pipe's reader leaves.
    let (folder, capture) = (tempfile::tempdir().unwrap(), Capture::new());
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let alsa = format!("pcm.default {{ type file format raw file {pipe:?} slave.pcm {{ type null }} }}");
    let desktop = Desktop::start_with_alsa(&["--solo"], &alsa);
    let mut reader = std::fs::File::open(&pipe).unwrap();
    std::io::Read::read_exact(&mut reader, &mut [0; 4_096]).unwrap();
    std::fs::write(desktop.folder.path().join("alsa"), capture.alsa_configuration()).unwrap();
    drop(reader);
    capture.next("the match", |heard| heard.left > FAINT);
    wait_for("the news", || desktop.log().contains("sound is on").then_some(()));
    assert_eq!(["no sound", "sound is on"].map(|it| desktop.log().matches(it).count()), [1, 1]);
}
