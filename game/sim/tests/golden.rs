//! One scripted match gives one hash: in debug and release builds, natively and in WebAssembly, with and
//! without lag compensation, drawn or not. A change to the rules changes it, and then needs a new `Game::NAME`.

use cinderkeep_engine::{
    Angle, Axis, Button, JoinRequest, Netcode, Random, Sandbox, Server, ServerConfig, Stage, Tick, Watch,
};
use cinderkeep_sim::{Cause, Cinderkeep, Hit, Input, MatchRules, Mode, PlayerCharacter, Reach, WeaponKind};
use std::time::Duration;

const GOLDEN_HASH: u64 = 0x6b27_d3ef_ff10_2959;
const LAST_TICK: Tick = Tick(7_200);

/// Twelve players who run, jump, hook, slash, switch weapons and throw props at random, and fire near one another.
fn scripted(netcode: Netcode) -> Server<Cinderkeep> {
    let rules = MatchRules { mode: Mode::Goals, warm_up_s: Some(3), ..MatchRules::default() };
    let game = Cinderkeep::on_built_in("court").unwrap().with_rules(rules);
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
            input.hook = input.hook.then(input.hook.held != random.chance(0.03));
            input.sword = Button { held: false, pressed: random.chance(0.005) };
            input.next_weapon = Button { held: false, pressed: random.chance(0.004) };
            let me = stage.world().owned_by::<PlayerCharacter>(*player).map(|(_, it)| it);
            input.grab = Button { held: false, pressed: random.chance(0.02) };
            input.reach_for = me.and_then(|me| Reach::nearest(stage.game().map(), stage.world(), me));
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

/// Random players seldom reach a pickup, so they are given their weapons.
fn arm_everyone(server: &mut Server<Cinderkeep>) {
    server.edit(|context| {
        let characters: Vec<_> = context.world().iter::<PlayerCharacter>().map(|(id, _)| id).collect();
        for (id, kind) in characters.into_iter().zip(WeaponKind::ALL.into_iter().cycle()) {
            context.get_mut(id).unwrap().weapon.give(kind);
        }
    });
}

#[test]
fn the_scripted_match_has_the_golden_hash_headless_and_drawn_under_every_netcode() {
    for (netcode, is_drawn) in Netcode::ALL.iter().copied().zip([false, true, false, true, false]) {
        let (mut server, mut watch, mut causes) = (scripted(netcode), Watch::<Vec<Cause>>::new(), Vec::new());
        watch.on_event::<Hit>(|causes, hit, _| causes.push(hit.cause));
        while server.tick() < LAST_TICK {
            if server.tick().0.is_multiple_of(300) {
                arm_everyone(&mut server);
            }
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
fn a_client_that_draws_the_scripted_match_agrees_with_every_hash() {
    for netcode in &Netcode::ALL[1..] {
        let mut sandbox = Sandbox::new(scripted(*netcode), 1);
        sandbox.run(Duration::from_secs(10), |_, _| Input::default());
        sandbox.join(JoinRequest::new("Bob"), "rtt=100,jitter=10,loss=2".parse().unwrap());
        sandbox.run(Duration::from_secs(20), |_, _| Input::default());
        let stats = sandbox.client(0).stats();
        assert!(stats.hashes_compared > 70 && stats.desyncs == 0, "{netcode}: {stats:?}");
    }
}
