use crate::arena::*;
use cinderkeep_engine::*;

#[test]
fn a_client_converges_when_only_the_last_change_is_lost() {
    let mut sandbox = arena(&["rtt=60"; 2]);
    sandbox.set_link(0, link("loss=100"));
    edit_pawn(&mut sandbox, 1, |pawn| pawn.health = 5);
    idle(&mut sandbox, 0.01);
    sandbox.set_link(0, link("rtt=60"));
    idle(&mut sandbox, 0.3);
    assert_eq!(drawn(&sandbox, 0, 1).health, 5);
}

#[test]
fn floats_are_rounded_to_their_precision_on_the_server_too() {
    let mut sandbox = arena(&[""]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position = Vec2::new(0.1, f32::NAN));
    idle(&mut sandbox, 0.01);
    assert_eq!(pawn(sandbox.server().world(), 0).position, Vec2::new(26.0 / 256.0, 0.0));
}

#[test]
fn an_owner_only_field_reaches_its_owner_alone_and_follows_a_change_of_owner() {
    let mut sandbox = arena(&["rtt=80,loss=10"; 2]);
    let (id, _) = sandbox.server().world().owned_by::<Pawn>(player(0)).unwrap();
    let secrets = |sandbox: &Sandbox<Arena>| {
        [0, 1].map(|it| sandbox.client(it).scene().unwrap().world().get(id).unwrap().secret)
    };
    assert_eq!(secrets(&sandbox), [7, 0]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.owner = player(1));
    idle(&mut sandbox, 1.0);
    assert_eq!(secrets(&sandbox), [0, 7]);
}

#[test]
#[should_panic(expected = "cannot have `owner_only` fields")]
fn an_event_with_an_owner_only_field_is_refused() {
    game!(
        SecretEvent,
        |schema| {
            schema.event::<Pawn>();
        },
        Schedule::new()
    );
    _ = Server::new(SecretEvent, ServerConfig::default());
}

fn bytes_per_snapshot(pawns: u32, speed: f32) -> f32 {
    let mut sandbox = arena(&["rtt=100"]);
    sandbox.server_mut().set_director(move |stage: &mut Stage<'_, Arena>| {
        for number in 2..2 + pawns {
            if stage.world().owned_by::<Session>(PlayerId(number)).is_none() {
                stage.add_bot("bot");
            }
            stage.set_input(PlayerId(number), running(speed));
        }
    });
    idle(&mut sandbox, 2.0);
    let before = sandbox.client(0).stats();
    idle(&mut sandbox, 2.0);
    let after = sandbox.client(0).stats();
    (after.bytes_received - before.bytes_received) as f32 / (after.snapshots - before.snapshots) as f32
}

#[test]
fn objects_at_rest_cost_nothing_and_steady_movers_a_few_bits() {
    let empty = bytes_per_snapshot(0, 0.0);
    assert_eq!(bytes_per_snapshot(100, 0.0), empty);
    let each = (bytes_per_snapshot(100, 1.0) - empty) / 100.0;
    assert!((0.01..0.5).contains(&each), "{each} bytes an object");
}

#[test]
fn the_same_seed_replays_the_same_match_and_another_does_not() {
    let hash = |seed| {
        let mut sandbox = Sandbox::new(Server::new(Arena, ServerConfig::default()).unwrap(), seed);
        sandbox.join(JoinRequest::new("one"), link("rtt=150,jitter=60,loss=30"));
        sandbox.run(seconds(5.0), |_, _| running(1.0));
        sandbox.server().world().hash()
    };
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}
