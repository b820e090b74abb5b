use super::*;
use cinderkeep_engine::{Axis, JoinRequest, Sandbox, Vec2};
use cinderkeep_sim::{Input, PropKind, Reach};

const FRAME: Duration = Duration::from_millis(20);

/// What a player who follows the instruction of `step` does, `seconds` after it appeared.
fn obey(step: usize, seconds: f32, scene: &Scene, map: &Map, last: Input) -> Input {
    let Some(me) = own_character(scene) else { return Input::default() };
    let mut props = scene.world().iter::<Prop>().map(|(_, it)| it);
    let kind = if step == 6 { PropKind::Keg } else { PropKind::Crate };
    let target = props.find(|it| it.kind == kind).map_or(me.position, |it| it.motion.position);
    let (x, beat) = (me.position.x, |period: f32, held: f32| seconds % period < held);
    let aim = match step {
        4 => me.position + Vec2::new(0.5, -9.0),
        5 => me.position + Vec2::new(5.0, -5.0),
        _ => target,
    };
    Input {
        run: Axis::new(if step < 6 { 1.0 } else { (target.x - x) * f32::from(step == 8) }),
        jump: last.jump.then(step == 1 && beat(1.0, 0.5) || step == 2 && beat(0.4, 0.35)),
        drop: last.drop.then(step == 3),
        hook: last
            .hook
            .then(step == 4 && x > 54.0 && beat(2.0, 1.5) || step == 5 && x > 60.0 && beat(0.5, 0.4)),
        fire: last.fire.then(step == 6),
        sword: last.sword.then(step == 7),
        grab: last.grab.then(step >= 8 && !beat(0.5, 0.4)),
        reach_for: Reach::for_input(map, scene.world(), me),
        aim,
        ..Input::default()
    }
}

/// The steps that were shown in a minute, and whether the course ended.
fn play(adjust: impl Fn(Input) -> Input) -> (Vec<usize>, bool) {
    let (mut training, server) = Training::start().unwrap();
    let map = server.game().map().clone();
    let mut sandbox = Sandbox::new(server, 1);
    sandbox.join(JoinRequest::new("Ada"), Default::default());
    let (mut input, mut shown, mut seconds) = (Input::default(), Vec::new(), 0.0);
    for _ in 0..3_000 {
        sandbox.advance(FRAME);
        let Some(scene) = sandbox.frame(0, &input) else { continue };
        training.update(scene, FRAME);
        let Some((step, _)) = training.current() else { continue };
        if shown.last() != Some(&step) {
            shown.push(step);
            seconds = 0.0;
        }
        input = adjust(obey(step, seconds, scene, &map, input));
        seconds += FRAME.as_secs_f32();
    }
    (shown, training.is_over())
}

#[test]
fn a_player_who_does_as_told_sees_every_step_and_finishes_within_a_minute() {
    assert_eq!(play(|input| input), (Vec::from_iter(0..STEPS.len()), true));
}

#[test]
fn the_course_waits_for_a_player_who_does_not_hook() {
    assert_eq!(play(|input| Input { hook: Default::default(), ..input }), (vec![0, 1, 2, 3, 4], false));
}
