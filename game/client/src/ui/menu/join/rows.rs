//! What the list says: a line for each server, and under it its rooms and pools.

use crate::servers::{Answer, Known, Report, Source};
use crate::wording::capitalised;
use cinderkeep_quic::internal::{Destination, PoolStatus, RoomStatus};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub address: String,
    /// `Any` on a server's own line.
    pub destination: Destination,
    pub name: String,
    pub map: String,
    pub mode: String,
    pub players: String,
    pub ping: Option<Duration>,
    pub lag_compensation: Option<bool>,
    pub state: State,
    pub needs_password: bool,
    pub is_favourite: bool,
    /// For the remark under the list.
    pub about: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Open,
    Full,
    Awaited,
    /// It may be tried all the same.
    Silent,
    /// It is known to let nobody in. In a word or two.
    Shut(&'static str),
}

impl Line {
    pub fn is_server(&self) -> bool {
        self.destination == Destination::Any
    }

    /// The eye, and then the star.
    pub fn knobs(&self) -> usize {
        match self.destination {
            Destination::Any => 2,
            Destination::Room(_) => 1,
            _ => 0,
        }
    }
}

pub fn lines(servers: &[Known]) -> Vec<Line> {
    servers.iter().flat_map(lines_of).collect()
}

fn lines_of(server: &Known) -> Vec<Line> {
    let source = match () {
        () if server.is_from(Source::Lan) => "On your network",
        () if server.is_from(Source::Favourite) => "Favourite",
        () if server.is_from(Source::Recent) => "Recent",
        () => "Typed",
    };
    let line = Line {
        address: server.address().into(),
        name: server.name().into(),
        is_favourite: server.is_from(Source::Favourite),
        ping: server.answer().map(|answer| answer.ping),
        about: format!("{source}: {}", server.address()),
        ..Line::default()
    };
    let (state, about) = match &server.report {
        Report::Answered(it) if !it.is_our_version => {
            (State::Shut("Other version"), "It runs another version of the game than yours".into())
        }
        Report::Answered(it) if it.status.draining => {
            (State::Shut("Closing"), "It takes no more players".into())
        }
        Report::Answered(answer) => return open_lines(line, answer),
        Report::Awaited => (State::Awaited, line.about.clone()),
        Report::Silent(reason) => (State::Silent, capitalised(reason)),
        Report::Refused(reason) => (State::Shut("Refuses you"), capitalised(reason)),
        Report::Foreign(reason) => (State::Shut("Other version"), capitalised(reason)),
    };
    vec![Line { state, about, ..line }]
}

/// A server's only room shares its line.
fn open_lines(server: Line, Answer { status, .. }: &Answer) -> Vec<Line> {
    let server = Line { needs_password: status.needs_password, ..server };
    let below = Line { address: server.address.clone(), ..Line::default() };
    let pools = status.pools.iter().map(|pool| pool_line(below.clone(), pool));
    if let [only] = &status.rooms[..]
        && only.pool.is_none()
    {
        let about = format!("{}. {}", server.about, capitalised(&details(only)));
        return [Line { about, ..with_room(server, only) }].into_iter().chain(pools).collect();
    }
    let rooms = status.rooms.iter().map(|room| Line {
        destination: Destination::Room(room.name.clone()),
        name: room.name.clone(),
        about: capitalised(&details(room)),
        ..with_room(below.clone(), room)
    });
    let is_full = status.pools.is_empty() && status.rooms.iter().all(|room| room.players >= room.seats);
    let mut compensations = status.rooms.iter().map(|room| room.lag_compensation);
    let server = Line {
        map: counted(status.rooms.len() as u64, "room"),
        players: status.rooms.iter().map(|room| u64::from(room.players)).sum::<u64>().to_string(),
        lag_compensation: compensations.next().filter(|&first| compensations.all(|it| it == first)),
        state: if is_full { State::Full } else { State::Open },
        ..server
    };
    [server].into_iter().chain(rooms).chain(pools).collect()
}

fn with_room(line: Line, room: &RoomStatus) -> Line {
    Line {
        map: label(&room.labels, "map"),
        mode: label(&room.labels, "mode"),
        players: format!("{}/{}", room.players, room.seats),
        lag_compensation: Some(room.lag_compensation),
        needs_password: room.needs_password,
        state: if room.players >= room.seats { State::Full } else { State::Open },
        ..line
    }
}

fn pool_line(line: Line, pool: &PoolStatus) -> Line {
    Line {
        destination: Destination::QuickMatch(Some(pool.name.clone())),
        name: "Quick match".into(),
        map: label(&pool.labels, "map"),
        mode: label(&pool.labels, "mode"),
        players: format!("{}–{}", pool.least, pool.most),
        needs_password: pool.needs_password,
        about: format!(
            "A match in the pool {} starts with {}",
            pool.name,
            counted(pool.least.into(), "player")
        ),
        ..line
    }
}

fn details(room: &RoomStatus) -> String {
    let others = [(room.bots, "bot"), (room.spectators, "spectator")].into_iter().filter(|it| it.0 > 0);
    let others = others.map(|(count, what)| counted(count.into(), what));
    others.chain([format!("netcode {}", room.netcode)]).collect::<Vec<_>>().join(", ")
}

fn counted(count: u64, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

fn label(labels: &BTreeMap<String, String>, key: &str) -> String {
    labels.get(key).map(|text| capitalised(text)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::servers::tests::{reported, room, server};

    #[test]
    fn an_only_room_shares_its_servers_line_and_several_have_their_own() {
        let busy = server("Busy", 80, |it| {
            it.status.rooms = vec![room("main", None, 3, 16), room("goals-1", Some("goals"), 4, 4)];
        });
        let lines = lines(&[server("Quiet", 9, |_| ()), busy]);
        let cells: Vec<_> = lines.iter().map(|it| (&*it.name, &*it.map, &*it.players, it.state)).collect();
        let expected = [
            ("Quiet", "Keep", "0/16", State::Open),
            ("Quick match", "", "2–4", State::Open),
            ("Busy", "2 rooms", "7", State::Open),
            ("main", "Keep", "3/16", State::Open),
            ("goals-1", "Keep", "4/4", State::Full),
            ("Quick match", "", "2–4", State::Open),
        ];
        assert_eq!(cells, expected);
        assert_eq!(
            (&*lines[4].address, &lines[4].destination),
            ("Busy", &Destination::Room("goals-1".into()))
        );
    }

    #[test]
    fn each_room_and_pool_has_a_padlock_of_its_own() {
        for locks in [[false, false, true, false], [true, true, false, false], [false, false, false, true]] {
            let server = server("a", 9, |Answer { status, .. }| {
                status.rooms.push(room("friends", None, 0, 4));
                (status.needs_password, status.pools[0].needs_password) = (locks[0], locks[3]);
                (status.rooms[0].needs_password, status.rooms[1].needs_password) = (locks[1], locks[2]);
            });
            assert_eq!(lines(&[server]).iter().map(|it| it.needs_password).collect::<Vec<_>>(), locks);
        }
    }

    #[test]
    fn a_server_that_cannot_be_joined_says_why_and_offers_no_rooms() {
        let servers = [
            server("a", 9, |it| it.is_our_version = false),
            server("b", 9, |it| it.status.draining = true),
            reported("c", Report::Silent("no answer".into())),
            reported("d", Report::Refused("you are banned".into())),
        ];
        let states: Vec<_> = lines(&servers).iter().map(|line| line.state).collect();
        let shut = State::Shut;
        assert_eq!(states, [shut("Other version"), shut("Closing"), State::Silent, shut("Refuses you")]);
    }
}
