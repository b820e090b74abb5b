//! What sets lockstep, adaptive, paced and rollback apart.

use crate::arena::*;
use crate::turns::*;
use cinderkeep_engine::*;

/// The frames until `client` draws a jump that it presses now.
fn frames_until_a_jump_shows(sandbox: &mut Sandbox<Arena>, clients: usize, client: usize) -> u32 {
    let (before, mut logs) = (drawn(sandbox, client, client).jumps, Logs::<()>::new(|watch| watch));
    let shows = |frame: &u32| {
        let input = |it, _| if (it, *frame) == (client, 0) { jumping() } else { Input::default() };
        logs.play(sandbox, clients, 1, input);
        drawn(sandbox, client, client).jumps > before
    };
    (0..120).find(shows).unwrap()
}

/// The ticks that the server loses, and the frames in which client 0 stands still, during `play`.
fn lost_during(sandbox: &mut Sandbox<Arena>, play: impl FnOnce(&mut Sandbox<Arena>)) -> (u32, u64) {
    let (time, tick, stalls) =
        (sandbox.now(), sandbox.server().tick(), sandbox.client(0).stats().starved_frames);
    play(sandbox);
    let due = ((sandbox.now() - time).as_secs_f64() * 60.0).round() as u32;
    (
        due.saturating_sub(sandbox.server().tick().since(tick)),
        sandbox.client(0).stats().starved_frames - stalls,
    )
}

/// Plays `frames` at 60 a second, of which client 1 draws only one in `every`.
fn play_slowly(sandbox: &mut Sandbox<Arena>, frames: u32, every: u32, input: &Input) {
    for frame in 1..=frames {
        sandbox.advance(seconds(1.0 / 60.0));
        (0..1 + usize::from(frame % every == 0)).for_each(|client| _ = sandbox.frame(client, input));
    }
}

fn delay(sandbox: &Sandbox<Arena>, client: usize) -> u32 {
    sandbox.client(client).stats().input_delay_ticks
}

#[test]
fn lockstep_rounds_the_servers_delay_up_to_ticks_for_clients_that_started_at_different_moments() {
    for (delay_s, ticks) in [(0.15, 9), (0.101, 7), (0.3, 18)] {
        let mut sandbox = arena_with(Netcode::lockstep(seconds(delay_s)), &["rtt=40", "rtt=10"]);
        assert_eq!([0, 1].map(|client| frames_until_a_jump_shows(&mut sandbox, 2, client)), [ticks; 2]);
        assert_in_sync(&mut sandbox, 0..2);
    }
}

#[test]
fn an_adaptive_delay_follows_its_own_link_and_leaves_the_others_alone() {
    let mut sandbox = arena_with(Netcode::Adaptive, &["rtt=30", "rtt=30"]);
    let short = delay(&sandbox, 1);
    sandbox.set_link(1, link("rtt=250"));
    idle(&mut sandbox, 4.0);
    assert_eq!(lost_during(&mut sandbox, |it| idle(it, 5.0)), (0, 0));
    assert!(short <= 5 && delay(&sandbox, 0) <= 5 && (16..=19).contains(&delay(&sandbox, 1)));

    sandbox.set_link(1, link("rtt=30"));
    assert_eq!(lost_during(&mut sandbox, |it| idle(it, 2.0)), (0, 0), "it speeds up, and nobody slows");
    assert!(frames_until_a_jump_shows(&mut sandbox, 2, 1) <= short + 1);
}

#[test]
fn one_spike_adds_little_to_an_adaptive_delay_and_is_soon_forgotten() {
    let mut sandbox = arena_with(Netcode::Adaptive, &["rtt=30", "rtt=30"]);
    let (usual, mut longest) = (delay(&sandbox, 1), 0);
    for frame in 0..210 {
        sandbox.set_link(1, link(if frame < 30 { "rtt=900" } else { "rtt=30" }));
        idle(&mut sandbox, 0.01);
        longest = longest.max(delay(&sandbox, 1));
    }
    // The spike is 52 ticks and lasts 1.4 s. In that time the delay may grow by 100 ms plus 150 ms a second: 18 ticks.
    assert!(
        longest <= usual + 18 && delay(&sandbox, 1) <= usual + 1,
        "{usual}, {longest}, {}",
        delay(&sandbox, 1)
    );
}

#[test]
fn a_slow_computer_is_not_taken_for_a_slow_link() {
    let mut sandbox = arena_with(Netcode::Adaptive, &["rtt=30", "rtt=30"]);
    let usual = delay(&sandbox, 1);
    let play = |sandbox: &mut _, frames, every| play_slowly(sandbox, frames, every, &Input::default());
    play(&mut sandbox, 30, 30);
    play(&mut sandbox, 30, 1);
    assert!(delay(&sandbox, 1) <= usual + 1, "a hitch of half a second: {}", delay(&sandbox, 1));
    play(&mut sandbox, 120, 4);
    assert_eq!(lost_during(&mut sandbox, |it| play(it, 300, 4)), (0, 0), "15 frames a second");
    assert!(sandbox.client(1).stats().round_trip.as_millis().abs_diff(30) <= 1);
}

#[test]
fn under_paced_the_match_never_slows_for_a_client_that_cannot_keep_up() {
    let mut sandbox = arena_with(Netcode::Paced, &["rtt=40", "rtt=40"]);
    assert_eq!(lost_during(&mut sandbox, |it| play_slowly(it, 1_200, 30, &running(1.0))), (0, 0));
    assert!(sandbox.client(1).stats().full_states > 5);
    assert_in_sync(&mut sandbox, 0..2);
}

#[test]
fn under_paced_a_client_catches_up_at_no_more_than_twice_the_speed() {
    let mut sandbox = arena_with(Netcode::Paced, &["rtt=40"]);
    let mut moments = Vec::new();
    for frame in 0..150 {
        sandbox.set_link(0, link(if frame < 30 { "loss=100" } else { "rtt=40" }));
        idle(&mut sandbox, 0.01);
        let scene = sandbox.client(0).scene().unwrap();
        let (id, _) = scene.world().owned_by::<Pawn>(player(0)).unwrap();
        moments.push(scene.seconds_since(id, Tick(0)).unwrap() * 60.0);
    }
    let fastest = moments.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
    assert!((1.9..2.01).contains(&fastest), "{fastest}");
    assert!(
        sandbox.server().tick().0 as f32 - moments[149] <= 4.0 && sandbox.client(0).stats().full_states == 1
    );
}

#[test]
fn a_flood_of_inputs_from_a_fast_clock_gains_nothing() {
    for netcode in INPUT_ONLY {
        let (mut server, mut client, connection) = unlinked(Arena, ServerConfig::new(netcode));
        for step in 0..3_000 {
            let (now, clients_now) = (seconds(f64::from(step) / 600.0), seconds(f64::from(step) / 60.0));
            std::iter::from_fn(|| client.poll_transmit()).for_each(|it| server.handle(now, connection, it));
            server.advance(now);
            std::iter::from_fn(|| server.poll_transmit()).for_each(|(_, it)| client.handle(clients_now, it));
            client.frame(clients_now, &Input { jump: TAP, ..running(1.0) });
        }
        let (pawn, ticks) = (pawn(server.world(), 0), server.tick().0);
        assert!(pawn.jumps > 0 && pawn.jumps <= ticks && ticks <= 300, "{netcode}: {pawn:?}");
        assert!(pawn.position.x <= SPEED * 5.05, "{netcode}: {pawn:?}");
    }
}

/// Client 0 jumps while its link is down for `held_for` frames. Returns the jump's tick there and on the server.
fn ticks_of_a_held_back_jump(held_for: u32) -> (Tick, Tick) {
    let mut sandbox = arena_with(ROLLBACK, &["rtt=40", "rtt=40"]);
    sandbox.set_link(0, link("loss=100"));
    assert_eq!(frames_until_a_jump_shows(&mut sandbox, 2, 0), 0);
    let drawn_at = drawn(&sandbox, 0, 0).jumped_at;
    idle(&mut sandbox, f64::from(held_for) / 60.0);
    sandbox.set_link(0, link("rtt=40"));
    assert_in_sync(&mut sandbox, 0..2);
    assert_eq!(pawn(sandbox.server().world(), 0).jumps, 1);
    (drawn_at, pawn(sandbox.server().world(), 0).jumped_at)
}

#[test]
fn under_rollback_a_press_counts_on_its_tick_within_the_window_and_later_on_the_first_unconfirmed() {
    for held_for in [0, 6, 11] {
        let (drawn_at, counted_at) = ticks_of_a_held_back_jump(held_for);
        assert_eq!(counted_at, drawn_at, "held for {held_for}");
    }
    let (drawn_at, counted_at) = ticks_of_a_held_back_jump(40);
    // The server is 15 ticks behind its clock while it waits.
    assert!((25..=32).contains(&counted_at.since(drawn_at)), "{drawn_at}, {counted_at}");
}

/// How far ahead of the last confirmed tick client 0 draws a runner, and that tick's age.
fn guessed_run(decay: f32) -> (f32, u32) {
    let mut sandbox = arena_with(Netcode::rollback(seconds(0.25), decay, 1_000.0), &["rtt=0", "rtt=400"]);
    sandbox.run(seconds(2.0), |client, _| running(client as f32));
    let (client, truth) = (sandbox.client(0), pawn(sandbox.server().world(), 1));
    let scene = client.scene().unwrap();
    let guessed = scene.blend(scene.world().owned_by::<Pawn>(player(1)).unwrap().0).unwrap().to;
    (guessed.position.x - truth.position.x, client.stats().rollback_ticks)
}

#[test]
fn a_guess_holds_the_last_input_and_its_marked_axis_decays() {
    for decay in [0.0, 0.03, 0.2] {
        let (ahead, ticks) = guessed_run(decay);
        let expected: f32 = (1..=ticks).map(|tick| SPEED / 60.0 * (1.0 - decay).powi(2 * tick as i32)).sum();
        assert!(ticks >= 11 && (ahead - expected).abs() < 0.03, "{ahead} is not {expected} at {decay}");
    }
}

#[test]
fn the_picture_eases_to_a_rollbacks_correction_at_the_rate_that_is_set() {
    let longest_step = |easing| {
        let netcode = Netcode::rollback(seconds(0.25), 0.0, easing);
        let (mut sandbox, mut positions) = (arena_with(netcode, &["rtt=200", "rtt=200"]), Vec::new());
        for _ in 0..60 {
            sandbox.run(seconds(0.01), |client, _| running(client as f32));
            positions.push(drawn(&sandbox, 0, 1).position.x);
        }
        positions.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max) - SPEED / 60.0
    };
    let (eased, snapped) = (longest_step(15.0), longest_step(1_000.0));
    assert!(
        snapped > 1.8 && (eased / snapped - (1.0 - (-15.0f32 / 60.0).exp())).abs() < 0.01,
        "{eased}, {snapped}"
    );
}
