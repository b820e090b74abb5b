//! Calls that are made just before a connection is closed.

use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::*;
use std::sync::mpsc;

/// Draws frames until the client has closed, as a game that checks the status before it dispatches would.
fn chat_until_closed(sandbox: &mut Sandbox<MapGame>, frame_seconds: f64) -> (Vec<String>, String) {
    let (mut watch, mut heard) = (Watch::<Vec<String>>::new(), Vec::new());
    watch.on_rpc(|heard, Chat(text), _| heard.push(text));
    loop {
        sandbox.advance(seconds(frame_seconds));
        let is_drawn = sandbox.frame(0, &Input::default()).is_some();
        match (sandbox.client(0).status(), sandbox.client(0).scene().filter(|_| is_drawn)) {
            (ClientStatus::Closed(reason), _) => return (heard, reason.clone()),
            (_, Some(scene)) => watch.dispatch(scene, &mut heard),
            _ => {}
        }
        assert!(sandbox.now() < seconds(60.0));
    }
}

#[test]
fn a_reliable_call_arrives_once_before_a_kick_or_a_shutdown_at_any_frame_rate() {
    for (netcode, seed) in netcodes_with(0..12) {
        let mut random = Random::new(seed);
        let link = ["", "rtt=150,jitter=20,loss=20"][random.below(2) as usize];
        let mut sandbox = started(BUILT_IN, ServerConfig::new(netcode), &[link]);
        let server = sandbox.server_mut();
        server.broadcast(&Chat("to all".into())).unwrap();
        server.send([player(1)], &Chat("to another".into())).unwrap();
        server.send([player(0)], &Chat("results".into())).unwrap();
        if random.chance(0.3) {
            server.load(BUILT_IN).unwrap();
        }
        sandbox.advance(seconds(f64::from(random.below(3)) / 60.0));
        match random.chance(0.5) {
            true => _ = sandbox.server_mut().kick(player(0), "over"),
            false => sandbox.server_mut().shut_down("over"),
        }
        let heard = chat_until_closed(&mut sandbox, 1.0 / f64::from(random.range(5.0..240.0)));
        assert_eq!(heard, (vec!["to all".into(), "results".into()], "over".into()), "{netcode}, seed {seed}");
    }
}

#[test]
fn a_directors_call_arrives_before_its_kick_even_for_a_player_who_has_drawn_nothing_yet() {
    for &netcode in Netcode::ALL {
        let (mut sandbox, (kicked, kicks)) =
            (started(BUILT_IN, ServerConfig::new(netcode), &[]), mpsc::channel());
        sandbox.server_mut().set_director(move |stage| {
            for (player, _) in stage.round_trips().collect::<Vec<_>>() {
                stage.send([player], &Chat("not on the list".into())).unwrap();
                stage.kick(player, "over");
                kicked.send(player).unwrap();
            }
        });
        sandbox.join(JoinRequest::new("Ada"), link("rtt=100"));
        assert_eq!(chat_until_closed(&mut sandbox, 1.0 / 60.0).0, ["not on the list"], "{netcode}");
        assert_eq!(kicks.try_iter().count(), 1, "{netcode}");
    }
}
