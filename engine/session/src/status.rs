//! What a server says of itself.

use cinderkeep_engine::Game;
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_engine::internal::AddressGroup;
use cinderkeep_engine::transport::build_name;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::BTreeMap;

const MAX_TEXT_CHARACTERS: usize = 100;

/// A server's rooms and pools, at most half a second old.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ServerStatus {
    /// What its operator calls it.
    pub name: String,
    /// Its game, protocol and networked types. See [`Self::suits`].
    pub build: String,
    /// Whether a client that names no room needs a password.
    pub needs_password: bool,
    /// Whether it takes nobody new, and stops when its matches have ended.
    pub draining: bool,
    /// The named rooms, and then those that pools have opened, oldest first.
    pub rooms: Vec<RoomStatus>,
    /// The pools for quick match.
    pub pools: Vec<PoolStatus>,
}

impl ServerStatus {
    /// The longest answer to a status query.
    pub const MAX_JSON_BYTES: usize = 64 << 10;

    /// Whether this build's clients of `G` are of the server's version.
    pub fn suits<G: Game>(&self) -> bool {
        self.build == build_name::<G>()
    }

    /// The answer to a status query. It is JSON so that other versions can read it. Rooms that do not fit are left out.
    pub fn to_json(&self) -> Vec<u8> {
        let mut status = Cow::Borrowed(self);
        loop {
            let json = serde_json::to_vec(&status).unwrap_or_default();
            if json.len() <= Self::MAX_JSON_BYTES || status.rooms.is_empty() {
                return json;
            }
            let rooms = &mut status.to_mut().rooms;
            rooms.truncate(rooms.len() * Self::MAX_JSON_BYTES / json.len() * 9 / 10);
        }
    }

    /// Reads a stranger's answer. Every text in the result or the error is printable and at most 100 characters long.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        let status = serde_json::from_slice(json).and_then(|value| serde_json::from_value(sanitise(value)));
        status.map_err(|error| sanitise_text(&error.to_string()))
    }
}

/// Reaches every text, whatever fields the status gains. The parser has bounded the depth.
fn sanitise(value: Value) -> Value {
    match value {
        Value::String(text) => sanitise_text(&text).into(),
        Value::Array(items) => items.into_iter().map(sanitise).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (sanitise_text(&key), sanitise(it))).collect()
        }
        other => other,
    }
}

fn sanitise_text(text: &str) -> String {
    printable(text).chars().take(MAX_TEXT_CHARACTERS).collect()
}

/// One match of a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomStatus {
    /// What [`Destination::Room`](crate::Destination::Room) takes.
    pub name: String,
    /// The pool that opened it.
    pub pool: Option<String>,
    /// The seats that people have, or that are held for them.
    pub players: u32,
    /// Bots, which give up their seats to people.
    pub bots: u32,
    /// The people who watch.
    pub spectators: u32,
    /// The most players.
    pub seats: u32,
    /// Whether joining it takes a password.
    pub needs_password: bool,
    /// The netcode's name.
    pub netcode: String,
    /// Whether it judges shots by what the shooter saw.
    pub lag_compensation: bool,
    /// Whether it has stopped ticking until somebody comes.
    pub asleep: bool,
    /// What the game says of the match, such as its map.
    pub labels: BTreeMap<String, String>,
    /// For sharing out quick match. Addresses never leave the server.
    #[serde(skip)]
    pub(crate) occupants: Vec<OccupantAddress>,
}

/// A player or a spectator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OccupantAddress {
    pub address: AddressGroup,
    pub is_spectator: bool,
    pub is_held: bool,
}

/// Rooms that open as players ask for a quick match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PoolStatus {
    /// What [`Destination::QuickMatch`](crate::Destination::QuickMatch) takes.
    pub name: String,
    /// The players that a match waits for.
    pub least: u32,
    /// The seats of each room.
    pub most: u32,
    /// Whether joining its rooms takes a password.
    pub needs_password: bool,
    /// What the game says of a new room's match.
    pub labels: BTreeMap<String, String>,
}
