use crate::arena::*;
use cinderkeep_engine::*;

/// Taps jump `taps` times, once every `period` frames at `fps`, and returns the server's count.
fn jumps_applied(sandbox: &mut Sandbox<Arena>, fps: f64, period: u32, taps: u32) -> u32 {
    for frame in 0..taps * period {
        sandbox.advance(seconds(1.0 / fps));
        sandbox.frame(0, &if frame % period == 0 { jumping() } else { Input::default() });
    }
    idle(sandbox, 2.0);
    pawn(sandbox.server().world(), 0).jumps
}

#[test]
fn a_hundred_presses_all_apply_on_a_link_with_no_delay() {
    for hz in [20, 60, 128] {
        let mut sandbox = started(Arena, config(at_hz(hz)), &[""]);
        assert_eq!(jumps_applied(&mut sandbox, 60.0, 4, 100), 100, "{hz} Hz");
    }
}

#[test]
fn several_taps_within_one_tick_each_apply() {
    let mut sandbox = started(Arena, config(at_hz(20)), &["rtt=40"]);
    assert_eq!(jumps_applied(&mut sandbox, 240.0, 2, 12), 12);
}

#[test]
fn one_tap_in_a_frame_of_many_ticks_applies_once() {
    assert_eq!(jumps_applied(&mut arena(&["rtt=40"]), 10.0, 5, 1), 1);
}

#[test]
fn every_press_applies_once_on_a_terrible_link() {
    let mut sandbox = arena(&["rtt=200,jitter=50,loss=25,duplicate=10"]);
    assert_eq!(jumps_applied(&mut sandbox, 60.0, 3, 500), 500);
    assert_eq!(sandbox.client(0).stats().presses_sent, 500);
    assert_eq!(sandbox.server().press_counts(player(0)).unwrap().applied, 500);
}

#[test]
fn presses_that_arrive_late_apply_in_order() {
    let mut sandbox = arena(&["rtt=40"]);
    let mut logs = Logs::new(|watch| {
        watch.on_change(Pawn::JUMPS, |log, _| log.push('j')).on_change(Pawn::SHOTS, |log, _| log.push('f'))
    });
    sandbox.set_link(0, link("loss=100"));
    logs.play(&mut sandbox, 1, 40, |_, frame| match frame {
        0 | 20 | 21 => jumping(),
        10 | 30 => firing_at(Vec2::ZERO),
        _ => Input::default(),
    });
    sandbox.set_link(0, link("rtt=40"));
    logs.idle(&mut sandbox, 1, 60);
    assert_eq!(logs.server, ['j', 'f', 'j', 'j', 'f']);
}

#[test]
fn a_press_five_seconds_late_is_dropped_and_counted_while_the_server_keeps_its_rate() {
    let mut sandbox = arena(&[""]);
    let (start, start_tick) = (sandbox.now(), sandbox.server().tick());
    sandbox.set_link(0, link("rtt=10000"));
    sandbox.run(seconds(0.01), |_, _| firing_at(Vec2::ZERO));
    idle(&mut sandbox, 7.0);
    assert_eq!(pawn(sandbox.server().world(), 0).shots, 0);
    assert_eq!(sandbox.server().press_counts(player(0)).unwrap().dropped, 1);
    let expected = (sandbox.now() - start).as_secs_f64() * 60.0;
    assert!((f64::from(sandbox.server().tick().since(start_tick)) - expected).abs() <= 1.0);
}

#[test]
fn a_missing_input_repeats_held_controls_briefly_and_presses_never() {
    let mut sandbox = arena(&[""]);
    sandbox.run(seconds(0.01), |_, _| Input { jump: Button { held: true, pressed: true }, ..running(1.0) });
    sandbox.advance(seconds(5.0));
    let pawn = pawn(sandbox.server().world(), 0);
    assert_eq!(pawn.jumps, 1);
    assert!((4.5..5.5).contains(&pawn.position.x), "ran {} tiles", pawn.position.x);
}

#[test]
fn a_client_whose_clock_runs_fast_moves_no_faster() {
    let (mut server, mut client, connection) = unlinked(Arena, ServerConfig::default());
    for step in 0..1_200 {
        let now = seconds(f64::from(step) / 240.0);
        server.advance(now);
        while let Some((_, packet)) = server.poll_transmit() {
            client.handle(now * 8, packet);
        }
        client.frame(now * 8, &running(1.0));
        while let Some(packet) = client.poll_transmit() {
            server.handle(now, connection, packet);
        }
    }
    let ran = pawn(server.world(), 0).position.x;
    assert!((30.0..=5.0 * SPEED * 1.01).contains(&ran), "ran {ran} tiles");
}

#[test]
fn a_press_that_waits_for_its_tick_is_tested_against_the_frame_that_it_was_aimed_at() {
    let mut sandbox = started(Arena, config(at_hz(20)), &["rtt=40"; 2]);
    let (mut watch, mut shown, mut judged) = (Watch::<Vec<bool>>::new(), Vec::new(), Vec::new());
    watch.on_event(|log, shot: &Shot, _| log.push(shot.struck.is_some()));
    for frame in 0..400 {
        sandbox.advance(seconds(1.0 / 240.0));
        // The runner moves a radius in a tick, so its trailing edge is soon elsewhere.
        let edge = drawn(&sandbox, 0, 1).position - Vec2::X * RADIUS * 0.9;
        let input =
            if (100..300).contains(&frame) && frame % 25 == 0 { firing_at(edge) } else { Input::default() };
        watch.dispatch(sandbox.frame(0, &input).unwrap(), &mut shown);
        sandbox.frame(1, &running(1.0));
        watch.dispatch(sandbox.server_mut().scene(), &mut judged);
    }
    assert_eq!(shown, [true; 8]);
    assert_eq!(judged, [LAG_COMPENSATION; 8]);
}
