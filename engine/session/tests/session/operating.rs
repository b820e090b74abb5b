//! Draining, stopping and kicking.

use crate::game::Walker;
use crate::harness::*;
use cinderkeep_session::{RoomError, Rooms, SHUT_DOWN};

#[test]
fn a_draining_server_takes_nobody_new_and_stops_when_matches_have_ended_or_people_have_left() {
    let mut rooms = rooms(&["b"], &["pool"], &config(4, None));
    let ends_at_600_steps = |name: &str| {
        let the_match = matches(config(4, None))(name)?;
        Ok::<_, RoomError>(
            the_match.over_when(|it| it.world().iter::<Walker>().any(|(_, it)| it.steps >= 600)),
        )
    };
    rooms.add_room("a", ends_at_600_steps).unwrap();
    let mut it = Harness::new(rooms);
    let [ada, bo] = ["a", "b"].map(|name| it.join(1, &room(name), "Ada"));
    it.server.registry.drain();
    for destination in [room("a"), QUICK] {
        assert!(it.refusal(2, &destination).contains("takes nobody new"));
    }
    it.assert_in_control(ada);

    assert_eq!(it.closed_for(ada), "the match is over, and the server is closing down");
    it.assert_in_control(bo);
    assert!(it.server.registry.status().draining && it.server.registry.stop_reason().is_none());
    it.leave(bo);
    assert_eq!(it.server.registry.stop_reason().unwrap(), SHUT_DOWN);
}

#[test]
fn stopping_tells_those_in_every_room_and_those_who_come_later() {
    let mut it = Harness::new(rooms(&["main"], &["pool"], &config(4, None)));
    let players = [ANY, QUICK].map(|destination| it.join(1, &destination, "Ada"));
    it.server.registry.stop("back at noon");
    assert_eq!(players.map(|player| it.closed_for(player)), ["back at noon"; 2]);
    assert_eq!([it.refusal(2, &ANY), it.refusal(2, &QUICK)], ["back at noon"; 2]);
}

#[test]
fn a_kick_reaches_only_the_person_in_that_room() {
    let mut it = Harness::new(rooms(&["a", "b"], &[], &config(4, None)));
    let [ada, bo] = [("a", "Ada\x1b"), ("b", "Bo")].map(|(name, player)| it.join(1, &room(name), player));
    let person = it.people("a").remove(0);
    assert_eq!((&*person.name, person.address.unwrap().ip()), ("Ada ", ip(1)));
    it.kick("a", person.player, "be nice");
    assert_eq!(it.closed_for(ada), "be nice");
    it.assert_in_control(bo);
    assert_eq!(it.server.registry.list_people("c", drop), Err(RoomError::NoSuchRoom("c".into())));
}

#[test]
fn a_room_that_is_always_on_ticks_on_time_with_nobody_there() {
    let mut rooms = Rooms::new("Keep");
    rooms.add_room("a", |name| matches(config(4, None))(name).map(|it| it.always_on(true))).unwrap();
    let mut it = Harness::new(rooms);
    it.run(10.0);
    let counters = it.counters();
    assert!((570..=600).contains(&counters.ticks) && counters.late_ticks == 0, "{counters:?}");
}

#[test]
fn a_cancelled_drain_lets_newcomers_in_again_even_where_the_match_had_ended() {
    let mut rooms = rooms(&["b"], &["pool"], &config(4, None));
    let is_always_over = |name: &str| Ok::<_, RoomError>(matches(config(4, None))(name)?.over_when(|_| true));
    rooms.add_room("a", is_always_over).unwrap();
    let mut it = Harness::new(rooms);
    let [ada, _] = ["a", "b"].map(|name| it.join(1, &room(name), "Ada"));
    assert!(!it.server.registry.cancel_drain());
    it.server.registry.drain();
    it.closed_for(ada);
    it.refusal(2, &room("a"));

    assert!(it.server.registry.cancel_drain());
    for destination in [room("a"), QUICK] {
        let client = it.join(3, &destination, "Cy");
        it.assert_in_control(client);
    }
}
