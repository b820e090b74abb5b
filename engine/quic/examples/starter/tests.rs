//! Whole matches on a virtual clock, with no window and no socket.

use crate::rules::*;
use cinderkeep_engine::*;
use std::time::Duration;

const ADA: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);

/// Ada and Bob at the given places, each on a bad link.
fn duel(ada: Vec2, bob: Vec2) -> Sandbox<Starter> {
    let mut sandbox = Sandbox::new(Server::new(Starter, ServerConfig::default()).unwrap(), 1);
    for (name, player, position) in [("Ada", ADA, ada), ("Bob", BOB, bob)] {
        sandbox.join(JoinRequest::new(name), "rtt=150,jitter=20,loss=5".parse().unwrap());
        play(&mut sandbox, 2.0, |_| Input::default(), Input::default());
        sandbox.server_mut().edit(|context| {
            let (fighter, _) = context.world().owned_by::<Fighter>(player).unwrap();
            context.get_mut(fighter).unwrap().position = position;
        });
    }
    play(&mut sandbox, 1.0, |_| Input::default(), Input::default());
    sandbox
}

/// Ada chooses each input from what her screen shows, and Bob repeats one.
fn play(sandbox: &mut Sandbox<Starter>, seconds: f32, ada: fn(&World) -> Input, bob: Input) {
    sandbox.run(Duration::from_secs_f32(seconds), |_, client| match client.scene() {
        Some(scene) if scene.local_player() == Some(ADA) => ada(scene.world()),
        _ => bob.clone(),
    });
}

fn shoot_at_bob(world: &World) -> Input {
    let Some((_, bob)) = world.owned_by::<Fighter>(BOB) else { return Input::default() };
    Input { fire: Button { held: true, pressed: false }, aim: bob.position, ..Input::default() }
}

fn health_of_bob(world: &World) -> Option<u8> {
    world.owned_by::<Fighter>(BOB).map(|(_, bob)| bob.health)
}

#[test]
fn a_kill_scores_and_the_victim_respawns() {
    let mut sandbox = duel(Vec2::new(0.0, -5.0), Vec2::new(0.0, 5.0));
    play(&mut sandbox, 2.0, shoot_at_bob, Input::default());
    let bobs_screen = sandbox.client(1).scene().unwrap().world();
    assert_eq!(health_of_bob(bobs_screen), None);
    assert_eq!(bobs_screen.owned_by::<Session>(ADA).unwrap().1.kills, 1);

    play(&mut sandbox, 2.0, |_| Input::default(), Input::default());
    assert_eq!(health_of_bob(sandbox.client(1).scene().unwrap().world()), Some(MAX_HEALTH));
}

#[test]
fn aiming_straight_at_a_runner_hits_only_with_lag_compensation() {
    let mut sandbox = duel(Vec2::new(-2.0, 0.0), Vec2::new(-12.0, 7.0));
    let running = Input { right: Axis::new(1.0), ..Input::default() };
    play(&mut sandbox, 0.8, |_| Input::default(), running.clone());
    play(&mut sandbox, 0.7, shoot_at_bob, running.clone());
    play(&mut sandbox, 0.5, |_| Input::default(), running);
    let hits = if LAG_COMPENSATION { 3 } else { 0 };
    assert_eq!(health_of_bob(sandbox.server().world()), Some(MAX_HEALTH - hits));
}

#[test]
fn a_pillar_stops_shots() {
    let mut sandbox = duel(PILLARS[0] - 3.0, PILLARS[0] + 3.0);
    play(&mut sandbox, 2.0, shoot_at_bob, Input::default());
    assert_eq!(health_of_bob(sandbox.server().world()), Some(MAX_HEALTH));
}

#[test]
fn a_fighter_goes_when_its_player_leaves() {
    let mut sandbox = duel(Vec2::ZERO, Vec2::ONE);
    sandbox.client_mut(1).leave();
    play(&mut sandbox, 1.0, |_| Input::default(), Input::default());
    assert_eq!(health_of_bob(sandbox.client(0).scene().unwrap().world()), None);
}
