//! The client computes what the server does.

use crate::helpers::*;
use cinderkeep_engine::{Axis, Button, Random, Vec2, Watch};
use cinderkeep_sim::{Bot, Collected, Input, PickupKind, Shot, WeaponKind};
use std::time::Duration;

#[test]
fn running_and_jumping_alone_on_a_steady_link_is_never_corrected() {
    for (hz, round_trip_ms) in
        [20, 60, 128].into_iter().flat_map(|hz| [0, 30, 100, 200, 300].map(|ms| (hz, ms)))
    {
        let mut sandbox = new_sandbox(keep(), hz);
        let client = join(&mut sandbox, "Ada", &format!("rtt={round_trip_ms}"));
        let (mut random, mut input, mut travelled) = (Random::new(round_trip_ms), Input::default(), 0.0);
        let mut play = |sandbox: &mut TestSandbox, seconds| {
            sandbox.run(Duration::from_secs(seconds), |_, _| {
                if random.chance(0.03) {
                    input.run = Axis::new(random.below(3) as f32 - 1.0);
                }
                input.jump = input.jump.then(input.jump.held != random.chance(0.08));
                input.drop = input.drop.then(random.chance(0.01));
                input
            });
        };
        play(&mut sandbox, 3);
        let corrections = sandbox.client(client).stats().corrections;
        // Hazards can kill on the way, and the respawn must not be corrected either.
        let place = |it: &TestSandbox| character_in(it.server().world(), it, client).map(|it| it.position);
        for _ in 0..20 {
            let before = place(&sandbox);
            play(&mut sandbox, 1);
            travelled += before.zip(place(&sandbox)).map_or(0.0, |(from, to)| from.distance(to));
        }
        assert!(travelled > 20.0);
        assert_eq!(sandbox.client(client).stats().corrections, corrections, "{hz} Hz, {round_trip_ms} ms");
    }
}

#[test]
fn the_shooter_sees_a_tracer_at_once_and_only_once() {
    let mut sandbox = new_sandbox(keep(), 60);
    let client = join(&mut sandbox, "Ada", "rtt=300");
    idle(&mut sandbox, 3.0);
    let (mut watch, mut shots) = (Watch::<u32>::new(), 0);
    watch.on_event::<Shot>(|shots, _, _| *shots += 1);
    for frame in 0..120 {
        let input =
            Input { fire: Button { held: false, pressed: frame == 0 }, aim: Vec2::ZERO, ..Input::default() };
        sandbox.advance(FRAME);
        watch.dispatch(sandbox.frame(client, &input).unwrap(), &mut shots);
        assert!(frame < 2 || shots == 1, "{shots} shots at frame {frame}");
    }
}

#[test]
fn bots_that_play_through_clients_on_bad_links_get_kills() {
    let mut sandbox = new_sandbox(keep(), 60);
    let mut bots: Vec<Bot> = (0..4).map(|seed| Bot::new(seed, Default::default())).collect();
    (0..4).for_each(|_| _ = join(&mut sandbox, "Ada", "rtt=100,jitter=20,loss=5"));
    sandbox.run(Duration::from_secs(90), |at, client| bot_input(&mut bots[at], client));
    let sessions = sandbox.server().world().iter::<cinderkeep_sim::PlayerSession>();
    let score: i32 = sessions.map(|(_, session)| session.score).sum();
    assert!(score >= 5, "the scores add up to {score}");
}

#[test]
fn running_over_a_weapon_shows_once_and_before_the_server_has_it() {
    let mut sandbox = new_sandbox(keep(), 60);
    join(&mut sandbox, "Ada", "rtt=300");
    idle(&mut sandbox, 3.0);
    let kind = PickupKind::Weapon(WeaponKind::Scattergun);
    let pickup = *sandbox.server().game().map().pickups().iter().find(|it| it.kind == kind).unwrap();
    put(&mut sandbox, ADA, pickup.position - Vec2::X * 1.25);
    idle(&mut sandbox, 1.0);
    let (mut watch, mut taken, mut servers_weapon) = (Watch::<u32>::new(), 0, None);
    watch.on_event::<Collected>(|taken, _, _| *taken += 1);
    for frame in 0..120 {
        sandbox.advance(FRAME);
        let input = Input { run: Axis::from_keys(false, frame < 8), ..Input::default() };
        watch.dispatch(sandbox.frame(ADA, &input).unwrap(), &mut taken);
        servers_weapon = servers_weapon.or((taken > 0).then(|| character(&sandbox, ADA).weapon.kind));
    }
    assert_eq!((taken, servers_weapon), (1, Some(WeaponKind::Rifle)));
    assert_eq!(character(&sandbox, ADA).weapon.kind, WeaponKind::Scattergun);
}
