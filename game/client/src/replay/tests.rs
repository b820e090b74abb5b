//! A recorded match of bots, watched without a window.

use super::timeline::Jump;
use super::*;
use crate::input::Command;
use crate::roster::character_of;
use cinderkeep_engine::Sandbox;
use cinderkeep_host::MatchSettings;
use cinderkeep_host::recording::Recording;
use cinderkeep_sim::Input;

const FRAME: Duration = Duration::from_millis(20);
const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

fn projector() -> Projector {
    let folder = tempfile::tempdir().unwrap();
    let record = Some(Recording { dir: folder.path().into(), max_bytes: None });
    let server = MatchSettings { bots: 6, record, ..MatchSettings::default() }.start().unwrap();
    Sandbox::new(server, 1).run(Duration::from_secs(20), |_, _| Input::default());
    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut projector = Projector::new(Replay::open(file).unwrap());
    play(&mut projector, 1, Vec2::ZERO);
    projector
}

fn frame(flight: Vec2) -> Frame {
    Frame {
        intent: Intent { flight, ..Intent::default() },
        window: WINDOW,
        elapsed: FRAME,
        ..Frame::default()
    }
}

fn play(projector: &mut Projector, frames: u32, flight: Vec2) {
    (0..frames).for_each(|_| projector.update([], &frame(flight), false));
}

fn press(projector: &mut Projector, commands: &[Command]) {
    projector.update(commands.iter().copied().map(Request::Command), &frame(Vec2::ZERO), false);
}

#[test]
fn in_a_pause_the_match_and_its_effects_stand_still_and_the_camera_flies() {
    let mut projector = projector();
    press(&mut projector, &[Command::NextKill]);
    play(&mut projector, 105, Vec2::ZERO);
    press(&mut projector, &[Command::Pause]);
    let (paused_at, effects) = (projector.reading().now, projector.screen.effects_shown());
    assert!(effects > 0);
    let ends = [-Vec2::X, Vec2::X].map(|way| {
        play(&mut projector, 300, way);
        projector.screen.centre().x
    });
    assert!(ends[1] - ends[0] > 10.0, "{ends:?}");
    assert_eq!((projector.reading().now, projector.screen.effects_shown()), (paused_at, effects));
}

#[test]
fn a_jump_to_a_kill_has_its_doer_in_the_picture_and_nothing_left_over_or_played_again() {
    let mut projector = projector();
    let jumps = Vec::from_iter(projector.reading().timeline.marks().iter().map(Jump::to_kill));
    assert!(jumps.len() >= 3);
    for jump in jumps.into_iter().rev().chain([Jump::to(FRAME * 10)]) {
        // Between two ticks, since what happens at the very moment is not old.
        let jump = Jump { time: jump.time + Duration::from_millis(1), ..jump };
        projector.update([Request::Jump(jump)], &frame(Vec2::ZERO), false);
        assert_eq!((projector.reading().now, projector.screen.effects_shown()), (jump.time, 0));
        if let Some(doer) = jump.follow.and_then(|it| character_of(it, projector.source().scene)) {
            assert!(projector.screen.projection().unwrap().shows(doer.position, 0.0));
        }
        play(&mut projector, 110, Vec2::ZERO);
    }
}

#[test]
fn a_jump_to_a_dead_player_shows_where_they_died() {
    let mut projector = projector();
    for kill in projector.reading().timeline.marks().to_vec() {
        let jump = |time| [Request::Jump(Jump { time, follow: Some(kill.victim) })];
        projector.update(jump(kill.time - FRAME * 2), &frame(Vec2::ZERO), false);
        let last_seen = projector.screen.centre();
        let away = (Vec2::new(30.0, 20.0) - last_seen).signum();
        play(&mut projector, 100, away);
        projector.update(jump(kill.time + FRAME * 2), &frame(Vec2::ZERO), false);
        assert!(projector.screen.centre().distance(last_seen) < 2.0, "{kill:?}");
    }
}

#[test]
fn a_fast_replay_stops_at_its_end_and_begins_again_when_asked() {
    let mut projector = projector();
    press(&mut projector, &[Command::Faster; 3]);
    play(&mut projector, 130, Vec2::ZERO);
    assert_eq!(projector.reading().now, projector.reading().timeline.length());
    press(&mut projector, &[Command::Pause]);
    play(&mut projector, 1, Vec2::ZERO);
    assert_eq!(projector.reading().now, FRAME * 8);
}
