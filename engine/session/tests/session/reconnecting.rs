//! Outages, changes of address and restarts of the server.

use crate::game::Walker;
use crate::harness::*;
use cinderkeep_engine::{Netcode, ServerConfig};
use cinderkeep_session::{Limits, SHUT_DOWN, SessionSandbox};
use std::time::Duration;

/// Ada, at address 1, fills the second of two rooms.
fn ada_in_the_second_room(netcode: Netcode, window_s: u64, seed: u64) -> (Harness, usize) {
    let mut config = ServerConfig::new(netcode);
    (config.max_players, config.reconnect_window) = (1, Duration::from_secs(window_s));
    let mut it = Harness::with(rooms(&["first", "second"], &[], &config), Limits::default(), seed);
    let [bo, ada] = [(2, "Bo"), (1, "Ada")].map(|(host, name)| it.join(host, &ANY, name));
    it.leave(bo);
    assert_eq!(it.occupancy(), "first:0 second:1");
    (it, ada)
}

/// Ada's present sockets never work again, so she needs a new connection.
fn outage(it: &mut Harness, ada: usize, seconds: f64, meanwhile: impl FnOnce(&mut Harness)) {
    it.network.set_offline(ip(1), true);
    it.run(seconds);
    assert!(it.clients[&ada].is_reconnecting());
    meanwhile(it);
    it.network.break_mappings(ip(1));
    it.network.set_offline(ip(1), false);
}

#[test]
fn a_change_of_address_a_broken_mapping_and_a_short_outage_cost_no_connection() {
    let (mut it, ada) = ada_in_the_second_room(Netcode::Snapshots, 60, 1);
    it.network.move_address(ip(1), ip(3));
    it.assert_in_control(ada);
    it.network.break_mappings(ip(3));
    it.run(1.5);
    it.assert_in_control(ada);
    it.network.set_offline(ip(3), true);
    it.run(2.5);
    it.network.set_offline(ip(3), false);
    it.assert_in_control(ada);
    assert_eq!(it.client(ada).stats().reconnects, 0);
}

#[test]
fn after_an_outage_that_the_old_connection_survives_either_connection_gives_control_back() {
    for seed in 1..=20 {
        let (mut it, ada) = ada_in_the_second_room(Netcode::Snapshots, 60, seed);
        it.network.set_offline(ip(1), true);
        it.run(3.0 + 0.3 * seed as f64);
        it.network.set_offline(ip(1), false);
        it.run(2.0);
        it.assert_in_control(ada);
        assert_eq!(
            (&*it.occupancy(), it.client(ada).stats().places_lost),
            ("first:0 second:1", 0),
            "seed {seed}"
        );
    }
}

#[test]
fn a_dropped_player_returns_to_her_room_and_score_on_a_full_draining_server_under_every_netcode() {
    for (&netcode, seed) in Netcode::ALL.iter().flat_map(|netcode| (1..=6).map(move |seed| (netcode, seed))) {
        let (mut it, ada) = ada_in_the_second_room(netcode, 60, seed);
        let player = it.client(ada).player().unwrap();
        it.with_server("second", move |server| {
            server.edit(|context| {
                context.get_mut(context.world().owned_by::<Walker>(player).unwrap().0).unwrap().score = 3
            });
        });
        // Both before and after the transport has timed out.
        outage(&mut it, ada, 4.0 * seed as f64, |it| it.server.registry.drain());
        it.until(|it| (!it.clients[&ada].is_reconnecting()).then_some(()));
        it.assert_in_control(ada);
        let walker = it.own_walker(ada).unwrap();
        assert_eq!(
            (walker.player, walker.score, it.room_of(ada)),
            (player, 3, "second"),
            "{netcode}, seed {seed}"
        );
        assert!(it.client(ada).stats().reconnects > 0, "{netcode}, seed {seed}");

        it.leave(ada);
        assert_eq!(it.server.registry.stop_reason().as_deref(), Some(SHUT_DOWN), "{netcode}, seed {seed}");
    }
}

#[test]
fn a_player_who_was_kicked_during_an_outage_is_told_so_and_stays_out() {
    let (mut it, ada) = ada_in_the_second_room(Netcode::Snapshots, 60, 1);
    let player = it.client(ada).player().unwrap();
    outage(&mut it, ada, 4.0, |it| it.kick("second", player, "kicked for idling"));
    assert_eq!(it.closed_for(ada), "could not reconnect: kicked for idling");
    assert!(it.people("second").is_empty() && !it.clients[&ada].is_reconnecting());
}

#[test]
fn a_player_who_cannot_reach_the_server_in_time_is_told_so_and_her_seat_is_freed() {
    let (mut it, ada) = ada_in_the_second_room(Netcode::Snapshots, 20, 1);
    let cut_at = it.network.now();
    it.network.set_offline(ip(1), true);
    assert_eq!(
        it.closed_for(ada),
        "the connection was lost, and the server could not be reached again in 20 s"
    );
    assert_eq!((it.network.now() - cut_at).as_secs(), 3 + 20);
    it.run(10.0);
    assert_eq!(it.occupancy(), "first:0 second:0");
}

#[test]
fn a_client_that_may_not_reconnect_ends_when_its_connection_is_lost() {
    let (mut it, ada) = ada_in_the_second_room(Netcode::Snapshots, 60, 1);
    it.clients.get_mut(&ada).unwrap().reconnects = false;
    it.network.set_offline(ip(1), true);
    assert_eq!(it.closed_for(ada), "nothing arrived");
}

#[test]
fn quick_match_players_whose_rooms_are_gone_or_full_after_a_restart_get_new_ones() {
    let solo = || rooms(&[], &["solo"], &config(1, None));
    let mut it = Harness::new(solo());
    let [ada, bo] = [1, 2].map(|host| it.join(host, &QUICK, "Ada"));
    assert_eq!([ada, bo].map(|player| it.room_of(player)), ["solo-1", "solo-2"]);

    it.network.set_offline(ip(1), true);
    it.server = SessionSandbox::new(solo(), Limits::default(), &it.network);
    // Bo's room is gone. The one that he gets instead has the name of Ada's, and no seat for her.
    for (player, room) in [(bo, "solo-1"), (ada, "solo-2")] {
        it.until(|it| (it.client(player).stats().places_lost == 1).then_some(()));
        assert_eq!(it.room_of(player), room);
        it.network.set_offline(ip(1), false);
    }
}
