//! The players and spectators of all rooms, and finding one by id or name.

use crate::spelling;
use cinderkeep_host::{PlayerKey, RoomHost};
use cinderkeep_native::NativeServices;
use cinderkeep_quic::rooms::Control;
use cinderkeep_session::{Person, RoomError};
use cinderkeep_sim::{Cinderkeep, MatchState, PlayerSession};
use std::collections::BTreeMap;
use std::fmt;
use std::net::SocketAddr;

/// A player or a spectator. Names and numbers are unique only within a room.
#[derive(Debug)]
pub struct Occupant {
    pub room: String,
    pub person: Person,
    /// `None` for a spectator.
    pub score: Option<i32>,
    pub key: Option<PlayerKey>,
    pub is_muted: bool,
}

impl Occupant {
    pub fn id(&self) -> String {
        format!("{}/{}", self.room, self.person.player)
    }
}

impl fmt::Display for Occupant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} ({})", self.person.name, self.id())
    }
}

#[derive(Default)]
pub struct Occupants {
    pub all: Vec<Occupant>,
    /// Their occupants are missing from `all`.
    pub unresponsive_rooms: Vec<String>,
    /// The seconds left of the phase, in each room that is awake and has a clock running.
    pub time_left: BTreeMap<String, u32>,
}

impl Occupants {
    pub fn of(control: &Control<Cinderkeep>) -> Self {
        let mut occupants = Self::default();
        for room in control.status().rooms.into_iter().filter(|room| !room.asleep) {
            match occupants_of(control, &room.name) {
                Ok((all, time_left)) => {
                    occupants.all.extend(all);
                    occupants.time_left.extend(time_left.map(|seconds| (room.name, seconds)));
                }
                Err(RoomError::NoSuchRoom(_)) => {}
                Err(_) => occupants.unresponsive_rooms.push(room.name),
            }
        }
        occupants
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Occupant> {
        let name = name.to_lowercase();
        self.all.iter().filter(move |occupant| occupant.person.name.to_lowercase() == name)
    }

    /// The one person whom `target` names. `reason` is what followed, which may be the rest of a name.
    pub fn find(&self, target: &str, reason: &str) -> Result<&Occupant, String> {
        // An id takes precedence, so that nobody can shield a friend by using the friend's id as a name.
        if let Some(occupant) = self.all.iter().find(|occupant| occupant.id().eq_ignore_ascii_case(target)) {
            return Ok(occupant);
        }
        let longer = self.with_longer_name(target, reason);
        match (self.named(target).collect::<Vec<_>>().as_slice(), longer.as_slice()) {
            ([only], []) => Ok(only),
            ([], []) => Err(self.not_found_error(target)),
            ([], _) => {
                Err(format!("put a name with spaces in double quotes, or give the id: {}", list(longer)))
            }
            (named, _) => Err(format!("that could be {}: give the id", list(named.iter().chain(&longer)))),
        }
    }

    /// Those whose name begins with `target` and goes on into `reason`.
    pub fn with_longer_name(&self, target: &str, reason: &str) -> Vec<&Occupant> {
        let typed = format!("{target} {reason} ").to_lowercase();
        let continues_into_reason = |occupant: &&Occupant| {
            let name = occupant.person.name.to_lowercase();
            name.len() > target.to_lowercase().len() && typed.starts_with(&(name + " "))
        };
        self.all.iter().filter(continues_into_reason).collect()
    }

    fn not_found_error(&self, target: &str) -> String {
        let nearest =
            spelling::nearest(target, self.all.iter().map(|occupant| occupant.person.name.as_str()));
        let hint = match (nearest, self.unresponsive_rooms.first()) {
            (Some(name), _) => format!("did you mean {}?", list(self.named(name))),
            (None, Some(room)) => format!("the room {room} does not answer"),
            (None, None) => "`status` lists who is".into(),
        };
        format!("{target:?} is not on the server; {hint}")
    }
}

/// Players have the names that the scoreboard shows, which may not be those that they joined with.
fn occupants_of(
    control: &Control<Cinderkeep>,
    room: &str,
) -> Result<(Vec<Occupant>, Option<u32>), RoomError> {
    let (mut sessions, keys, time_left) = control.with_server(room, |server| {
        let keys =
            server.with_host(|host: &mut RoomHost<NativeServices>, _| host.people()).unwrap_or_default();
        let sessions = server.world().iter::<PlayerSession>().map(|(_, it)| (it.player, it.clone()));
        let ticks_left =
            MatchState::of(server.world()).and_then(|it| it.ends_at).map(|end| end.since(server.tick()));
        (BTreeMap::from_iter(sessions), keys, ticks_left.map(|it| it.div_ceil(server.info().tick_rate.hz())))
    })?;
    let all = control.people(room)?.into_iter().map(|mut person| {
        let session = sessions.remove(&person.player);
        let (key, is_muted) = keys.get(&person.player).copied().unwrap_or_default();
        person.name = session.as_ref().map_or(person.name, |it| it.nickname.to_string());
        person.address = person.address.map(|it| SocketAddr::new(it.ip().to_canonical(), it.port()));
        Occupant { room: room.into(), person, score: session.map(|it| it.score), key, is_muted }
    });
    Ok((all.collect(), time_left))
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|occupant| occupant.to_string()).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::PlayerId;

    fn find(target: &str, reason: &str) -> Result<String, String> {
        let seated = [("main", 1, "Ada"), ("main", 2, "Ada 2"), ("main", 3, "Bob"), ("duel", 1, "BOB")];
        let others = [("duel", 2, "main/1"), ("duel", 3, "Grace H"), ("duel", 4, "Eve\n\u{1b}[2J")];
        let all = seated.into_iter().chain(others).map(|(room, number, name)| Occupant {
            room: room.into(),
            person: Person::new(PlayerId(number), name),
            score: None,
            key: None,
            is_muted: false,
        });
        Occupants { all: all.collect(), ..Occupants::default() }.find(target, reason).map(Occupant::to_string)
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
    fn an_ambiguous_name_finds_nobody_and_lists_the_candidates() {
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
