use crate::arena::*;
use cinderkeep_engine::*;

#[test]
fn an_hour_of_uneven_wake_ups_runs_exactly_an_hour_of_ticks() {
    for hz in [20, 60, 77, 128] {
        let mut server = Server::new(Arena, config(at_hz(hz))).unwrap();
        let (mut random, mut now) = (Random::new(hz.into()), seconds(5.0));
        while now < seconds(3_605.0) {
            server.advance(now);
            now += seconds(random.range(0.0..0.2).into());
        }
        server.advance(seconds(3_605.0));
        assert_eq!(server.tick(), Tick(3_600 * hz));
    }
}

#[test]
fn a_suspended_server_skips_the_lost_time() {
    let mut server = Server::new(Arena, ServerConfig::default()).unwrap();
    server.advance(seconds(0.0));
    server.advance(seconds(3_600.0));
    assert_eq!(server.tick(), Tick(1));
    assert!(server.deadline() > seconds(3_600.0));
}

#[test]
fn a_client_measures_its_round_trip_and_follows_a_change() {
    let mut sandbox = arena(&["rtt=80"]);
    for rtt in [80.0, 300.0, 30.0] {
        sandbox.set_link(0, link(&format!("rtt={rtt}")));
        idle(&mut sandbox, 6.0);
        let stats = sandbox.client(0).stats();
        assert!((stats.round_trip.as_secs_f64() * 1e3 - rtt).abs() < 1.0, "{stats:?}");
        assert!(stats.input_buffer < seconds(0.03) && stats.interpolation_delay < seconds(0.03), "{stats:?}");
    }
}

#[test]
fn snapshots_come_at_the_configured_rate_even_if_it_does_not_divide_the_tick_rate() {
    let mut sandbox = started(Arena, config(|it| it.snapshot_rate = Some(25)), &[""]);
    let before = sandbox.client(0).stats().snapshots;
    idle(&mut sandbox, 10.0);
    assert_eq!(sandbox.client(0).stats().snapshots - before, 250);
}

#[test]
fn control_is_back_within_a_second_of_a_five_second_outage() {
    let mut sandbox = arena(&["rtt=150,jitter=20,loss=5"]);
    sandbox.set_link(0, link("rtt=150,loss=100"));
    idle(&mut sandbox, 5.0);
    sandbox.set_link(0, link("rtt=150,jitter=20,loss=5"));
    sandbox.run(seconds(1.0), |_, _| running(1.0));
    assert!(pawn(sandbox.server().world(), 0).position.x > 5.0);
    let corrections = sandbox.client(0).stats().corrections;
    sandbox.run(seconds(1.0), |_, _| running(-1.0));
    assert_eq!(sandbox.client(0).stats().corrections, corrections);
}

#[test]
fn a_client_suspended_past_the_16_bit_counters_plays_on() {
    let mut sandbox = arena(&["rtt=50"]);
    sandbox.set_link(0, link("loss=100"));
    sandbox.advance(seconds(700.0));
    sandbox.set_link(0, link("rtt=50"));
    sandbox.run(seconds(1.0), |_, _| running(1.0));
    idle(&mut sandbox, 1.0);
    assert!(pawn(sandbox.server().world(), 0).position.x > 8.0);
    assert_eq!(&drawn(&sandbox, 0, 0), pawn(sandbox.server().world(), 0));
}
