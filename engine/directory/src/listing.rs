//! What a host tells its directory.

use cinderkeep_engine::diagnostics::printable;
use cinderkeep_session::ServerStatus;
use core::net::SocketAddr;
use serde::{Deserialize, Serialize};

/// With these limits a registration fits one datagram.
const MAX_NAME_BYTES: usize = 160;
const MAX_BUILD_BYTES: usize = 100;
const MAX_MAP_BYTES: usize = 64;
const MAX_ROOM_BYTES: usize = 128;
const MAX_MODE_BYTES: usize = 24;
const MAX_MODES: usize = 8;
const MAX_ADDRESSES_PER_FAMILY: usize = 4;

/// A summary of a server's rooms. The host's word is all that there is for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub name: String,
    /// As [`ServerStatus::build`].
    pub build: String,
    /// That of the room with the most players.
    pub map: String,
    /// Those of all its rooms and pools, beginning with that room's.
    pub modes: Vec<String>,
    pub players: u32,
    pub seats: u32,
    pub needs_password: bool,
    /// The room with the most players that a stranger can join, or nothing if all such rooms are empty.
    pub room: String,
    /// Whether it has a pool, which opens rooms as players come.
    pub quick_match: bool,
}

impl Listing {
    /// The map and the modes are the labels `map` and `mode`.
    pub fn of(status: &ServerStatus) -> Self {
        let mut rooms = Vec::from_iter(&status.rooms);
        rooms.sort_by_key(|room| std::cmp::Reverse(room.players));
        let labels = || rooms.iter().map(|it| &it.labels).chain(status.pools.iter().map(|it| &it.labels));
        let mut modes = Vec::new();
        for mode in labels().filter_map(|it| it.get("mode")) {
            if !modes.contains(mode) {
                modes.push(mode.clone());
            }
        }
        Self {
            name: status.name.clone(),
            build: status.build.clone(),
            map: labels().find_map(|it| it.get("map")).cloned().unwrap_or_default(),
            modes,
            players: rooms.iter().map(|it| it.players).fold(0, u32::saturating_add),
            seats: rooms.iter().map(|it| it.seats).fold(0, u32::saturating_add),
            needs_password: status.needs_password,
            room: rooms
                .iter()
                .find(|it| (1..it.seats).contains(&it.players) && !it.needs_password)
                .map(|it| it.name.clone())
                .unwrap_or_default(),
            quick_match: !status.pools.is_empty(),
        }
    }

    pub fn is_full(&self) -> bool {
        !self.quick_match && self.players >= self.seats
    }

    /// With every text printable and within its limit.
    pub(crate) fn sanitised(self) -> Self {
        let cut = |text: &str, most| printable(&text[..text.floor_char_boundary(most)]).trim().to_owned();
        Self {
            name: cut(&self.name, MAX_NAME_BYTES),
            build: cut(&self.build, MAX_BUILD_BYTES),
            map: cut(&self.map, MAX_MAP_BYTES),
            room: cut(&self.room, MAX_ROOM_BYTES),
            modes: self.modes.iter().take(MAX_MODES).map(|it| cut(it, MAX_MODE_BYTES)).collect(),
            players: self.players.min(self.seats),
            ..self
        }
    }
}

/// Sent with every heartbeat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HostDescription {
    /// The game socket's port at each of the machine's addresses.
    pub addresses: Vec<SocketAddr>,
    /// The port that the router forwards to it, if it has agreed to.
    pub mapped_port: Option<u16>,
    /// Whether it appears in the list. Those who have its code see the listing either way.
    pub is_listed: bool,
    pub listing: Listing,
}

impl HostDescription {
    pub(crate) fn sanitised(self) -> Self {
        let family = |is_ipv4: bool| {
            self.addresses.iter().filter(move |it| it.is_ipv4() == is_ipv4).take(MAX_ADDRESSES_PER_FAMILY)
        };
        let addresses = family(true).chain(family(false)).copied().collect();
        Self { addresses, listing: self.listing.sanitised(), ..self }
    }
}
