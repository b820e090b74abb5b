//! Lost connections, held places and tickets.

use crate::arena::*;
use crate::map_game::*;
use cinderkeep_engine::host::{RefusalCause, ServerEvent};
use cinderkeep_engine::*;

const LINK: &str = "rtt=60,jitter=10,loss=5";

fn server(netcode: Netcode, game: MapGame, secret: u8) -> Server<MapGame> {
    let config = config_for(netcode, |it| (it.max_players, it.max_spectators) = (2, 1));
    let mut server = Server::new(game, config).unwrap();
    server.issue_tickets([secret; 32]);
    server
}

/// A server that two players fill.
pub fn pair(netcode: Netcode, game: MapGame) -> Sandbox<MapGame> {
    pair_on(server(netcode, game, 1))
}

pub fn pair_on(server: Server<MapGame>) -> Sandbox<MapGame> {
    let mut sandbox = Sandbox::new(server, 1);
    for text in ["rtt=20", LINK] {
        sandbox.join_downloading(JoinRequest::new("p"), link(text));
        idle(&mut sandbox, 1.5);
    }
    events(&mut sandbox);
    sandbox
}

fn absences(world: &World) -> usize {
    world.iter::<Absence>().count()
}

#[track_caller]
fn assert_back(sandbox: &mut Sandbox<MapGame>) {
    assert_playing(sandbox, 1);
    let (client, netcode) = (sandbox.client(1), sandbox.server().info().netcode);
    assert_eq!((client.player(), client.stats().places_lost), (Some(player(1)), 0), "{netcode}");
    let drawn = client.scene().unwrap().world();
    assert_eq!((pawn_owners(drawn), absences(drawn)), (vec![1, 2], 0), "{netcode}");
    assert!(!client.is_reconnecting());
}

#[test]
fn a_dropped_player_is_away_holds_nobody_up_and_gets_back_into_a_full_and_draining_server() {
    for &netcode in Netcode::ALL {
        let mut sandbox = pair(netcode, BUILT_IN);
        let before = sandbox.server().tick();
        sandbox.lose_connection(1);
        idle(&mut sandbox, 2.5);
        assert_eq!(absences(sandbox.server().world()), 0, "unplugging makes nobody away sooner");
        idle(&mut sandbox, 56.5);
        assert!(sandbox.server().tick().since(before) > 59 * 60 - 20, "{netcode}");
        assert_eq!((absences(sandbox.server().world()), sandbox.server().free_seats()), (1, 0));
        assert!(sandbox.client(1).is_reconnecting() && sandbox.client(1).scene().is_some());

        sandbox.server_mut().refuse_newcomers("draining");
        let newcomer = sandbox.join(JoinRequest::new("late").spectating(true), link("rtt=0"));
        sandbox.reconnect(1);
        assert_back(&mut sandbox);
        assert_eq!(sandbox.client(newcomer).status(), &ClientStatus::Closed("draining".into()));
        use ServerEvent::*;
        let log = events(&mut sandbox);
        let is_expected = matches!(
            log[..],
            [Dropped { .. }, Refused { cause: RefusalCause::NoNewcomers, .. }, Returned { .. }]
        );
        assert!(is_expected, "{log:?}");
    }
}

#[test]
fn a_new_connection_replaces_one_that_the_server_still_thinks_is_open() {
    for (netcode, game) in netcodes_with([BUILT_IN, random_map(1, 5_000)]) {
        let mut sandbox = pair(netcode, game);
        sandbox.reconnect(1);
        for _ in 0..60 {
            idle(&mut sandbox, 0.01);
            assert_eq!(absences(sandbox.server().world()), 0, "{netcode}");
        }
        assert_back(&mut sandbox);
        let log = events(&mut sandbox);
        assert!(matches!(log[..], [ServerEvent::Dropped { .. }, ServerEvent::Returned { .. }]), "{log:?}");
    }
}

#[test]
fn a_held_place_outlasts_changes_of_map() {
    for &netcode in Netcode::ALL {
        let mut sandbox = pair(netcode, BUILT_IN);
        sandbox.lose_connection(1);
        for map in [random_map(1, 5_000), random_map(2, 20_000)] {
            sandbox.server_mut().load(map).unwrap();
            idle(&mut sandbox, 1.0);
            assert_eq!(pawn_owners(sandbox.server().world()), [1], "{netcode}");
        }
        sandbox.reconnect(1);
        assert_back(&mut sandbox);
    }
}

#[test]
fn a_silent_player_is_away_after_three_seconds_and_back_on_the_same_connection() {
    for &netcode in Netcode::ALL {
        let mut sandbox = pair(netcode, BUILT_IN);
        sandbox.set_link(1, link("loss=100"));
        idle(&mut sandbox, 3.5);
        let before = sandbox.server().tick();
        idle(&mut sandbox, 0.5);
        assert!(sandbox.server().tick().since(before) >= 29, "{netcode}");
        assert_eq!(absences(sandbox.server().world()), 1, "{netcode}");
        sandbox.set_link(1, link(LINK));
        assert_back(&mut sandbox);
        assert_eq!(sandbox.client(1).stats().reconnects, 0);
    }
}

#[test]
fn after_sixty_seconds_the_place_is_free_and_its_ticket_joins_afresh() {
    let mut sandbox = pair(Netcode::Snapshots, BUILT_IN);
    sandbox.lose_connection(1);
    idle(&mut sandbox, 60.1);
    let log = events(&mut sandbox);
    assert!(matches!(&log[1], ServerEvent::Left { reason, .. } if reason == "did not reconnect within 60 s"));
    assert_eq!(sandbox.server().world().iter::<Session>().count(), 1);
    sandbox.reconnect(1);
    assert_playing(&mut sandbox, 1);
    assert_eq!((sandbox.client(1).player(), sandbox.client(1).stats().places_lost), (Some(PlayerId(3)), 1));
}

#[test]
fn a_spectator_comes_back_as_one_even_if_it_missed_being_made_one() {
    for &netcode in Netcode::ALL {
        let mut sandbox = pair(netcode, BUILT_IN);
        sandbox.set_link(1, link("rtt=200"));
        sandbox.client_mut(1).give_up_seat();
        idle(&mut sandbox, 0.15);
        sandbox.lose_connection(1);
        idle(&mut sandbox, 5.0);
        assert!(!sandbox.client(1).is_spectating());
        sandbox.reconnect(1);
        idle(&mut sandbox, 2.0);
        let client = sandbox.client(1);
        assert!(client.is_spectating() && client.free_seats() == 1 && client.stats().places_lost == 0);
        assert_eq!(pawn_owners(client.scene().unwrap().world()), [1], "{netcode}");
    }
}

#[test]
fn leaving_a_kick_and_a_shutdown_hold_nothing_and_one_who_missed_the_reason_is_told_it() {
    type Ending = fn(&mut Sandbox<MapGame>);
    let endings: [(&str, Ending); 4] = [
        ("left the match", |it| it.client_mut(1).leave()),
        ("kicked", |it| assert!(it.server_mut().kick(player(1), "kicked"))),
        ("kicked while away", |it| {
            it.lose_connection(1);
            assert!(it.server_mut().kick(player(1), "kicked while away"));
        }),
        ("stopping", |it| {
            it.lose_connection(1);
            it.server_mut().shut_down("stopping");
        }),
    ];
    for (reason, end) in endings {
        let mut sandbox = pair(Netcode::Snapshots, BUILT_IN);
        end(&mut sandbox);
        sandbox.reconnect(1);
        idle(&mut sandbox, 1.0);
        assert_eq!(sandbox.client(1).status(), &ClientStatus::Closed(reason.into()));
        assert!(sandbox.client(1).request_to_return().is_none());
        assert!(sandbox.server().people().all(|it| it.player == player(0)), "{reason}");
        assert!(sandbox.server().world().owned_by::<Session>(player(1)).is_none(), "{reason}");
    }
}

#[test]
fn a_ticket_is_good_only_unchanged_and_on_the_server_that_made_it() {
    let sandbox = pair(Netcode::Snapshots, BUILT_IN);
    let Some(Packet::Message(hello)) = sandbox.client(1).request_to_return() else { panic!() };
    // The id and the proof. One change of the id names the other player.
    for (at, byte) in (hello.len() - 17..hello.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut changed = hello.to_vec();
        changed[at] = byte;
        assert_eq!(sandbox.server().is_returning(&changed), changed == hello);
    }
    let mut twin = Sandbox::new(server(Netcode::Snapshots, BUILT_IN, 2), 1);
    (0..2).for_each(|_| _ = twin.join(JoinRequest::new("p"), link("rtt=0")));
    idle(&mut twin, 1.0);
    assert!(twin.server().people().count() == 2 && !twin.server().is_returning(&hello));
}

#[test]
fn without_tickets_a_lost_connection_is_the_end() {
    let mut sandbox = arena(&["rtt=20"]);
    sandbox.lose_connection(0);
    assert_eq!(sandbox.client(0).status(), &ClientStatus::Closed("the connection was lost".into()));
    assert!(sandbox.server().is_empty());
}

#[test]
fn a_clients_totals_go_on_after_it_reconnects() {
    let mut sandbox = pair(Netcode::Snapshots, BUILT_IN);
    edit_pawn(&mut sandbox, 1, |pawn| pawn.position.x += 1.0);
    idle(&mut sandbox, 1.0);
    sandbox.set_link(1, link("loss=100"));
    sandbox.run(seconds(2.5), |_, _| jumping());
    sandbox.lose_connection(1);
    let before = sandbox.client(1).stats();
    assert!(before.corrections > 0 && before.presses_dropped > 0, "{before:?}");
    sandbox.set_link(1, link(LINK));
    sandbox.reconnect(1);
    assert_back(&mut sandbox);
    let after = sandbox.client(1).stats();
    assert!(after.corrections >= before.corrections, "{after:?}");
    assert_eq!(after.presses_dropped, before.presses_dropped);
}

#[test]
fn a_returning_players_new_connection_maps_to_them_and_the_old_one_to_nobody() {
    let mut sandbox = pair(Netcode::Snapshots, BUILT_IN);
    let connection = |server: &Server<MapGame>| server.people().find(|it| it.player == player(1))?.connection;
    let old = connection(sandbox.server()).unwrap();
    sandbox.lose_connection(1);
    sandbox.reconnect(1);
    assert_back(&mut sandbox);
    let new = connection(sandbox.server()).unwrap();
    assert_eq!([old, new].map(|it| sandbox.server().player_of(it)), [None, Some(player(1))]);
}
