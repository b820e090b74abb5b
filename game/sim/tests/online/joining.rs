//! What a new client finds.

use crate::helpers::*;
use cinderkeep_engine::{Button, ClientStatus, Watch};
use cinderkeep_sim::{Cinderkeep, Hit, Input, Kill, Map, PlayerCharacter, PlayerSession, Shot};
use std::time::Duration;

fn shoot(sandbox: &mut TestSandbox, shooter: usize, target: usize, seconds: f32) {
    put_on_spire(sandbox, shooter, 28.0);
    put_on_spire(sandbox, target, 32.0);
    idle(sandbox, 2.0);
    let aim = character(sandbox, target).position;
    let fire = Input { fire: Button::default().then(true), aim, ..Input::default() };
    sandbox
        .run(Duration::from_secs_f32(seconds), |at, _| if at == shooter { fire } else { Input::default() });
}

#[test]
fn a_player_who_joins_in_mid_fight_sees_names_health_and_scores_but_no_old_effects() {
    let mut sandbox = new_sandbox(keep(), 60);
    let (ada, bob) = (join(&mut sandbox, "Ada", "rtt=0"), join(&mut sandbox, "Bob", "rtt=0"));
    idle(&mut sandbox, 1.0);
    shoot(&mut sandbox, ada, bob, 1.2);
    idle(&mut sandbox, 2.5);
    shoot(&mut sandbox, bob, ada, 0.25);
    idle(&mut sandbox, 0.2);
    let health = character(&sandbox, ada).health;
    assert!(health < 100);

    let late = join(&mut sandbox, "Cy", "rtt=80,jitter=10,loss=10");
    let mut watch = Watch::<()>::new();
    watch.on_event::<Shot>(|_, _, _| panic!("an old shot showed"));
    watch.on_event::<Hit>(|_, _, _| panic!("an old hit showed"));
    watch.on_event::<Kill>(|_, _, _| panic!("an old kill showed"));
    watch.on_change(PlayerCharacter::HEALTH, |_, _| panic!("first sight counted as a change"));
    watch.on_start::<PlayerCharacter>(|_, seen| {
        assert!(seen.scene.world().get(seen.object.session).is_some())
    });
    for _ in 0..120 {
        sandbox.advance(FRAME);
        if let Some(scene) = sandbox.frame(late, &Input::default()) {
            watch.dispatch(scene, &mut ());
        }
    }

    let world = drawn(&sandbox, late);
    let standings: Vec<_> =
        world.iter::<PlayerSession>().map(|(_, it)| (&*it.nickname, it.score, it.deaths)).collect();
    assert_eq!(standings, [("Ada", 1, 0), ("Bob", 0, 1), ("Cy", 0, 0)]);
    assert_eq!(character_in(world, &sandbox, ada).unwrap().health, health);
}

#[test]
fn an_edited_copy_of_a_built_in_map_is_played_in_place_of_the_clients_own() {
    let altered = cinderkeep_assets::MAPS[0].tmx.replacen("1,0,0", "1,1,0", 1);
    let mut sandbox = new_sandbox(Cinderkeep::on(Map::from_tmx("keep", &altered).unwrap()), 60);
    let client = join(&mut sandbox, "Ada", "rtt=20");
    idle(&mut sandbox, 1.0);
    let client = sandbox.client(client);
    assert_eq!(client.status(), &ClientStatus::Playing);
    assert!(client.game().unwrap().map() == sandbox.server().game().map());
    assert!(client.game().unwrap().map() != keep().map());
}
