//! A room that panics, is slow to open or is stuck harms no other.

use crate::game::Walkers;
use crate::harness::*;
use cinderkeep_engine::{JoinRequest, Server};
use cinderkeep_session::{Destination, ROOM_TIMEOUT, RoomError, Rooms};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

fn send_bomb(it: &mut Harness, destination: &Destination) {
    let bomb = it.connect(9, destination, JoinRequest::new("Bomb"));
    assert!(it.closed_for(bomb).contains("a fault in the server"));
}

/// The room `a` and the pool `pool`, which can make no match while the flag is set, and the room `safe`.
fn unreliable_rooms() -> (Harness, Arc<AtomicBool>) {
    let (mut rooms, is_broken) = (rooms(&["safe"], &[], &config(1, None)), Arc::<AtomicBool>::default());
    let flag = is_broken.clone();
    let make = move |name: &str| match flag.load(Relaxed) {
        true => Err(RoomError::NoAnswer(name.into())),
        false => matches(config(1, None))(name),
    };
    rooms.add_room("a", make.clone()).and_then(|()| rooms.add_pool("pool", 1, make)).unwrap();
    (Harness::new(rooms), is_broken)
}

#[test]
fn a_panic_ends_only_its_own_room_which_can_then_be_joined_again() {
    let mut it = Harness::new(rooms(&["safe", "doomed"], &["pool"], &config(4, None)));
    let bystander = it.join(1, &room("safe"), "Ada");
    for destination in [room("doomed"), QUICK] {
        let victim = it.join(2, &destination, "Bo");
        send_bomb(&mut it, &destination);
        assert!(it.closed_for(victim).contains("a fault in the server"));
    }
    it.assert_in_control(bystander);
    assert_eq!(
        (&*it.occupancy(), it.counters().room_failures, it.server.access.connections()),
        ("safe:1 doomed:0", 2, 1)
    );
    for destination in [room("doomed"), QUICK] {
        let newcomer = it.join(3, &destination, "Cy");
        assert_eq!(it.names_seen_by(newcomer), ["Cy"]);
    }
}

#[test]
fn a_panic_in_a_lone_server_tells_its_players_and_stops_the_serving() {
    let mut it = Harness::new(Rooms::from(Server::new(Walkers(None), config(4, None)).unwrap()));
    send_bomb(&mut it, &ANY);
    assert!(it.server.registry.has_failed() && it.server.registry.stop_reason().is_some());
}

#[test]
fn a_room_that_cannot_be_restarted_refuses_clients_and_tries_again_after_each() {
    let (mut it, is_broken) = unreliable_rooms();
    is_broken.store(true, Relaxed);
    send_bomb(&mut it, &room("a"));
    assert!(it.refusal(1, &room("a")).contains("a fault in the server"));
    is_broken.store(false, Relaxed);
    assert!(it.refusal(1, &room("a")).contains("a fault in the server"));
    it.join(1, &room("a"), "Ada");
}

#[test]
fn a_room_that_is_slow_to_open_or_fails_to_holds_up_no_other() {
    let (mut it, is_broken) = unreliable_rooms();
    it.join(1, &QUICK, "First");
    it.server.is_disk_stuck = true;
    let waiting = it.connect(2, &QUICK, JoinRequest::new("Bo"));
    let ada = it.join(3, &room("safe"), "Ada");
    it.assert_in_control(ada);

    is_broken.store(true, Relaxed);
    it.server.is_disk_stuck = false;
    assert!(it.closed_for(waiting).contains("cannot open a room"));
    is_broken.store(false, Relaxed);
    it.join(2, &QUICK, "Bo");
}

#[test]
fn a_stuck_room_shows_in_the_counters_and_its_joining_client_is_refused_and_never_seated_later() {
    let mut it = Harness::new(rooms(&["a", "b"], &[], &config(4, None)));
    it.join(1, &room("a"), "Ada");
    assert!(it.counters().longest_stall.is_zero());
    it.server.stuck_rooms.push("a".into());
    let late = it.connect(2, &room("a"), JoinRequest::new("Bo"));
    it.join(3, &room("b"), "Cy");
    assert_eq!(it.closed_for(late), "the room does not answer; try again later");
    it.run(1.0);
    assert!(it.counters().longest_stall >= ROOM_TIMEOUT);

    it.server.stuck_rooms.clear();
    it.run(1.0);
    assert_eq!(it.occupancy(), "a:1 b:1");
    assert!(it.counters().longest_stall.is_zero() && it.counters().late_ticks > 0);
}
