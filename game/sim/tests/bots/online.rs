//! Bots that play through a client, and so see the world late and between ticks.

use crate::bot_match::*;
use crate::stuck::StuckTimer;
use cinderkeep_engine::{JoinRequest, Sandbox, Server, ServerConfig, TickRate};
use cinderkeep_sim::{Bot, Cinderkeep, Input, PlayerCharacter, Skill};
use std::time::Duration;

#[test]
fn a_bot_on_a_lagging_client_covers_a_map_at_any_tick_and_frame_rate() {
    for (name, hz, fps) in [("keep", 20, 144), ("foundry", 20, 30), ("spire", 60, 15), ("foundry", 128, 60)] {
        let (game, mut config) = (Cinderkeep::on_built_in(name).unwrap(), ServerConfig::default());
        config.tick_rate = TickRate::new(hz).unwrap();
        let mut left = spawns_and_pickups(game.map());
        let mut sandbox = Sandbox::new(Server::new(game, config).unwrap(), 1);
        let at = sandbox.join(JoinRequest::new("Ada"), "rtt=150,jitter=20,loss=5".parse().unwrap());
        let (mut bot, mut stuck, dt) = (Bot::new(1, Skill::Normal), StuckTimer::default(), 1.0 / fps as f32);
        while !left.is_empty() {
            assert!(sandbox.now().as_secs() < 180, "{left:?} not reached on {name} at {hz} Hz, {fps} fps");
            sandbox.advance(Duration::from_secs_f32(dt));
            let client = sandbox.client(at);
            let input = match (client.game(), client.scene(), client.player()) {
                (Some(game), Some(scene), Some(me)) => bot.think(game, scene.world(), me, dt),
                _ => Input::default(),
            };
            sandbox.frame(at, &input);
            let character = sandbox.server().world().iter::<PlayerCharacter>().next().map(|(_, it)| it);
            character.inspect(|it| remove_touched(&mut left, it));
            stuck.note(character.map(|it| it.position), dt);
        }
        println!("{name}, {hz} Hz, {fps} fps: {:?}, still for {} s", sandbox.now(), stuck.longest_s);
        assert!(stuck.longest_s <= 5.0, "stuck near {} on {name}", stuck.place);
    }
}
