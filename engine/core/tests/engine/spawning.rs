use crate::arena::*;
use cinderkeep_engine::*;

#[derive(Networked)]
struct Arrow {
    #[net(owner)]
    owner: PlayerId,
    #[net(precision = 1.0 / 256.0, smooth)]
    x: f32,
}

struct Bows;

impl Behaviour<Archery> for Bows {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, Archery>, this: &mut Pawn) {
        if context.input(this.owner).fire.pressed && this.health > 0 {
            context.spawn(Arrow { owner: this.owner, x: 0.0 });
        }
    }
}

struct Flight;

impl Behaviour<Archery> for Flight {
    type Object = Arrow;

    fn tick(&self, context: &mut Context<'_, Archery>, this: &mut Arrow) {
        this.x += 0.25;
        if this.x >= 30.0 {
            context.despawn(context.id_of(this));
        }
    }
}

game!(
    Archery,
    |schema| {
        declare(schema);
        schema.object::<Arrow>().predicted_by(Prediction::Owner);
    },
    schedule().at(1, Bows).at(2, Flight)
);

fn arrow_logs() -> Logs<(&'static str, Ref<Arrow>)> {
    Logs::new(|watch| {
        watch
            .on_start(|log, arrow| log.push(("start", arrow.id)))
            .on_destroy(|log, arrow| log.push(("destroy", arrow.id)))
    })
}

fn arrow_x(sandbox: &Sandbox<Archery>, client: usize) -> Option<f32> {
    sandbox.client(client).scene().unwrap().world().iter::<Arrow>().next().map(|(_, arrow)| arrow.x)
}

#[test]
fn a_predicted_spawn_shows_at_once_and_is_one_object_without_a_jump_while_corrections_arrive() {
    let mut sandbox = started(Archery, ServerConfig::default(), &["rtt=150,jitter=20,loss=5"; 2]);
    let mut logs = arrow_logs();
    logs.play(&mut sandbox, 2, 2, once(firing_at(Vec2::ZERO)));
    let mut last = arrow_x(&sandbox, 0).expect("the arrow is drawn before the server knows of it");
    for _ in 0..100 {
        edit_pawn(&mut sandbox, 0, |pawn| pawn.position.y += 0.1);
        logs.idle(&mut sandbox, 2, 1);
        let x = arrow_x(&sandbox, 0).unwrap();
        assert!((0.2..0.3).contains(&(x - last)), "{last} to {x}");
        last = x;
    }
    logs.idle(&mut sandbox, 2, 120);
    let id = logs.server[0].1;
    assert_eq!(logs.clients, [[("start", id), ("destroy", id)]; 2]);
}

#[test]
fn a_spawn_that_the_server_never_makes_is_withdrawn() {
    let mut sandbox = started(Archery, ServerConfig::default(), &["rtt=150"]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.health = 0);
    let mut logs = arrow_logs();
    logs.play(&mut sandbox, 1, 20, once(firing_at(Vec2::ZERO)));
    assert_eq!(logs.clients[0].iter().map(|(what, _)| *what).collect::<Vec<_>>(), ["start", "destroy"]);
    assert_eq!(logs.server, []);
}

#[test]
fn each_object_is_predicted_by_its_owner_by_everyone_or_by_nobody_and_changes_over_without_a_jump() {
    let mut sandbox = started(Archery, ServerConfig::default(), &["rtt=200"; 2]);
    arrow_logs().play(&mut sandbox, 2, 30, once(firing_at(Vec2::ZERO)));
    let (arrow, _) = sandbox.server().world().iter::<Arrow>().next().unwrap();
    for (prediction, ahead) in [
        (Prediction::Owner, [true, false]),
        (Prediction::Everyone, [true, true]),
        (Prediction::Nobody, [false, false]),
    ] {
        sandbox.server_mut().edit(|context| context.set_prediction(arrow, prediction));
        for _ in 0..30 {
            let before = [0, 1].map(|client| arrow_x(&sandbox, client).unwrap());
            idle(&mut sandbox, 0.01);
            assert!(
                (0..2).all(|client| (arrow_x(&sandbox, client).unwrap() - before[client]).abs() < 1.2),
                "{prediction:?}"
            );
        }
        let truth = sandbox.server().world().get(arrow).unwrap().x;
        assert_eq!([0, 1].map(|client| arrow_x(&sandbox, client).unwrap() > truth), ahead, "{prediction:?}");
    }
}
