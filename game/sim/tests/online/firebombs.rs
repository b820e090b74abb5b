//! Firebombs as their shooter and others see them.

use crate::helpers::*;
use cinderkeep_engine::{Button, Vec2, Watch};
use cinderkeep_sim::tuning::weapons::firebomb::SPEED_TILES_PER_S;
use cinderkeep_sim::{Blast, FirebombTracker, Input, WeaponKind};

/// From the west end of the middle floor, a lob east flies for most of a second.
const STAND: Vec2 = Vec2::new(8.0, 28.25);
const LOB: Vec2 = Vec2::new(18.0, 22.0);

fn armed(link: &str) -> TestSandbox {
    let mut sandbox = with_ada_and_bob(new_sandbox(keep().harmless(), 60), link);
    put(&mut sandbox, ADA, STAND);
    put(&mut sandbox, BOB, STAND - Vec2::X);
    change(&mut sandbox, ADA, |it| it.weapon.give(WeaponKind::Firebomb));
    idle(&mut sandbox, 3.0);
    sandbox
}

#[derive(Default)]
struct BombView {
    firebombs: FirebombTracker,
    blasts: u32,
    /// What each frame showed.
    frames: Vec<Vec<Vec2>>,
}

impl BombView {
    fn appearances(&self) -> usize {
        self.frames.windows(2).map(|pair| pair[1].len().saturating_sub(pair[0].len())).sum()
    }

    fn longest_step(&self) -> f32 {
        let steps =
            self.frames.windows(2).filter_map(|pair| Some(pair[0].first()?.distance(*pair[1].first()?)));
        steps.fold(0.0, f32::max)
    }
}

/// Ada fires at `aim` in frame 1. `before_frame` runs before each of 150 frames.
fn watch_a_bomb(
    sandbox: &mut TestSandbox,
    aim: Vec2,
    mut before_frame: impl FnMut(&mut TestSandbox, u32),
) -> [BombView; 2] {
    let (mut watch, mut views) = (Watch::<BombView>::new(), <[BombView; 2]>::default());
    FirebombTracker::attach(&mut watch, |view| &mut view.firebombs);
    watch.on_event::<Blast>(|view, _, _| view.blasts += 1);
    for frame in 0..150 {
        before_frame(sandbox, frame);
        sandbox.advance(FRAME);
        for (client, view) in views.iter_mut().enumerate() {
            let fire = if (client, frame) == (ADA, 1) { TAP } else { Button::default() };
            let scene = sandbox.frame(client, &Input { fire, aim, ..Input::default() }).unwrap();
            watch.dispatch(scene, view);
            view.firebombs.advance(scene, FRAME.as_secs_f32());
            view.frames.push(view.firebombs.iter().map(|(_, tracked)| tracked.position()).collect());
        }
    }
    views
}

#[track_caller]
fn assert_one_smooth_flight(view: &BombView, context: &str) {
    assert_eq!((view.appearances(), view.blasts), (1, 1), "{context}");
    let honest_step = SPEED_TILES_PER_S * FRAME.as_secs_f32();
    assert!((0.3..1.5 * honest_step).contains(&view.longest_step()), "{context}: {}", view.longest_step());
}

#[test]
fn the_shooter_sees_a_bomb_at_once_and_everyone_sees_one_flight_and_one_blast() {
    let views = watch_a_bomb(&mut armed("rtt=300"), LOB, |_, _| ());
    assert_eq!(views[ADA].frames[2].len(), 1);
    views.iter().for_each(|view| assert_one_smooth_flight(view, "undisturbed"));
}

#[test]
fn corrections_during_a_flight_leave_one_bomb_one_blast_and_no_jump() {
    for link in ["rtt=150", "rtt=150,jitter=20,loss=5", "rtt=300,jitter=30,loss=10,duplicate=10"] {
        let mut sandbox = armed(link);
        let views = watch_a_bomb(&mut sandbox, LOB, |sandbox, frame| {
            if frame % 3 == 0 && frame < 30 {
                change(sandbox, ADA, |it| it.position.x += 0.25);
            }
        });
        assert!(sandbox.client(ADA).stats().corrections >= 8);
        assert_one_smooth_flight(&views[ADA], link);
    }
}

#[test]
fn a_press_that_reaches_the_server_late_still_shows_one_bomb_and_one_blast() {
    let views = watch_a_bomb(&mut armed("rtt=100"), LOB, |sandbox, frame| match frame {
        0 => sandbox.set_link(ADA, "loss=100".parse().unwrap()),
        7 => sandbox.set_link(ADA, "rtt=100".parse().unwrap()),
        _ => {}
    });
    assert_one_smooth_flight(&views[ADA], "late");
}

#[test]
fn jumping_with_a_bomb_is_predicted_without_a_correction() {
    let mut sandbox = armed("rtt=300");
    put(&mut sandbox, BOB, STAND + Vec2::X * 8.0);
    idle(&mut sandbox, 1.0);
    let (before, mut heights) = (sandbox.client(ADA).stats().corrections, Vec::new());
    watch_a_bomb(&mut sandbox, STAND + Vec2::new(-0.5, 9.0), |sandbox, _| {
        heights.push(STAND.y - character_in(drawn(sandbox, ADA), sandbox, ADA).unwrap().position.y);
    });
    assert!(heights[12] > 2.0, "{heights:?}");
    assert_eq!(sandbox.client(ADA).stats().corrections, before);
}

#[test]
fn a_bomb_in_flight_costs_no_bytes() {
    let mut sandbox = armed("rtt=0");
    let mut received = Vec::new();
    let views = watch_a_bomb(&mut sandbox, LOB, |sandbox, _| {
        // The cooling weapon would cost some.
        change(sandbox, ADA, |it| it.weapon.heat = 0.0);
        received.push(sandbox.client(BOB).stats().bytes_received);
    });
    assert!(views[BOB].frames[10..30].iter().all(|bombs| bombs.len() == 1));
    assert_eq!(received[30] - received[10], received[140] - received[120]);
}
