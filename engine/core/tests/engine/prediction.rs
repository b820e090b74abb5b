use crate::arena::*;
use cinderkeep_engine::*;

#[test]
fn own_input_shows_at_once_at_any_round_trip() {
    for rtt in [0, 150, 300] {
        let mut sandbox = arena(&[&format!("rtt={rtt}")]);
        sandbox.run(seconds(0.01), |_, _| Input { jump: TAP, ..running(1.0) });
        let drawn = drawn(&sandbox, 0, 0);
        assert!(drawn.jumps == 1 && drawn.position.x > 0.0, "{rtt} ms: {drawn:?}");
    }
}

#[test]
fn a_steady_link_never_corrects_at_any_round_trip_tick_rate_or_frame_rate() {
    for (rtt, hz, fps) in
        [(0, 60, 60.0), (7, 128, 30.0), (100, 20, 144.0), (233, 60, 59.0), (300, 128, 240.0), (300, 60, 10.0)]
    {
        let mut sandbox = started(Arena, config(at_hz(hz)), &[&format!("rtt={rtt}")]);
        let mut random = Random::new(rtt);
        let mut play = |duration: f64| {
            for _ in 0..(duration * fps) as u32 {
                sandbox.advance(seconds(1.0 / fps));
                sandbox.frame(0, &running(random.range(-1.0..1.0)));
            }
            sandbox.client(0).stats().corrections
        };
        let while_settling = play(4.0);
        assert_eq!(play(30.0), while_settling, "{rtt} ms, {hz} Hz, {fps} fps");
    }
}

#[test]
fn a_blind_client_moves_its_pawn_and_costs_the_server_as_a_seeing_one_does() {
    let [seeing, blind] = [false, true].map(|is_blind| {
        let (mut sandbox, mut random) = (arena(&["rtt=100,loss=5", "rtt=0"]), Random::new(1));
        assert!(!is_blind || sandbox.client_mut(0).go_blind());
        sandbox.run(seconds(10.0), |_, _| running(random.range(-1.0..1.0)));
        sandbox.run(seconds(1.0), |_, _| running(0.0));
        let stats = sandbox.client(0).stats();
        (drawn(&sandbox, 1, 0).position, stats.bytes_received, stats.bytes_sent, stats.frames)
    });
    assert_eq!((blind.0, blind.1, blind.2), (seeing.0, seeing.1, seeing.2));
    assert!(seeing.0.x != 0.0 && blind.3 + 600 < seeing.3, "{seeing:?}, {blind:?}");
}

#[test]
fn a_correction_moves_the_simulation_at_once_and_the_drawn_position_gradually() {
    let mut sandbox = arena(&["rtt=100"]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position.x = 2.0);
    let mut frames = Vec::new();
    sandbox.run(seconds(1.0), |_, client| {
        let scene = client.scene().unwrap();
        let (id, drawn) = scene.world().owned_by::<Pawn>(player(0)).unwrap();
        frames.push((scene.blend(id).unwrap().to.position.x, drawn.position.x));
        Input::default()
    });
    assert!(frames.iter().all(|(simulated, _)| [0.0, 2.0].contains(simulated)));
    assert!(frames.windows(2).all(|pair| (0.0..0.5).contains(&(pair[1].1 - pair[0].1))));
    assert_eq!(frames.last(), Some(&(2.0, 2.0)));
}

#[test]
fn the_owner_of_a_teleported_object_sees_no_slide() {
    let mut sandbox = arena(&["rtt=100"]);
    edit_pawn(&mut sandbox, 0, |pawn| (pawn.position.x, pawn.warps) = (50.0, 1));
    sandbox.run(seconds(1.0), |_, client| {
        assert!([0.0, 50.0].contains(&pawn(client.scene().unwrap().world(), 0).position.x));
        Input::default()
    });
    assert_eq!(drawn(&sandbox, 0, 0).position.x, 50.0);
}

#[test]
fn an_own_object_that_dies_does_not_come_back_on_the_interpolated_timeline() {
    let mut sandbox = arena(&["rtt=100,jitter=30,loss=20"]);
    let mut logs = Logs::new(|watch| {
        watch
            .on_start(|log, _: Seen<'_, Pawn>| log.push("start"))
            .on_destroy(|log, _: Seen<'_, Pawn>| log.push("destroy"))
    });
    sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<Pawn>(player(0)).unwrap();
        context.despawn(id);
    });
    logs.idle(&mut sandbox, 1, 120);
    assert_eq!(logs.clients[0], ["destroy"]);
}
