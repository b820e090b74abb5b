//! The hook under prediction and lag compensation.

use crate::helpers::*;
use crate::test_maps::{rubble, tmx_of};
use cinderkeep_engine::{Angle, Axis, LAG_COMPENSATION, Netcode, Random, Vec2};
use cinderkeep_sim::{Cinderkeep, Hook, Input, Map, PlayerCharacter};
use std::time::Duration;

fn hall(density: f32) -> Cinderkeep {
    let cell = |x, y| if y < 17 { rubble(2, density)(x, y) } else { ' ' };
    let text = tmx_of([40, 20], true, &[(1.5, 20.0), (38.5, 20.0)], cell);
    Cinderkeep::on(Map::from_tmx("hall", &text).unwrap())
}

/// Runs, jumps and hooks at random. Returns how many frames the first client spent on stone.
fn swing_about(sandbox: &mut TestSandbox, seconds: u64, seed: u64) -> u32 {
    let (mut random, mut inputs, mut frames) = (Random::new(seed), [Input::default(); 2], 0);
    sandbox.run(Duration::from_secs(seconds), |at, client| {
        let input = &mut inputs[at];
        if random.chance(0.02) {
            input.run = Axis::new(random.below(3) as f32 - 1.0);
        }
        for (button, chance) in [(&mut input.jump, 0.02), (&mut input.drop, 0.01), (&mut input.hook, 0.04)] {
            *button = button.then(button.held != random.chance(chance));
        }
        let own = client.scene().and_then(|it| it.world().owned_by::<PlayerCharacter>(client.player()?));
        if let Some((_, me)) = own {
            input.aim = me.position + Angle::from_turns(random.range(0.0..1.0)).direction() * 8.0;
            frames += u32::from(at == ADA && matches!(me.hook, Hook::OnStone { .. }));
        }
        *input
    });
    frames
}

#[test]
fn a_lone_player_who_swings_is_never_corrected() {
    for (hz, round_trip_ms) in [20, 60, 128].into_iter().flat_map(|hz| [0, 100, 300].map(|ms| (hz, ms))) {
        let mut sandbox = new_sandbox(hall(0.08), hz);
        join(&mut sandbox, "Ada", &format!("rtt={round_trip_ms}"));
        idle(&mut sandbox, 3.0);
        let before = sandbox.client(ADA).stats().corrections;
        assert!(swing_about(&mut sandbox, 60, round_trip_ms) > 600);
        assert_eq!(sandbox.client(ADA).stats().corrections, before, "{hz} Hz, {round_trip_ms} ms");
    }
}

#[test]
fn players_who_swing_agree_under_every_input_only_netcode() {
    for netcode in &Netcode::ALL[1..] {
        let mut sandbox = with_ada_and_bob(sandbox_under(*netcode, hall(0.08)), "rtt=100,jitter=10,loss=2");
        assert!(swing_about(&mut sandbox, 30, 1) > 300);
        let stats = sandbox.client(ADA).stats();
        assert!(stats.hashes_compared > 70 && stats.desyncs == 0, "{netcode}: {stats:?}");
    }
}

/// Ada throws at Bob as she sees him, while he runs and jumps.
#[test]
fn on_a_bad_link_the_server_agrees_with_what_the_thrower_saw_only_with_lag_compensation() {
    const TRIES: u32 = 500;
    let mut sandbox = with_ada_and_bob(new_sandbox(hall(0.0), 60), "rtt=150,jitter=20,loss=5");
    let (mut random, mut inputs, mut agreed, mut seen_catches) =
        (Random::new(1), [Input::default(); 2], 0, 0);
    let holds_bob = |it: &PlayerCharacter| matches!(it.hook, Hook::OnCharacter { .. });
    for _ in 0..TRIES {
        change(&mut sandbox, ADA, |it| it.position.x = 14.0);
        change(&mut sandbox, BOB, |it| it.position.x = 21.0);
        let (mut was_seen, mut has_ended, mut was_caught) = (false, false, false);
        for frame in 0..130 {
            let bob = character_in(drawn(&sandbox, ADA), &sandbox, BOB).unwrap().position;
            inputs[ADA].aim = bob + Vec2::Y * random.range(-1.0..1.0);
            inputs[ADA].hook = inputs[ADA].hook.then((35..50).contains(&frame));
            if frame % 12 == 0 {
                inputs[BOB].run = Axis::new(random.below(2) as f32 * 2.0 - 1.0);
            }
            inputs[BOB].jump = inputs[BOB].jump.then(inputs[BOB].jump.held != random.chance(0.05));
            sandbox.advance(FRAME);
            [ADA, BOB].into_iter().for_each(|at| _ = sandbox.frame(at, &inputs[at]));
            // Only the end of the flight counts as seen, and not a later correction.
            let ada = character_in(drawn(&sandbox, ADA), &sandbox, ADA).unwrap();
            if frame > 36 && !has_ended && !matches!(ada.hook, Hook::Flying { .. }) {
                (was_seen, has_ended) = (holds_bob(ada), true);
            }
            was_caught |= holds_bob(character(&sandbox, ADA));
        }
        agreed += u32::from(was_seen == was_caught);
        seen_catches += u32::from(was_seen);
    }
    println!("{agreed} of {TRIES} agreed; the thrower saw {seen_catches} catches");
    assert!((TRIES / 4..TRIES * 3 / 4).contains(&seen_catches));
    assert!(if LAG_COMPENSATION { agreed * 100 >= TRIES * 99 } else { agreed * 100 < TRIES * 80 });
}
