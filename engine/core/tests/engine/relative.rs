use crate::arena::*;
use cinderkeep_engine::*;

const FERRY_SPEED: f32 = 6.0;
const LINK: &str = "rtt=150,jitter=20,loss=5";

#[derive(Clone, Networked)]
struct Ferry {
    #[net(precision = 1.0 / 1000.0, smooth)]
    position: Vec2,
}

#[derive(Clone, Networked)]
struct Rider {
    #[net(owner)]
    player: PlayerId,
    #[net(precision = 1.0 / 1000.0, smooth)]
    position: Vec2,
    ferry: Option<Ref<Ferry>>,
}

#[derive(Clone, Networked)]
struct Poke(bool);

struct Sailing;

impl<G: Game> Behaviour<G> for Sailing {
    type Object = Ferry;

    fn world_loaded(&self, context: &mut Context<'_, G>) {
        context.spawn(Ferry { position: Vec2::ZERO });
    }

    fn tick(&self, context: &mut Context<'_, G>, this: &mut Ferry) {
        this.position.x += FERRY_SPEED * context.dt();
    }
}

/// A jump steps on or off, and a shot pokes at the aim, which is relative to the ferry.
struct Riding;

impl<G: Game<Input = Input>> Behaviour<G> for Riding {
    type Object = Rider;

    fn player_joined(&self, context: &mut Context<'_, G>, player: PlayerId, _: &str) {
        let (ferry, Ferry { position }) = context.world().iter::<Ferry>().next().unwrap();
        context.spawn(Rider {
            player,
            position: *position + Vec2::Y * player.0 as f32 * 5.0,
            ferry: Some(ferry),
        });
    }

    fn tick(&self, context: &mut Context<'_, G>, this: &mut Rider) {
        let (input, (id, ferry)) =
            (context.input(this.player), context.world().iter::<Ferry>().next().unwrap());
        let aim = ferry.position + input.aim;
        if input.jump.pressed {
            this.ferry = this.ferry.xor(Some(id));
        }
        this.position.x += (this.ferry.map_or(0.0, |_| FERRY_SPEED) + input.run.value()) * context.dt();
        if input.fire.pressed {
            let is_hit = !context.overlap(this.player, HitShape::circle(aim, 0.0), |_, _| true).is_empty();
            context.emit(Poke(is_hit));
        }
    }
}

fn declare_riders(schema: &mut Schema) -> Declared<'_, Rider, true> {
    schema.event::<Poke>();
    schema.object::<Ferry>().predicted_by(Prediction::Everyone);
    schema
        .object::<Rider>()
        .predicted_by(Prediction::Owner)
        .hit_shape(|it| Some(HitShape::circle(it.position, RADIUS)))
}

game!(Absolute, |schema| { _ = declare_riders(schema) }, Schedule::new().at(0, Sailing).at(1, Riding));
game!(
    Relative,
    |schema| { _ = declare_riders(schema).relative_to(Rider::POSITION, |it| it.ferry, |it| it.position) },
    Schedule::new().at(0, Sailing).at(1, Riding)
);

/// Where client 0 draws client 1, from the ferry.
fn on_ferry<G: Game>(sandbox: &Sandbox<G>) -> Vec2 {
    let world = sandbox.client(0).scene().unwrap().world();
    world.owned_by::<Rider>(player(1)).unwrap().1.position - world.iter::<Ferry>().next().unwrap().1.position
}

fn median_error<G: Game>(game: G, netcode: Netcode) -> f32 {
    let mut sandbox = started(game, ServerConfig::new(netcode), &[LINK; 2]);
    let mut errors = [(); 301].map(|()| {
        idle(&mut sandbox, 1.0 / 60.0);
        on_ferry(&sandbox).x.abs()
    });
    errors.sort_by(f32::total_cmp);
    errors[150]
}

#[test]
fn another_player_is_drawn_in_their_place_on_a_predicted_platform_only_if_declared_relative() {
    assert!(median_error(Absolute, Netcode::Snapshots) > 1.0);
    for &netcode in Netcode::ALL {
        assert!(median_error(Relative, netcode) < 0.01, "{netcode:?}");
    }
}

#[test]
fn stepping_off_and_on_again_makes_no_jump() {
    let mut sandbox = started(Relative, ServerConfig::default(), &["rtt=200"; 2]);
    for frame in 0..240 {
        let before = on_ferry(&sandbox);
        let input = |client| if client == 1 && frame % 120 == 0 { jumping() } else { Input::default() };
        sandbox.advance(seconds(1.0 / 60.0));
        (0..2).for_each(|client| _ = sandbox.frame(client, &input(client)));
        // The two timelines are about 1.6 apart at this speed.
        assert!(on_ferry(&sandbox).distance(before) < 0.5, "frame {frame}");
    }
    assert!((on_ferry(&sandbox).x + 2.0 * FERRY_SPEED).abs() < 0.01);
}

#[cfg(feature = "lag-compensation")]
#[test]
fn a_walker_on_the_platform_is_hit_up_to_their_drawn_edge_on_both_peers() {
    let mut sandbox = started(Relative, config(|it| it.max_rewind = seconds(0.7)), &[LINK; 2]);
    for (offset, is_hit) in [(RADIUS - 0.02, true), (0.02 - RADIUS, true), (RADIUS + 0.02, false)] {
        let mut logs = Logs::new(|watch| watch.on_event(|log, poke: &Poke, _| log.push(poke.0)));
        for _ in 0..50 {
            logs.play(&mut sandbox, 2, 5, |client, _| running(client as f32));
            let aim = on_ferry(&sandbox) + Vec2::X * offset;
            logs.play(
                &mut sandbox,
                2,
                1,
                |client, _| if client == 0 { firing_at(aim) } else { running(1.0) },
            );
        }
        logs.play(&mut sandbox, 2, 60, |client, _| running(client as f32));
        assert_eq!([&logs.clients[0], &logs.server], [&[is_hit; 50]; 2], "{offset}");
    }
}
