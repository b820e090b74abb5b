//! A recorded match of bots, watched without a window.

use super::timeline::Seek;
use super::*;
use crate::common::players::character_of;
use crate::input::{Intent, SpectatorCommand};
use cinderkeep_engine::{Sandbox, Vec2};
use cinderkeep_host::{MatchSettings, RecordingSettings};
use cinderkeep_native::{recording::open_replay, start_match};
use cinderkeep_sim::Input;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(20);
const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

fn playback() -> Playback {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(RecordingSettings { dir: folder.path().into(), max_bytes: None });
    let server = start_match(&MatchSettings { bots: 6, record, ..MatchSettings::default() }).unwrap();
    Sandbox::new(server, 1).run(Duration::from_secs(20), |_, _| Input::default());
    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut playback = Playback::new(open_replay(file).unwrap());
    play(&mut playback, 1, Vec2::ZERO);
    playback
}

fn frame(camera_move: Vec2) -> FrameContext {
    FrameContext {
        intent: Intent { camera_move, ..Intent::default() },
        window: WINDOW,
        elapsed: FRAME,
        ..FrameContext::default()
    }
}

fn play(playback: &mut Playback, frames: u32, camera_move: Vec2) {
    (0..frames).for_each(|_| playback.update([], &frame(camera_move), false));
}

fn press(playback: &mut Playback, commands: &[SpectatorCommand]) {
    playback.update(commands.iter().copied().map(BarRequest::Command), &frame(Vec2::ZERO), false);
}

#[test]
fn in_a_pause_the_match_and_its_effects_stand_still_and_the_camera_flies() {
    let mut playback = playback();
    press(&mut playback, &[SpectatorCommand::NextKill]);
    play(&mut playback, 105, Vec2::ZERO);
    press(&mut playback, &[SpectatorCommand::Pause]);
    let (paused_at, effects) = (playback.replay.position(), playback.screen.effects_shown());
    assert!(effects > 0);
    let ends = [-Vec2::X, Vec2::X].map(|way| {
        play(&mut playback, 300, way);
        playback.screen.centre().x
    });
    assert!(ends[1] - ends[0] > 10.0, "{ends:?}");
    assert_eq!((playback.replay.position(), playback.screen.effects_shown()), (paused_at, effects));
}

#[test]
fn a_seek_to_a_kill_has_its_killer_in_the_picture_and_nothing_left_over_or_played_again() {
    let mut playback = playback();
    let seeks = Vec::from_iter(playback.timeline.marks().iter().map(Seek::to_kill));
    assert!(seeks.len() >= 3);
    for seek in seeks.into_iter().rev().chain([Seek::to(FRAME * 10)]) {
        // Between two ticks, since what happens at the very moment is not old.
        let seek = Seek { time: seek.time + Duration::from_millis(1), ..seek };
        playback.update([BarRequest::Seek(seek)], &frame(Vec2::ZERO), false);
        assert_eq!((playback.replay.position(), playback.screen.effects_shown()), (seek.time, 0));
        if let Some(killer) = seek.follow.and_then(|it| character_of(it, playback.source().scene)) {
            assert!(playback.screen.projection().unwrap().shows(killer.position, 0.0));
        }
        play(&mut playback, 110, Vec2::ZERO);
    }
}

#[test]
fn a_seek_to_a_dead_player_shows_where_they_died() {
    let mut playback = playback();
    for kill in playback.timeline.marks().to_vec() {
        let seek = |time| [BarRequest::Seek(Seek { time, follow: Some(kill.victim) })];
        playback.update(seek(kill.time - FRAME * 2), &frame(Vec2::ZERO), false);
        let last_seen = playback.screen.centre();
        let away = (Vec2::new(30.0, 20.0) - last_seen).signum();
        play(&mut playback, 100, away);
        playback.update(seek(kill.time + FRAME * 2), &frame(Vec2::ZERO), false);
        assert!(playback.screen.centre().distance(last_seen) < 2.0, "{kill:?}");
    }
}

#[test]
fn a_fast_replay_stops_at_its_end_and_begins_again_when_asked() {
    let mut playback = playback();
    press(&mut playback, &[SpectatorCommand::Faster; 3]);
    play(&mut playback, 130, Vec2::ZERO);
    assert_eq!(playback.replay.position(), playback.timeline.length);
    press(&mut playback, &[SpectatorCommand::Pause]);
    play(&mut playback, 1, Vec2::ZERO);
    assert_eq!(playback.replay.position(), FRAME * 8);
}
