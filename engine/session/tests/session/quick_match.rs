//! Pools open and close rooms as players come and go.

use crate::harness::*;
use cinderkeep_engine::JoinRequest;
use cinderkeep_session::{Destination, Limits};

#[test]
fn nine_clients_who_come_at_once_end_up_in_rooms_of_4_4_and_1() {
    for seed in 1..=10 {
        let mut it = Harness::with(rooms(&[], &["goals"], &config(4, None)), Limits::default(), seed);
        (1..=9).for_each(|host| _ = it.connect(host, &QUICK, JoinRequest::new("Ada")));
        it.run(2.0);
        assert_eq!(it.occupancy(), "goals-1:4 goals-2:4 goals-3:1");
    }
}

#[test]
fn the_fullest_room_is_filled_first_and_an_empty_one_goes_away() {
    let mut rooms = rooms(&["main"], &["goals"], &config(3, None));
    rooms.max_rooms = 3;
    let mut it = Harness::new(rooms);
    let players = [1, 2, 3, 4, 5, 6].map(|host| it.join(host, &QUICK, "Ada"));
    assert_eq!(
        it.refusal(9, &QUICK),
        "every room is full, and the server opens no more than 3; try again later"
    );

    [0, 1, 5].into_iter().for_each(|index| it.leave(players[index]));
    assert_eq!(it.occupancy(), "main:0 goals-1:1 goals-2:2");
    it.join(7, &Destination::QuickMatch(Some("goals".into())), "Bo");
    it.leave(players[2]);
    assert_eq!(it.occupancy(), "main:0 goals-2:3");

    assert!(it.refusal(9, &room("goals-1")).contains("no room"));
    it.join(8, &QUICK, "Cy");
    assert_eq!(it.occupancy(), "main:0 goals-2:3 goals-3:1");
    assert!(it.refusal(9, &Destination::QuickMatch(Some("duel".into()))).ends_with("it has goals"));
}

#[test]
fn refused_clients_hold_no_seat_and_leave_no_room() {
    let mut it = Harness::new(rooms(&[], &["goals"], &config(4, Some("sesame"))));
    assert!(it.try_join(1, &QUICK, with_password("guess")).unwrap_err().contains("password"));
    assert!(it.refusal_of_another_game(1, &QUICK).contains("another version"));
    let watching = with_password("sesame").spectating(true);
    assert!(it.try_join(1, &QUICK, watching.clone()).unwrap_err().contains("nobody is playing"));
    assert_eq!(it.counters().rooms_opened, 0);

    for password in ["guess", "sesame"].repeat(8) {
        it.connect(1, &QUICK, with_password(password));
    }
    it.run(2.0);
    it.try_join(1, &QUICK, watching).unwrap();
    assert_eq!((&*it.occupancy(), it.counters().rooms_opened), ("goals-1:4+1 goals-2:4", 2));
}

#[test]
fn a_held_seat_stays_taken_and_keeps_its_room_open_and_its_address_known() {
    let mut it = Harness::new(rooms(&[], &["solo"], &config(1, None)));
    it.join(1, &QUICK, "Ada");
    it.lose_connections_from(1);
    it.join(2, &QUICK, "Bo");
    assert_eq!(it.occupancy(), "solo-1:1 solo-2:1");

    let held = it.people("solo-1").remove(0);
    assert_eq!((held.round_trip, held.address.map(|it| it.ip())), (None, Some(ip(1))));
    it.kick("solo-1", held.player, "banned");
    it.run(0.1);
    assert_eq!(it.occupancy(), "solo-2:1");
}

#[test]
fn a_room_whose_only_player_has_left_before_its_first_tick_closes() {
    let mut it = Harness::new(rooms(&[], &["solo"], &config(2, Some("sesame"))));
    let first = it.try_join(1, &QUICK, with_password("sesame")).unwrap();
    it.leave(first);
    it.server.is_disk_stuck = true;
    let leaver = it.connect(1, &QUICK, with_password("sesame"));
    it.run(1.0);
    it.connect(2, &QUICK, with_password("guess"));
    it.leave(leaver);
    it.server.is_disk_stuck = false;
    it.run(1.0);
    assert_eq!((&*it.occupancy(), it.counters().rooms_opened), ("", 2));
}
