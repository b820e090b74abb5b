//! Keeps one address from locking the others out of quick match, once no more rooms can open.
//!
//! The pools have one limit on rooms, so an address's share is counted over all those without a password.

use crate::RoomStatus;
use cinderkeep_engine::internal::{AddressGroup, fair_share};
use std::cmp::Reverse;
use std::collections::HashMap;

fn open_pool_rooms(rooms: &[RoomStatus]) -> impl Iterator<Item = &RoomStatus> + Clone {
    rooms.iter().filter(|it| it.pool.is_some() && !it.needs_password)
}

fn count(addresses: impl Iterator<Item = AddressGroup>) -> impl Fn(AddressGroup) -> u32 {
    let mut counts = HashMap::<AddressGroup, u32>::new();
    addresses.for_each(|it| *counts.entry(it).or_default() += 1);
    move |address| counts.get(&address).copied().unwrap_or(0)
}

/// The room of `pool` in which `newcomer` may take a seat, and from which address. Held seats go first, and then
/// those in the room where that address has fewest, so that newcomers meet each other.
pub(super) fn seat_to_take<'a>(
    rooms: &'a [RoomStatus],
    pool: &str,
    newcomer: AddressGroup,
) -> Option<(&'a str, AddressGroup)> {
    let seats = |room: &'a RoomStatus| room.occupants.iter().filter(|it| !it.is_spectator);
    let rooms = open_pool_rooms(rooms);
    let held_by = count(rooms.clone().flat_map(seats).map(|it| it.address));
    let share = fair_share(rooms.clone().map(|it| it.seats).sum());
    rooms
        .filter(|room| room.pool.as_deref() == Some(pool))
        .flat_map(|room| seats(room).map(move |seat| (room, seat)))
        .filter(|(_, seat)| seat.address.yields(held_by(seat.address), held_by(newcomer), share))
        .max_by_key(|(room, seat)| {
            let in_room = seats(room).filter(|it| it.address == seat.address).count();
            (seat.is_held, held_by(seat.address), Reverse(in_room))
        })
        .map(|(room, seat)| (&*room.name, seat.address))
}

/// A room to close so that one of `pool` can open for `newcomer`: the newest of an address that has several to
/// itself. That address must also be over its share, unless the pool has no room at all.
pub(super) fn room_to_close<'a>(
    rooms: &'a [RoomStatus],
    pool: &str,
    newcomer: AddressGroup,
) -> Option<&'a str> {
    let has_room = rooms.iter().any(|it| it.pool.as_deref() == Some(pool));
    let rooms = open_pool_rooms(rooms);
    let places_of = count(rooms.clone().flat_map(|room| &room.occupants).map(|it| it.address));
    let share = if has_room { fair_share(rooms.clone().map(|it| it.seats).sum()) } else { 1 };
    let owned = rooms.filter_map(|room| {
        let owner = room.occupants.first()?.address;
        room.occupants.iter().all(|it| it.address == owner).then_some((room, owner))
    });
    let owned_by = count(owned.clone().map(|(_, owner)| owner));
    owned
        .filter(|(_, owner)| {
            owned_by(*owner) > 1 && owner.yields(places_of(*owner), places_of(newcomer), share)
        })
        .max_by_key(|(room, owner)| (room.occupants.iter().all(|it| it.is_held), owned_by(*owner)))
        .map(|(room, _)| &*room.name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::OccupantAddress;

    fn address(letter: char) -> AddressGroup {
        AddressGroup { key: letter.to_ascii_lowercase().into(), is_exempt: letter == 'x' }
    }

    /// Rooms of four seats in the pool `goals`, with a letter for each seat's address. A capital is a held seat.
    fn rooms(seats: &str) -> Vec<RoomStatus> {
        let occupant = |it: char| OccupantAddress {
            address: address(it),
            is_spectator: false,
            is_held: it.is_uppercase(),
        };
        let room = |(seats, number): (&str, u32)| RoomStatus {
            name: number.to_string(),
            pool: Some("goals".into()),
            seats: 4,
            occupants: seats.chars().map(occupant).collect(),
            ..RoomStatus::default()
        };
        seats.split(' ').zip(1..).map(room).collect()
    }

    #[test]
    fn a_newcomer_gets_a_held_seat_first_and_else_one_beside_other_newcomers() {
        for (seats, taken) in [
            ("aaaa aaaa aaaa", Some(("3", 'a'))),
            ("aaaa aaAa aaaa", Some(("2", 'a'))),
            ("aaab aaaa aaaa", Some(("1", 'a'))),
            ("aaaB aaaa aaaa", Some(("1", 'a'))),
            ("aaaa", Some(("1", 'a'))),
            ("aaaa bbbb CCCC", None),
            ("aaaa annn nbbb", None),
            ("xxxx xxxx", None),
        ] {
            let (rooms, taken) = (rooms(seats), taken.map(|(room, from)| (room, address(from))));
            assert_eq!(seat_to_take(&rooms, "goals", address('n')), taken, "{seats}");
        }
    }

    #[test]
    fn only_a_room_that_one_address_has_to_itself_is_closed_and_never_its_last() {
        for (seats, closed) in [
            ("aaaa a ab", Some("2")),
            ("AA aaaa", Some("1")),
            ("aaaa bbbb ab", None),
            ("a a n", None),
            ("x x", None),
        ] {
            assert_eq!(room_to_close(&rooms(seats), "other", address('n')), closed, "{seats}");
        }
    }

    #[test]
    fn no_match_is_ended_within_its_addresss_share_while_the_pool_has_a_room_or_for_one_who_holds_more() {
        for (seats, pool, closed) in [
            ("aa aa bc", "goals", None),
            ("aaa aa bc", "goals", Some("2")),
            ("aaa aa nnnb nnnc", "other", None),
        ] {
            assert_eq!(room_to_close(&rooms(seats), pool, address('n')), closed, "{seats}");
        }
    }

    #[test]
    fn rooms_with_a_password_and_named_rooms_give_up_nothing() {
        let changes: [fn(&mut RoomStatus); 2] = [|it| it.needs_password = true, |it| it.pool = None];
        for change in changes {
            let mut rooms = rooms("aaaa aaaa aaaa");
            rooms.iter_mut().for_each(change);
            assert_eq!(seat_to_take(&rooms, "goals", address('n')), None);
            assert_eq!(room_to_close(&rooms, "other", address('n')), None);
        }
    }
}
