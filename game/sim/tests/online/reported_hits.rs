//! Honest and false reports of hits.

use crate::helpers::*;
use cinderkeep_engine::{Axis, Button, Server, ServerConfig, Tick, Vec2, Watch};
use cinderkeep_sim::{Cinderkeep, Hit, HitReport, HitscanHit, Input, Shot, WeaponKind};
use std::time::Duration;

const CY: usize = 2;
/// Ada fires east along a ledge, at a wall one tile thick from x = 12.
const STAND: Vec2 = Vec2::new(5.0, 12.25);
const AIM: Vec2 = Vec2::new(20.0, 12.125);
const IN_THE_OPEN: f32 = 9.0;
const BEHIND_THE_WALL: f32 = 13.375;

fn shooting_range(game: Cinderkeep) -> TestSandbox {
    let mut sandbox = new_sandbox(game, 60);
    ["Ada", "Bob", "Cy"].into_iter().for_each(|name| _ = join(&mut sandbox, name, "rtt=0"));
    idle(&mut sandbox, 1.0);
    put(&mut sandbox, ADA, STAND);
    [BOB, CY].into_iter().for_each(|client| put_on_spire(&mut sandbox, client, 30.0));
    idle(&mut sandbox, 2.0);
    sandbox
}

/// Has Bob show up at `x` on the line of fire and then rise out of it. Ada's client sees a miss and
/// reports nothing, which leaves the reports to the test.
fn let_bob_pass(sandbox: &mut TestSandbox, x: f32) {
    for (y, frames) in [(STAND.y, 6), (5.0, 9)] {
        for _ in 0..frames {
            change(sandbox, BOB, |it| (it.position, it.velocity) = (Vec2::new(x, y), Vec2::ZERO));
            idle(sandbox, 0.01);
        }
    }
    put_on_spire(sandbox, BOB, 30.0);
}

fn pull_trigger(sandbox: &mut TestSandbox, frames: u32, fire: Button) {
    sandbox.run(FRAME * frames, |at, _| Input {
        fire: if at == ADA { fire } else { Button::default() },
        aim: AIM,
        ..Input::default()
    });
}

/// Has Ada fire once, and returns the tick at which the server did.
fn fire(sandbox: &mut TestSandbox) -> Tick {
    pull_trigger(sandbox, 1, TAP);
    let fired = (0..10).find_map(|_| {
        pull_trigger(sandbox, 1, Button::default());
        (character(sandbox, ADA).weapon.heat > 0.0).then(|| sandbox.server().tick())
    });
    fired.expect("the rifle did not fire")
}

/// Has `sender` report hits on `victim` at `point`, and returns the victim's health.
fn report(sandbox: &mut TestSandbox, [sender, victim]: [usize; 2], ticks: &[Tick], point: [f32; 2]) -> u8 {
    let target = character_id(sandbox, victim).unwrap();
    for &tick in ticks {
        let hits = vec![HitscanHit { ray: 0, target, point }];
        sandbox.client_mut(sender).call(&HitReport { tick, hits }).unwrap();
    }
    idle(sandbox, 0.05);
    character(sandbox, victim).health
}

fn after_a_shot_past_bob_at(x: f32) -> (TestSandbox, Tick) {
    let mut sandbox = shooting_range(keep().with_reported_hits());
    let_bob_pass(&mut sandbox, x);
    let tick = fire(&mut sandbox);
    (sandbox, tick)
}

const TRUE_POINT: [f32; 2] = [IN_THE_OPEN - 0.375, AIM.y];

#[test]
fn a_possible_report_counts_once_however_often_it_is_made() {
    let (mut sandbox, tick) = after_a_shot_past_bob_at(IN_THE_OPEN);
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[], TRUE_POINT), 100);
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick; 3], TRUE_POINT), 92);
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick], TRUE_POINT), 92);
}

#[test]
fn reports_faster_than_the_rifle_fired_do_not_count() {
    let (mut sandbox, tick) = after_a_shot_past_bob_at(IN_THE_OPEN);
    assert_eq!(
        report(&mut sandbox, [ADA, BOB], &[tick - 1, tick + 1, tick + 2, Tick(u32::MAX)], TRUE_POINT),
        100
    );
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick], TRUE_POINT), 92);
}

#[test]
fn nobody_can_report_or_use_up_someone_elses_shot() {
    let (mut sandbox, tick) = after_a_shot_past_bob_at(IN_THE_OPEN);
    assert_eq!(report(&mut sandbox, [CY, BOB], &[tick], TRUE_POINT), 100);
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick], TRUE_POINT), 92);
}

#[test]
fn a_report_through_a_wall_does_not_count() {
    for x in [12.0, 13.0] {
        let (mut sandbox, tick) = after_a_shot_past_bob_at(BEHIND_THE_WALL);
        assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick], [x, AIM.y]), 100, "at {x}");
    }
}

#[test]
fn a_report_off_the_ray_or_away_from_its_target_does_not_count() {
    for (victim, point) in [
        (BOB, [IN_THE_OPEN, AIM.y - 0.5]),
        (BOB, [IN_THE_OPEN - 1.5, AIM.y]),
        (BOB, [f32::NAN, AIM.y]),
        (BOB, [f32::INFINITY; 2]),
        (CY, TRUE_POINT),
        (ADA, [STAND.x, AIM.y]),
    ] {
        let (mut sandbox, tick) = after_a_shot_past_bob_at(IN_THE_OPEN);
        assert_eq!(report(&mut sandbox, [ADA, victim], &[tick], point), 100, "{victim} at {point:?}");
    }
}

#[test]
fn a_report_that_comes_late_or_rests_on_an_old_picture_does_not_count() {
    for (before_s, after_s, health) in [(0.2, 0.8, 92), (0.0, 1.1, 100), (0.7, 0.0, 100)] {
        let mut sandbox = shooting_range(keep().with_reported_hits());
        let_bob_pass(&mut sandbox, IN_THE_OPEN);
        idle(&mut sandbox, before_s);
        let tick = fire(&mut sandbox);
        idle(&mut sandbox, after_s);
        assert_eq!(
            report(&mut sandbox, [ADA, BOB], &[tick], TRUE_POINT),
            health,
            "{before_s} s, {after_s} s"
        );
    }
}

#[test]
fn a_report_while_overheated_does_not_count() {
    let mut sandbox = shooting_range(keep().with_reported_hits());
    pull_trigger(&mut sandbox, 130, HOLD);
    let_bob_pass(&mut sandbox, IN_THE_OPEN);
    pull_trigger(&mut sandbox, 12, HOLD);
    assert!(character(&sandbox, ADA).weapon.overheated);
    let ticks: Vec<Tick> = (0..10).map(|age| sandbox.server().tick() - age).collect();
    assert_eq!(report(&mut sandbox, [ADA, BOB], &ticks, TRUE_POINT), 100);
}

#[test]
fn a_report_does_not_count_unless_the_match_asks_for_them() {
    let mut sandbox = shooting_range(keep());
    let_bob_pass(&mut sandbox, IN_THE_OPEN);
    let tick = fire(&mut sandbox);
    assert_eq!(report(&mut sandbox, [ADA, BOB], &[tick], TRUE_POINT), 100);
}

/// Ada, at 150 ms, fires at Bob as she sees him run and jump, on a server that does not rewind.
/// Returns the hits that she saw and those that counted.
fn seen_and_counted(game: Cinderkeep) -> [u32; 2] {
    let mut config = ServerConfig::default();
    config.max_rewind = Duration::ZERO;
    let mut sandbox = TestSandbox::new(Server::new(game.harmless(), config).unwrap(), 1);
    join(&mut sandbox, "Ada", "rtt=150,jitter=20,loss=5");
    join(&mut sandbox, "Bob", "rtt=0");
    idle(&mut sandbox, 2.0);
    put(&mut sandbox, ADA, Vec2::new(8.0, 28.25));
    put(&mut sandbox, BOB, Vec2::new(18.0, 28.25));
    idle(&mut sandbox, 2.0);

    let (mut watch, mut counts) = (Watch::<[u32; 2]>::new(), [0; 2]);
    watch.on_event::<Shot>(|counts, shot, _| counts[0] += u32::from(shot.target.is_some()));
    watch.on_event::<Hit>(|counts, _, _| counts[1] += 1);
    for frame in 0..1_920 {
        sandbox.advance(FRAME);
        let run = Axis::new(if frame % 60 < 30 { 1.0 } else { -1.0 });
        let jump = Button { held: frame % 45 < 10, pressed: frame % 45 == 0 };
        sandbox.frame(BOB, &Input { run, jump, ..Input::default() });
        let aim = character_in(drawn(&sandbox, ADA), &sandbox, BOB).unwrap().position;
        let fire = Button { held: frame < 1_800, pressed: false };
        watch.dispatch(sandbox.frame(ADA, &Input { fire, aim, ..Input::default() }).unwrap(), &mut counts);
    }
    counts
}

#[test]
fn an_honest_shooter_at_150_ms_hits_what_it_sees_without_lag_compensation() {
    let [seen, counted] = seen_and_counted(keep().with_reported_hits());
    assert!(seen >= 100 && counted == seen, "{counted} of {seen}");
    let [seen, counted] = seen_and_counted(keep());
    assert!(counted < seen * 2 / 3, "{counted} of {seen} without reports");
}

#[test]
fn each_pellet_counts_once_and_the_lance_once_for_each_target() {
    for (kind, rays, health) in [
        (WeaponKind::Scattergun, vec![3, 3, 3, 4, 7, 255], 82),
        (WeaponKind::Lance, vec![0, 0, 1], 30),
        (WeaponKind::Firebomb, vec![0], 100),
    ] {
        let mut sandbox = shooting_range(keep().with_reported_hits());
        change(&mut sandbox, ADA, |it| it.weapon.give(kind));
        let_bob_pass(&mut sandbox, IN_THE_OPEN);
        let (tick, target) = (fire(&mut sandbox), character_id(&sandbox, BOB).unwrap());
        let hits = rays.into_iter().map(|ray| HitscanHit { ray, target, point: TRUE_POINT }).collect();
        sandbox.client_mut(ADA).call(&HitReport { tick, hits }).unwrap();
        idle(&mut sandbox, 0.05);
        assert_eq!(character(&sandbox, BOB).health, health, "{kind:?}");
    }
}
