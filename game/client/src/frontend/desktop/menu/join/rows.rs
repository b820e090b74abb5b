//! The server browser's rows: one for each server, followed by its rooms and pools.

use crate::common::text::capitalised;
use crate::frontend::desktop::directory;
use crate::frontend::desktop::server_list::{AddressSource, QueryState, ServerEntry, ServerReply};
use cinderkeep_directory::Listing;
use cinderkeep_engine::transport::build_name;
use cinderkeep_session::{Destination, PoolStatus, RoomStatus};
use cinderkeep_sim::Cinderkeep;
use std::collections::BTreeMap;
use std::time::Duration;

const OTHER_VERSION: &str = "It runs another version of the game than yours";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerRow {
    pub address: String,
    /// `Any` on a server's own row.
    pub destination: Destination,
    pub name: String,
    pub map: String,
    pub mode: String,
    pub players: String,
    pub ping: Option<Duration>,
    pub lag_compensation: Option<bool>,
    pub state: RowState,
    pub needs_password: bool,
    pub is_favourite: bool,
    /// The text for the status line under the list.
    pub about: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RowState {
    #[default]
    Open,
    Full,
    Pending,
    /// The player may still try to join.
    NoAnswer,
    /// The server admits nobody. The text says why in a word or two.
    Closed(&'static str),
}

impl ServerRow {
    pub fn is_server(&self) -> bool {
        self.destination == Destination::Any
    }

    /// How many buttons the row ends in. The first spectates, and the second marks a favourite.
    pub fn buttons(&self) -> usize {
        match self.destination {
            Destination::Any => 2,
            Destination::Room(_) => 1,
            _ => 0,
        }
    }
}

pub fn rows<'a>(servers: impl IntoIterator<Item = &'a ServerEntry>) -> Vec<ServerRow> {
    servers.into_iter().flat_map(rows_of).collect()
}

fn rows_of(server: &ServerEntry) -> Vec<ServerRow> {
    let source = match () {
        () if server.is_from(AddressSource::Lan) => "On your network",
        () if server.is_from(AddressSource::Favourite) => "Favourite",
        () if server.is_from(AddressSource::Recent) => "Recent",
        () if server.is_from(AddressSource::Typed) => "Typed",
        () => "Listed",
    };
    let row = ServerRow {
        address: server.address().into(),
        name: server.name(),
        is_favourite: server.is_from(AddressSource::Favourite),
        ping: server.answer().map(|answer| answer.ping),
        about: format!("{source}: {}", directory::label(server.address())),
        ..ServerRow::default()
    };
    let (state, about) = match &server.state {
        QueryState::Answered(it) if !it.is_our_version => {
            (RowState::Closed("Other version"), OTHER_VERSION.into())
        }
        QueryState::Answered(it) if it.status.draining => {
            (RowState::Closed("Closing"), "It takes no more players".into())
        }
        QueryState::Answered(answer) => return open_rows(row, answer),
        QueryState::Pending | QueryState::NotAsked => match &server.listing {
            Some(listing) if listing.build == build_name::<Cinderkeep>() => {
                return vec![with_listing(row, listing)];
            }
            Some(_) => (RowState::Closed("Other version"), OTHER_VERSION.into()),
            None => (RowState::Pending, row.about.clone()),
        },
        QueryState::NoAnswer(reason) => (RowState::NoAnswer, capitalised(reason)),
        QueryState::Refused(reason) => (RowState::Closed("Refuses you"), capitalised(reason)),
        QueryState::OtherVersion(reason) => (RowState::Closed("Other version"), capitalised(reason)),
    };
    vec![ServerRow { state, about, ..row }]
}

/// A server's only room shares its row.
fn open_rows(server: ServerRow, ServerReply { status, .. }: &ServerReply) -> Vec<ServerRow> {
    let server = ServerRow { needs_password: status.needs_password, ..server };
    let below = ServerRow { address: server.address.clone(), ..ServerRow::default() };
    let pools = status.pools.iter().map(|pool| pool_row(below.clone(), pool));
    if let [only] = &status.rooms[..]
        && only.pool.is_none()
    {
        let about = format!("{}. {}", server.about, capitalised(&details(only)));
        return [ServerRow { about, ..with_room(server, only) }].into_iter().chain(pools).collect();
    }
    let rooms = status.rooms.iter().map(|room| ServerRow {
        destination: Destination::Room(room.name.clone()),
        name: room.name.clone(),
        about: capitalised(&details(room)),
        ..with_room(below.clone(), room)
    });
    let is_full = status.pools.is_empty() && status.rooms.iter().all(|room| room.players >= room.seats);
    let mut compensations = status.rooms.iter().map(|room| room.lag_compensation);
    let server = ServerRow {
        map: counted(status.rooms.len() as u64, "room"),
        players: status.rooms.iter().map(|room| u64::from(room.players)).sum::<u64>().to_string(),
        lag_compensation: compensations.next().filter(|&first| compensations.all(|it| it == first)),
        state: if is_full { RowState::Full } else { RowState::Open },
        ..server
    };
    [server].into_iter().chain(rooms).chain(pools).collect()
}

fn with_listing(row: ServerRow, listing: &Listing) -> ServerRow {
    ServerRow {
        map: capitalised(&listing.map),
        mode: listing.modes.first().map(|it| capitalised(it)).unwrap_or_default(),
        players: format!("{}/{}", listing.players, listing.seats),
        needs_password: listing.needs_password,
        state: if listing.is_full() { RowState::Full } else { RowState::Open },
        ..row
    }
}

fn with_room(row: ServerRow, room: &RoomStatus) -> ServerRow {
    ServerRow {
        map: label(&room.labels, "map"),
        mode: label(&room.labels, "mode"),
        players: format!("{}/{}", room.players, room.seats),
        lag_compensation: Some(room.lag_compensation),
        needs_password: room.needs_password,
        state: if room.players >= room.seats { RowState::Full } else { RowState::Open },
        ..row
    }
}

fn pool_row(row: ServerRow, pool: &PoolStatus) -> ServerRow {
    ServerRow {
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
        ..row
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
    use crate::frontend::desktop::server_list::tests::{reported, room, server};

    #[test]
    fn an_only_room_shares_its_servers_row_and_several_have_their_own() {
        let busy = server("Busy", 80, |it| {
            it.status.rooms = vec![room("main", None, 3, 16), room("goals-1", Some("goals"), 4, 4)];
        });
        let rows = rows(&[server("Quiet", 9, |_| ()), busy]);
        let cells: Vec<_> = rows.iter().map(|it| (&*it.name, &*it.map, &*it.players, it.state)).collect();
        let expected = [
            ("Quiet", "Keep", "0/16", RowState::Open),
            ("Quick match", "", "2–4", RowState::Open),
            ("Busy", "2 rooms", "7", RowState::Open),
            ("main", "Keep", "3/16", RowState::Open),
            ("goals-1", "Keep", "4/4", RowState::Full),
            ("Quick match", "", "2–4", RowState::Open),
        ];
        assert_eq!(cells, expected);
        assert_eq!((&*rows[4].address, &rows[4].destination), ("Busy", &Destination::Room("goals-1".into())));
    }

    #[test]
    fn each_room_and_pool_has_a_padlock_of_its_own() {
        for locks in [[false, false, true, false], [true, true, false, false], [false, false, false, true]] {
            let server = server("a", 9, |ServerReply { status, .. }| {
                status.rooms.push(room("friends", None, 0, 4));
                (status.needs_password, status.pools[0].needs_password) = (locks[0], locks[3]);
                (status.rooms[0].needs_password, status.rooms[1].needs_password) = (locks[1], locks[2]);
            });
            assert_eq!(rows(&[server]).iter().map(|it| it.needs_password).collect::<Vec<_>>(), locks);
        }
    }

    #[test]
    fn a_server_that_cannot_be_joined_says_why_and_offers_no_rooms() {
        let servers = [
            server("a", 9, |it| it.is_our_version = false),
            server("b", 9, |it| it.status.draining = true),
            reported("c", QueryState::NoAnswer("no answer".into())),
            reported("d", QueryState::Refused("you are banned".into())),
        ];
        let states: Vec<_> = rows(&servers).iter().map(|row| row.state).collect();
        let shut = RowState::Closed;
        assert_eq!(states, [shut("Other version"), shut("Closing"), RowState::NoAnswer, shut("Refuses you")]);
    }
}
