//! One scripted match gives one hash: in debug and release builds, with and without lag
//! compensation, drawn or not. A change of the rules changes it, and then needs a new `Game::NAME`.

use cinderkeep_engine::{
    Angle, Axis, Button, JoinRequest, Netcode, Random, Sandbox, Server, ServerConfig, Stage, Tick, Watch,
};
use cinderkeep_sim::{Cause, Cinderkeep, Hit, Input, Mode, PlayerCharacter, Terms, WeaponKind};
use std::time::Duration;

const GOLDEN_HASH: u64 = 0xcfd1_2b20_faea_4609;
const LAST_TICK: Tick = Tick(7_200);

/// Twelve players who run, jump and switch weapons at random, and fire near one another.
fn scripted(netcode: Netcode) -> Server<Cinderkeep> {
    let terms = Terms { mode: Mode::Teams, warm_up_s: Some(3), ..Terms::default() };
    let game = Cinderkeep::on_built_in("keep").unwrap().with_terms(terms);
    let mut server = Server::new(game, ServerConfig::new(netcode)).unwrap();
    let (mut players, mut random) = (Vec::new(), Random::new(1));
    server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
        players.resize_with(12, || (stage.add_bot("Ada"), Input::default()));
        for (player, input) in &mut players {
            if random.chance(0.03) {
                input.run = Axis::new(random.below(3) as f32 - 1.0);
            }
            input.jump = input.jump.then(input.jump.held != random.chance(0.06));
            input.fire = input.fire.then(input.fire.held != random.chance(0.05));
            input.next_weapon = Button { held: false, pressed: random.chance(0.004) };
            let me = stage.world().owned_by::<PlayerCharacter>(*player).map(|(_, it)| it);
            let enemies = stage.world().iter::<PlayerCharacter>().filter_map(|(_, it)| {
                me.filter(|me| it.opposes(me.owner, me.team))
                    .map(|me| (me.position.distance(it.position), it.position))
            });
            let nearest = enemies.min_by(|first, second| first.0.total_cmp(&second.0)).unwrap_or_default().1;
            input.aim = nearest + Angle::from_turns(random.range(0.0..1.0)).direction();
            stage.set_input(*player, *input);
        }
    });
    server
}

#[test]
fn the_scripted_match_has_the_golden_hash_headless_and_drawn_under_every_netcode() {
    for (netcode, is_drawn) in Netcode::ALL.into_iter().zip([false, true, false, true, false]) {
        let (mut server, mut watch, mut causes) = (scripted(netcode), Watch::<Vec<Cause>>::new(), Vec::new());
        watch.on_event::<Hit>(|causes, hit, _| causes.push(hit.cause));
        while server.tick() < LAST_TICK {
            server.advance(server.deadline());
            if is_drawn {
                watch.dispatch(server.scene(), &mut causes);
            }
        }
        assert_eq!(server.world().hash(), GOLDEN_HASH, "{netcode}: {:#x}", server.world().hash());
        assert!(!is_drawn || WeaponKind::ALL.iter().all(|kind| causes.contains(&Cause::Weapon(*kind))));
    }
}

#[test]
fn a_client_that_draws_the_scripted_match_arrives_at_every_hash() {
    for netcode in &Netcode::ALL[1..] {
        let mut sandbox = Sandbox::new(scripted(*netcode), 1);
        sandbox.run(Duration::from_secs(10), |_, _| Input::default());
        sandbox.join(JoinRequest::new("Bob"), "rtt=100,jitter=10,loss=2".parse().unwrap());
        sandbox.run(Duration::from_secs(20), |_, _| Input::default());
        let stats = sandbox.client(0).stats();
        assert!(stats.hashes_compared > 70 && stats.desyncs == 0, "{netcode}: {stats:?}");
    }
}
