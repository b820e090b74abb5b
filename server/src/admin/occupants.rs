//! Who is on the server, and whom the operator means.

use crate::spelling;
use cinderkeep_engine::PlayerId;
use cinderkeep_quic::internal::{Control, RoomError};
use cinderkeep_sim::{Cinderkeep, PlayerSession};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::{fmt, time::Duration};

/// A player or a spectator. Names and numbers are unique only within a room.
#[derive(Debug)]
pub struct Guest {
    pub room: String,
    pub player: PlayerId,
    pub name: String,
    pub is_spectator: bool,
    pub is_downloading: bool,
    pub address: Option<SocketAddr>,
    /// `None` while their seat is held.
    pub round_trip: Option<Duration>,
}

impl Guest {
    pub fn id(&self) -> String {
        format!("{}/{}", self.room, self.player)
    }
}

impl fmt::Display for Guest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} ({})", self.name, self.id())
    }
}

#[derive(Default)]
pub struct People {
    pub guests: Vec<Guest>,
    /// Rooms that did not answer, whose people are missing.
    pub silent_rooms: Vec<String>,
}

impl People {
    pub fn of(control: &Control<Cinderkeep>) -> Self {
        let mut people = Self::default();
        for room in control.status().rooms.into_iter().filter(|room| !room.asleep) {
            match guests_in(control, &room.name) {
                Ok(guests) => people.guests.extend(guests),
                Err(RoomError::NoSuchRoom(_)) => {}
                Err(_) => people.silent_rooms.push(room.name),
            }
        }
        people
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Guest> {
        let name = name.to_lowercase();
        self.guests.iter().filter(move |guest| guest.name.to_lowercase() == name)
    }

    /// The one person whom `target` names. `reason` is what followed, which may be the rest of a name.
    pub fn find(&self, target: &str, reason: &str) -> Result<&Guest, String> {
        // An id goes first, so that nobody can shield a friend by taking it as a name.
        if let Some(guest) = self.guests.iter().find(|guest| guest.id().eq_ignore_ascii_case(target)) {
            return Ok(guest);
        }
        let typed = format!("{target} {reason} ").to_lowercase();
        let runs_on = |guest: &&Guest| {
            let name = guest.name.to_lowercase();
            name.len() > target.to_lowercase().len() && typed.starts_with(&(name + " "))
        };
        let longer: Vec<_> = self.guests.iter().filter(runs_on).collect();
        match (self.named(target).collect::<Vec<_>>().as_slice(), longer.as_slice()) {
            ([only], []) => Ok(only),
            ([], []) => Err(self.nobody_named(target)),
            ([], _) => {
                Err(format!("put a name with spaces in double quotes, or give the id: {}", list(longer)))
            }
            (named, _) => Err(format!("that could be {}: give the id", list(named.iter().chain(&longer)))),
        }
    }

    fn nobody_named(&self, target: &str) -> String {
        let nearest = spelling::nearest(target, self.guests.iter().map(|guest| guest.name.as_str()));
        let hint = match (nearest, self.silent_rooms.first()) {
            (Some(name), _) => format!("did you mean {}?", list(self.named(name))),
            (None, Some(room)) => format!("the room {room} does not answer"),
            (None, None) => "`status` lists who is".into(),
        };
        format!("{target:?} is not on the server; {hint}")
    }
}

/// Players have the names that the scoreboard shows, which may not be those that they joined with.
fn guests_in(control: &Control<Cinderkeep>, room: &str) -> Result<Vec<Guest>, RoomError> {
    let mut nicknames: BTreeMap<PlayerId, String> = control.with_server(room, |server| {
        server.world().iter::<PlayerSession>().map(|(_, it)| (it.player, it.nickname.to_string())).collect()
    })?;
    let guests = control.people(room)?.into_iter().map(|person| Guest {
        room: room.into(),
        player: person.player,
        name: nicknames.remove(&person.player).unwrap_or(person.name),
        is_spectator: person.is_spectator,
        is_downloading: person.is_downloading,
        address: person.address.map(|it| SocketAddr::new(it.ip().to_canonical(), it.port())),
        round_trip: person.round_trip,
    });
    Ok(guests.collect())
}

fn list(guests: impl IntoIterator<Item = impl ToString>) -> String {
    guests.into_iter().map(|guest| guest.to_string()).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(target: &str, reason: &str) -> Result<String, String> {
        let seated = [("main", 1, "Ada"), ("main", 2, "Ada 2"), ("main", 3, "Bob"), ("duel", 1, "BOB")];
        let others = [("duel", 2, "main/1"), ("duel", 3, "Grace H"), ("duel", 4, "Eve\n\u{1b}[2J")];
        let guests = seated.into_iter().chain(others).map(|(room, number, name)| Guest {
            room: room.into(),
            player: PlayerId(number),
            name: name.into(),
            is_spectator: false,
            is_downloading: false,
            address: None,
            round_trip: None,
        });
        People { guests: guests.collect(), ..People::default() }.find(target, reason).map(Guest::to_string)
    }

    #[test]
    fn an_id_or_a_name_that_one_person_has_finds_them() {
        assert_eq!(find("ada", "2nd warning").unwrap(), "\"Ada\" (main/1)");
        assert_eq!(find("Ada 2", "").unwrap(), "\"Ada 2\" (main/2)");
        assert_eq!(find("duel/1", "").unwrap(), "\"BOB\" (duel/1)");
        assert_eq!(find("main/1", "").unwrap(), "\"Ada\" (main/1)");
        assert_eq!(find("duel/4", "").unwrap(), r#""Eve\n\u{1b}[2J" (duel/4)"#);
    }

    #[test]
    fn a_doubtful_name_finds_nobody_and_lists_whom_it_could_mean() {
        for (target, reason, hint) in [
            ("Bob", "", "could be \"Bob\" (main/3) or \"BOB\" (duel/1)"),
            ("Ada", "2", "could be \"Ada\" (main/1) or \"Ada 2\" (main/2)"),
            ("Grace", "H spam", "double quotes, or give the id: \"Grace H\" (duel/3)"),
            ("Adda", "", "did you mean \"Ada\" (main/1)?"),
            ("Zed", "", "`status` lists"),
        ] {
            let error = find(target, reason).unwrap_err();
            assert!(error.contains(hint), "{error}");
        }
    }
}
