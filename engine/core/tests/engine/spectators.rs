use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::*;

fn spectator() -> JoinRequest {
    JoinRequest::new("Eve").spectating(true)
}

/// One player and one spectator, who are clients 0 and 1. `limits` are the seats and the spectators' places.
fn with_spectator(netcode: Netcode, limits: (u32, u32), text: &str) -> Sandbox<MapGame> {
    let config = config_for(netcode, |it| (it.max_players, it.max_spectators) = limits);
    let mut sandbox = started(BUILT_IN, config, &["rtt=20"]);
    sandbox.join_downloading(spectator(), link(text));
    idle(&mut sandbox, 3.0);
    sandbox
}

#[track_caller]
fn assert_watching(sandbox: &mut Sandbox<MapGame>, client: usize, players: &[u32]) {
    sandbox.run(seconds(1.0), |_, _| running(1.0));
    idle(sandbox, 3.0);
    let (client, truth) = (sandbox.client(client), sandbox.server().world());
    let scene = client.scene().unwrap();
    assert!(client.is_spectating() && client.game() == Some(sandbox.server().game()));
    assert_eq!((client.player(), scene.local_player(), client.stats().desyncs), (None, None, 0));
    let positions = |world: &World| world.iter::<Pawn>().map(|(_, it)| it.position).collect::<Vec<_>>();
    assert_eq!((positions(scene.world()), &pawn_owners(truth)[..]), (positions(truth), players));
}

fn refusal(sandbox: &mut Sandbox<MapGame>, request: JoinRequest) -> String {
    let client = sandbox.join(request, link(""));
    idle(sandbox, 0.1);
    close_reason(sandbox, client).to_owned()
}

#[test]
fn a_spectator_watches_a_full_match_unknown_to_the_rules() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (1, 1), "rtt=100,jitter=20,loss=5");
        assert_watching(&mut sandbox, 1, &[1]);
        sandbox.client_mut(1).leave();
        idle(&mut sandbox, 1.0);
        use ServerEvent::*;
        let log = events(&mut sandbox);
        assert!(
            matches!(&log[..], [Joined { .. }, Spectating { name, .. }, Left { .. }] if name == "Eve"),
            "{log:?}"
        );
    }
}

#[test]
fn a_refusal_says_so_if_the_other_kind_of_place_is_free() {
    let player = || JoinRequest::new("Ada");
    for (limits, request, expected) in [
        ((1, 2), player(), "the server is full (1 players), but you can spectate"),
        ((1, 1), player(), "the server is full (1 players)"),
        ((1, 1), spectator(), "the server has no room for more spectators (1)"),
        ((2, 1), spectator(), "the server has no room for more spectators (1), but a seat is free"),
        ((1, 0), spectator(), "the server takes no spectators"),
    ] {
        assert_eq!(refusal(&mut with_spectator(Netcode::Snapshots, limits, ""), request), expected);
    }
    let mut locked = started(BUILT_IN, config(|it| it.password = Some("key".into())), &[]);
    assert_eq!(refusal(&mut locked, spectator()), "the server needs a password");
}

#[test]
fn a_spectator_who_lags_or_hangs_costs_the_match_no_tick_and_catches_up() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (1, 1), "rtt=900,jitter=100,loss=20");
        let before = sandbox.server().tick();
        idle(&mut sandbox, 5.0);
        Logs::<()>::new(|watch| watch).idle(&mut sandbox, 1, 900);
        assert!(sandbox.server().tick().since(before) >= 1_199, "{netcode}");
        sandbox.set_link(1, link("rtt=50"));
        idle(&mut sandbox, 5.0);
        assert_watching(&mut sandbox, 1, &[1]);
    }
}

#[test]
fn a_match_with_only_spectators_runs_on() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (1, 2), "rtt=50");
        sandbox.client_mut(0).give_up_seat();
        idle(&mut sandbox, 1.0);
        let before = sandbox.client(1).scene().unwrap().tick();
        idle(&mut sandbox, 8.0);
        assert!(sandbox.client(1).scene().unwrap().tick().since(before) > 470, "{netcode}");
        assert_watching(&mut sandbox, 0, &[]);
    }
}

#[test]
fn a_seat_changes_hands_only_when_it_is_free() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (1, 2), "rtt=80,jitter=10,loss=5");
        events(&mut sandbox);
        sandbox.client_mut(1).take_seat();
        idle(&mut sandbox, 1.0);
        let eve = sandbox.client_mut(1);
        assert_eq!((eve.poll_seat_refusal(), eve.free_seats()), (Some("every seat is taken".into()), 0));

        sandbox.client_mut(0).give_up_seat();
        idle(&mut sandbox, 1.0);
        assert_eq!([0, 1].map(|client| sandbox.client(client).free_seats()), [1, 1]);
        sandbox.client_mut(1).take_seat();
        let mut firsts =
            Logs::new(|watch| watch.on_world_loaded(|log, scene| log.push(scene.local_player())));
        firsts.idle(&mut sandbox, 2, 60);
        assert_eq!(firsts.clients, [vec![], vec![Some(player(1))]], "{netcode}");
        assert_playing(&mut sandbox, 1);
        assert_watching(&mut sandbox, 0, &[2]);
        assert_eq!((sandbox.client(0).free_seats(), sandbox.client_mut(1).poll_seat_refusal()), (0, None));
        assert!(matches!(
            events(&mut sandbox)[..],
            [ServerEvent::Spectating { .. }, ServerEvent::Joined { .. }]
        ));
    }
}

#[test]
fn a_player_keeps_their_seat_when_there_is_no_room_to_spectate() {
    let mut sandbox = with_spectator(Netcode::Snapshots, (2, 1), "");
    sandbox.client_mut(0).give_up_seat();
    assert_playing(&mut sandbox, 0);
    assert_eq!(
        sandbox.client_mut(0).poll_seat_refusal(),
        Some("the server has no room for another spectator".into())
    );
}

#[test]
fn switching_back_and_forth_is_rate_limited_and_leaves_no_stale_pawn() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (2, 2), "rtt=50");
        events(&mut sandbox);
        for _ in 0..50 {
            let eve = sandbox.client_mut(1);
            eve.take_seat();
            eve.give_up_seat();
        }
        assert_playing(&mut sandbox, 1);
        assert_eq!(
            sandbox.client_mut(1).poll_seat_refusal(),
            Some("too many changes of seat: wait a few seconds".into())
        );
        assert_eq!((events(&mut sandbox).len(), pawn_owners(sandbox.server().world())), (3, vec![1, 2]));
        sandbox.client_mut(1).give_up_seat();
        assert_watching(&mut sandbox, 1, &[1]);
    }
}

#[test]
fn a_spectator_follows_the_match_to_a_map_that_it_must_download_and_can_take_a_seat_meanwhile() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (2, 1), "rtt=50,kbps=400");
        sandbox.server_mut().load(random_map(1, 100_000)).unwrap();
        idle(&mut sandbox, 3.0);
        assert_watching(&mut sandbox, 1, &[1]);
        sandbox.server_mut().load(random_map(2, 100_000)).unwrap();
        sandbox.client_mut(1).take_seat();
        idle(&mut sandbox, 1.0);
        assert_eq!(pawn_owners(sandbox.server().world()), [1]);
        assert_playing(&mut sandbox, 1);
    }
}

#[test]
fn spectators_hear_calls_to_all_and_make_only_those_declared_for_them() {
    for &netcode in Netcode::ALL {
        let mut sandbox = with_spectator(netcode, (1, 2), "rtt=50,loss=5");
        let mut lines = Logs::new(|watch| watch.on_rpc::<Chat>(|log, line, _| log.push(line.0.clone())));
        assert_eq!(sandbox.client_mut(1).call(&Resign()), Err(RpcError::NotAllowed));
        for (client, text) in [(0, "hello"), (1, "good luck")] {
            sandbox.client_mut(client).call(&Chat(text.into())).unwrap();
            lines.idle(&mut sandbox, 2, 60);
        }
        // The second is made as a player, and arrives from a spectator. Its handler would panic if it ran.
        let ada = sandbox.client_mut(0);
        ada.call(&Chat("bye".into())).unwrap();
        ada.give_up_seat();
        ada.call(&Resign()).unwrap();
        lines.idle(&mut sandbox, 2, 60);
        assert_eq!(lines.clients, [["p0: hello", "(Eve) good luck", "p0: bye"]; 2], "{netcode}");
    }
}

#[test]
fn a_spectator_speaks_under_its_latest_name_which_cannot_change_too_often() {
    let mut sandbox = with_spectator(Netcode::Snapshots, (1, 1), "rtt=50,loss=5");
    let mut lines = Logs::new(|watch| watch.on_rpc::<Chat>(|log, line, _| log.push(line.0.clone())));
    let eve = sandbox.client_mut(1);
    let answers = ["Fay", &"é".repeat(999), "Gil", "Hal"].map(|name| eve.set_name(name));
    assert_eq!(answers, [Ok(()), Ok(()), Ok(()), Err(RpcError::TooFast)]);
    eve.call(&Chat("hello".into())).unwrap();
    lines.idle(&mut sandbox, 2, 60);
    assert_eq!(lines.clients, [["(Gil) hello"]; 2]);
    idle(&mut sandbox, 5.0);
    assert_eq!(sandbox.client_mut(1).set_name("Hal"), Ok(()));
    assert_eq!(Client::<MapGame>::new(spectator()).set_name("Ida"), Err(RpcError::NotConnected));
}
