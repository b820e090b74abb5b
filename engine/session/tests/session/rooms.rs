//! Which named room a client goes to, and when a room ticks.

use crate::harness::*;
use cinderkeep_engine::JoinRequest;
use cinderkeep_session::{Limits, RoomError, Rooms};

#[test]
fn players_meet_only_those_in_their_room_and_a_full_one_sends_the_undecided_to_the_next() {
    let mut it = Harness::new(rooms(&["a", "b"], &[], &config(2, None)));
    let players = [(1, "Ada"), (2, "Bo"), (3, "Cy")].map(|(host, name)| it.join(host, &ANY, name));
    assert_eq!(players.map(|player| it.room_of(player)), ["a", "a", "b"]);
    assert!(it.refusal(9, &room("a")).contains("full"));
    it.join(4, &room("b"), "Di");
    assert_eq!([it.names_seen_by(players[0]), it.names_seen_by(players[2])], [["Ada", "Bo"], ["Cy", "Di"]]);

    assert!(it.refusal(9, &ANY).contains("full"));
    assert_eq!(it.refusal(9, &room("c")), r#"the server has no room "c"; it has a, b"#);
    assert_eq!(it.refusal(9, &QUICK), "the server has no quick match");
}

#[test]
fn clients_who_come_at_once_are_never_promised_the_same_seat() {
    for seed in 1..=10 {
        let mut it = Harness::with(rooms(&["a", "b"], &[], &config(3, None)), Limits::default(), seed);
        let crowd: Vec<_> = (1..=10).map(|host| it.connect(host, &ANY, JoinRequest::new("Ada"))).collect();
        assert_eq!(crowd.into_iter().filter_map(|client| it.outcome(client).ok()).count(), 6);
        assert_eq!(it.occupancy(), "a:3 b:3");
    }
}

#[test]
fn the_undecided_are_not_sent_on_to_a_room_with_another_password() {
    for usual in [None, Some("ember")] {
        let mut rooms = Rooms::new("Keep");
        for (name, password) in [("a", usual), ("private", Some("friends only")), ("b", usual)] {
            rooms.add_room(name, matches(config(1, password))).unwrap();
        }
        let mut it = Harness::new(rooms);
        let request = JoinRequest::new("Ada").with_password(usual.map(String::from));
        let [first, second, third] = [1, 2, 3].map(|host| it.try_join(host, &ANY, request.clone()));
        assert_eq!([first, second].map(|player| it.room_of(player.unwrap())), ["a", "b"]);
        assert!(third.unwrap_err().contains("full"));
    }
}

#[test]
fn the_undecided_are_not_sent_on_to_a_room_that_has_gained_a_password() {
    let mut it = Harness::new(rooms(&["a", "locked", "b"], &[], &config(1, None)));
    it.with_server("locked", |server| server.set_password(Some("friends only".into())).unwrap());
    let players = [1, 2].map(|host| it.try_join(host, &ANY, JoinRequest::new("Ada")).unwrap());
    assert_eq!(players.map(|player| it.room_of(player)), ["a", "b"]);
}

#[test]
fn an_empty_room_does_not_tick_and_does_not_catch_up_when_it_wakes() {
    let mut it = Harness::new(rooms(&["a"], &[], &config(2, None)));
    let tick = |it: &mut Harness| it.with_server("a", |server| server.tick().0);
    it.run(5.0);
    assert_eq!(tick(&mut it), 0);

    let ada = it.join(1, &ANY, "Ada");
    it.leave(ada);
    let stopped_at = tick(&mut it);
    it.run(60.0);
    assert!(it.server.registry.status().rooms[0].asleep && tick(&mut it) == stopped_at);

    let woken_at = it.network.now();
    it.join(1, &ANY, "Ada");
    let ticks = f64::from(tick(&mut it) - stopped_at);
    assert!(ticks > 0.0 && ticks <= 1.0 + (it.network.now() - woken_at).as_secs_f64() * 60.0);
}

#[test]
fn a_name_that_is_invalid_or_taken_and_a_pool_that_could_never_play_are_refused() {
    let mut rooms = rooms(&["a"], &["goals"], &config(4, None));
    let mut add_room = |name| rooms.add_room(name, matches(config(4, None))).unwrap_err();
    assert_eq!(add_room("a b"), RoomError::BadName("a b".into()));
    assert_eq!(["a", "goals-1"].map(add_room), ["a", "goals-1"].map(|it| RoomError::NameTaken(it.into())));
    for (name, least, fault) in [("x", 5, "from 1 to its most, 4"), ("x", 0, "not 0"), ("a b", 2, "letters")]
    {
        assert!(
            rooms.add_pool(name, least, matches(config(4, None))).unwrap_err().to_string().contains(fault)
        );
    }
}
