//! One address cannot lock the others out. The party is at address 2.

use crate::harness::*;
use cinderkeep_session::{Destination, RefusalKind};

fn party(it: &mut Harness, size: usize) -> Vec<usize> {
    (0..size).map(|_| it.join(2, &ANY, "Party")).collect()
}

/// The pools `goals` and `other`, with room for three matches of four.
fn two_pools() -> Harness {
    let mut rooms = rooms(&[], &["goals", "other"], &config(4, None));
    rooms.max_rooms = 3;
    Harness::new(rooms)
}

#[test]
fn another_address_gets_a_seat_at_once_whether_the_party_is_connected_or_not() {
    for (is_lost, occupancy) in [(false, "main:16+1"), (true, "main:16")] {
        let mut it = Harness::new(rooms(&["main"], &[], &config(16, None)));
        party(&mut it, 16);
        if is_lost {
            it.lose_connections_from(2);
        }
        let ada = it.join(1, &ANY, "Ada");
        it.assert_in_control(ada);
        assert_eq!(it.occupancy(), occupancy);
    }
}

#[test]
fn a_party_that_has_filled_every_quick_match_room_gives_newcomers_seats_in_one_room() {
    let mut it = two_pools();
    party(&mut it, 12);
    assert!(it.refusal_of_another_game(1, &ANY).contains("another version"));
    let players = [(); 2].map(|()| it.join(1, &QUICK, "Ada"));
    assert_eq!(players.map(|player| it.room_of(player)), ["goals-3"; 2]);
    assert_eq!(it.occupancy(), "goals-1:4 goals-2:4 goals-3:4+2");
}

#[test]
fn a_party_that_has_every_room_gives_one_up_to_a_newcomer_in_another_pool() {
    let (mut it, other) = (two_pools(), Destination::QuickMatch(Some("other".into())));
    let party = party(&mut it, 12);
    assert!(it.refusal_of_another_game(1, &other).contains("another version"));
    assert_eq!(it.occupancy(), "goals-1:4 goals-2:4 goals-3:4");
    it.join(1, &other, "Ada");
    assert_eq!(it.occupancy(), "goals-1:4 goals-2:4 other-1:1");
    assert!(it.closed_for(party[11]).starts_with("the room was closed for a newcomer"));
}

#[test]
fn held_seats_count_toward_their_address_until_they_are_given_up_and_their_owner_can_return() {
    let limits = limits(|it| it.connections_per_address = 4);
    let mut it = Harness::with(rooms(&["main"], &[], &config(16, None)), limits, 1);
    let party = party(&mut it, 4);
    it.lose_connections_from(2);
    it.clients.retain(|client, _| *client == party[0]);
    it.step();
    it.network.set_offline(ip(2), false);
    it.until(|it| (!it.clients[&party[0]].is_reconnecting()).then_some(()));
    it.assert_in_control(party[0]);

    assert!(it.refusal(2, &ANY).ends_with("(the limit is 4, with the seats held for it)"));
    assert_eq!(it.refused(RefusalKind::AddressConnections), 1);
    let held = it.people("main").pop().unwrap();
    it.kick("main", held.player, "enough");
    it.join(2, &ANY, "Party");
}
