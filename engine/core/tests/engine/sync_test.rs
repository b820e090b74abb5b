use crate::arena::*;
use cinderkeep_engine::*;
use std::cell::Cell;

fn with_bots<G: Game<Input = Input>>(game: G) -> Server<G> {
    let (mut server, mut random, mut bots) =
        (Server::new(game, ServerConfig::default()).unwrap(), Random::new(1), Vec::new());
    server.set_director(move |stage: &mut Stage<'_, G>| {
        if random.chance(0.1) {
            bots.push(stage.add_bot("bot"));
        } else if bots.len() > 4 {
            stage.remove_bot(bots.remove(0));
        }
        for bot in &bots {
            let input =
                if random.chance(0.2) { firing_at(Vec2::Y) } else { running(random.range(-1.0..1.0)) };
            stage.set_input(*bot, input);
        }
    });
    server
}

#[test]
fn rules_with_joins_leaves_spawns_and_raycasts_pass() {
    assert_eq!(with_bots(Arena).sync_test(600), Ok(()));
}

#[test]
fn state_kept_outside_the_world_is_named_by_tick_object_and_field() {
    struct HiddenCounter(Cell<u8>);
    impl Behaviour<Leaky> for HiddenCounter {
        type Object = Pawn;

        fn tick(&self, context: &mut Context<'_, Leaky>, this: &mut Pawn) {
            if context.tick() == Tick(100) {
                this.health = self.0.replace(self.0.get() + 1);
            }
        }
    }
    game!(Leaky, |schema| { declare(schema) }, schedule().at(1, HiddenCounter(Cell::new(0))));

    let desync = with_bots(Leaky).sync_test(600).unwrap_err();
    assert_eq!((desync.tick, desync.object_type, desync.field.as_str()), (Tick(100), "Pawn", "health"));
    assert_eq!(desync.first_words, [0]);
}
