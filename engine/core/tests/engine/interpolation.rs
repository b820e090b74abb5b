use crate::arena::*;
use cinderkeep_engine::*;

/// What client 0 draws of client 1 in each frame of the next second, at 240 frames a second.
fn record_frames(sandbox: &mut Sandbox<Arena>, other: &Input) -> Vec<Pawn> {
    let frame = |_| {
        sandbox.advance(seconds(1.0 / 240.0));
        sandbox.frame(1, other);
        pawn(sandbox.frame(0, &Input::default()).unwrap().world(), 1).clone()
    };
    (0..240).map(frame).collect()
}

#[test]
fn angles_take_the_short_way_round_at_any_difference() {
    for (from, to, turn) in
        [(359.0, 1.0, 2.0), (179.0, -179.0, 2.0), (0.0, 150.0, 150.0), (10.0, 200.0, -170.0)]
    {
        let mut sandbox = arena(&["rtt=40"; 2]);
        edit_pawn(&mut sandbox, 1, |pawn| pawn.facing = Angle::from_degrees(from));
        record_frames(&mut sandbox, &Input::default());
        edit_pawn(&mut sandbox, 1, |pawn| pawn.facing = Angle::from_degrees(to));
        let frames = record_frames(&mut sandbox, &Input::default());
        let steps = frames.windows(2).map(|pair| (pair[1].facing - pair[0].facing).degrees() / turn);
        assert!(
            steps.clone().all(|share| (0.0..0.3).contains(&share)),
            "{from}° to {to}° jumps or turns back"
        );
        assert!((steps.sum::<f32>() - 1.0).abs() < 0.01, "{from}° to {to}°");
    }
}

#[test]
fn a_teleport_shows_no_position_in_between_even_if_its_snapshot_is_lost() {
    let mut sandbox = started(Arena, config(|it| it.snapshot_rate = Some(20)), &["rtt=40,loss=20"; 2]);
    for warps in 1..=10 {
        edit_pawn(&mut sandbox, 1, |pawn| (pawn.warps, pawn.position.x) = (warps, f32::from(warps) * 100.0));
        sandbox.set_link(0, link("loss=100"));
        sandbox.advance(seconds(0.05));
        sandbox.set_link(0, link("rtt=40,loss=20"));
        let frames = record_frames(&mut sandbox, &Input::default());
        assert!(frames.iter().all(|pawn| pawn.position.x == f32::from(pawn.warps) * 100.0));
        assert_eq!(frames.last().unwrap().warps, warps);
    }
}

#[test]
fn a_runner_is_drawn_at_an_even_speed_through_jitter_and_loss() {
    let mut sandbox = arena(&["rtt=150,jitter=20,loss=5", ""]);
    record_frames(&mut sandbox, &running(1.0));
    let frames: Vec<_> = (0..60).flat_map(|_| record_frames(&mut sandbox, &running(1.0))).collect();
    let speeds = frames.windows(2).map(|pair| (pair[1].position.x - pair[0].position.x) * 240.0);
    let uneven = speeds.filter(|speed| (speed / SPEED - 1.0).abs() > 0.1).count();
    assert!(uneven <= frames.len() / 200, "{uneven} of {} frames", frames.len());
}

#[test]
fn a_move_after_a_long_rest_starts_smoothly() {
    let mut sandbox = arena(&["rtt=100", ""]);
    idle(&mut sandbox, 10.0);
    let frames = record_frames(&mut sandbox, &running(1.0));
    assert!(frames.windows(2).all(|pair| pair[1].position.x - pair[0].position.x < 1.1 * SPEED / 240.0));
    assert!(frames.last().unwrap().position.x > 5.0);
}

#[test]
fn from_to_and_alpha_give_the_drawn_position() {
    let mut sandbox = started(Arena, config(|it| it.snapshot_rate = Some(20)), &["rtt=40"; 2]);
    record_frames(&mut sandbox, &running(1.0));
    let scene = sandbox.client(0).scene().unwrap();
    let (id, drawn) = scene.world().owned_by::<Pawn>(player(1)).unwrap();
    let Blend { from, to, alpha, .. } = scene.blend(id).unwrap();
    assert!((to.position.x - from.position.x - SPEED / 20.0).abs() < 0.01);
    assert!(from.position.lerp(to.position, alpha).distance(drawn.position) < 1e-4);
}
