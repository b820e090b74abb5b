use crate::arena::*;
use crate::interest::{Banner, Grove, Letter, Tree, plant};
use cinderkeep_engine::*;

const EVE: usize = 1;

/// A player at x = 100, trees at 0, 100 and 200, and a spectator.
fn watched_grove() -> Sandbox<Grove> {
    let mut sandbox = started(Grove, ServerConfig::default(), &["rtt=20"]);
    sandbox.join(JoinRequest::new("Eve").spectating(true), link("rtt=80,loss=5"));
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position.x = 100.0);
    for x in [0.0, 100.0, 200.0] {
        plant(sandbox.server_mut(), Tree::at(x));
    }
    sandbox
}

fn trees_from(sandbox: &mut Sandbox<Grove>, look: impl FnOnce(&mut Client<Grove>)) -> Vec<f32> {
    look(sandbox.client_mut(EVE));
    idle(sandbox, 1.5);
    sandbox.client(EVE).scene().unwrap().world().iter::<Tree>().map(|(_, tree)| tree.position.x).collect()
}

fn around(x: f32) -> impl FnOnce(&mut Client<Grove>) {
    move |eve| eve.watch_area(Some(Area::around(Vec2::new(x, 10.0), Vec2::splat(20.0))))
}

#[test]
fn a_spectator_is_sent_what_is_around_whom_it_follows_or_where_it_flies() {
    let (mut sandbox, all) = (watched_grove(), [0.0, 100.0, 200.0]);
    assert_eq!(trees_from(&mut sandbox, |eve| eve.watch_area(None)), all);
    assert_eq!(trees_from(&mut sandbox, around(200.0)), [200.0]);
    assert_eq!(trees_from(&mut sandbox, |eve| eve.watch_player(player(0))), [100.0]);
    edit_pawn(&mut sandbox, 0, |pawn| pawn.position.x = 0.0);
    assert_eq!(trees_from(&mut sandbox, |eve| eve.watch_player(player(0))), [0.0]);
    for nobody in [player(EVE), PlayerId(99)] {
        assert_eq!(trees_from(&mut sandbox, |eve| eve.watch_player(nobody)), all);
    }
    for nowhere in [f32::NAN, f32::INFINITY, f32::MIN] {
        trees_from(&mut sandbox, around(nowhere));
    }
    assert_eq!(trees_from(&mut sandbox, around(0.0)), [0.0]);
}

#[test]
fn following_a_player_shows_none_of_their_secrets() {
    let mut sandbox = watched_grove();
    plant(sandbox.server_mut(), Banner { team: 1 });
    plant(sandbox.server_mut(), Letter { to: player(0), text: Text::truncated("attack") });
    trees_from(&mut sandbox, |eve| eve.watch_player(player(0)));
    let secrets = [0, EVE].map(|client| {
        let world = sandbox.client(client).scene().unwrap().world();
        (pawn(world, 0).secret, world.iter::<Banner>().count(), world.iter::<Letter>().count())
    });
    assert_eq!(secrets, [(7, 1, 1), (0, 0, 0)]);
}
