//! What a server says of itself.

use cinderkeep_engine::Game;
use cinderkeep_engine::internal::{AddressGroup, build_name};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    /// Whether this build's clients of `G` are of the server's version.
    pub fn suits<G: Game>(&self) -> bool {
        self.build == build_name::<G>()
    }
}

/// One match of a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RoomStatus {
    /// What [`Destination::Room`](crate::internal::Destination::Room) takes.
    pub name: String,
    /// The pool that opened it.
    pub pool: Option<String>,
    /// The seats that people have, or that are held for them.
    pub players: u32,
    /// They give way to people.
    pub bots: u32,
    /// Those who watch without a seat.
    pub spectators: u32,
    /// The most players.
    pub seats: u32,
    /// Whether it takes a password to get in.
    pub needs_password: bool,
    /// The netcode's name.
    pub netcode: String,
    /// Whether shots are judged by what the shooter saw.
    pub lag_compensation: bool,
    /// Whether it stands still until somebody comes.
    pub asleep: bool,
    /// What the game says of the match, such as its map.
    pub labels: BTreeMap<String, String>,
    /// For sharing out quick match. Addresses never leave the server.
    #[serde(skip)]
    pub(crate) occupants: Vec<Occupant>,
}

/// A player or a spectator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Occupant {
    pub address: AddressGroup,
    pub is_spectator: bool,
    pub is_held: bool,
}

/// Rooms that open as players ask for a quick match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PoolStatus {
    /// What [`Destination::QuickMatch`](crate::internal::Destination::QuickMatch) takes.
    pub name: String,
    /// The players that a match waits for.
    pub least: u32,
    /// The seats of each room.
    pub most: u32,
    /// Whether it takes a password to get in.
    pub needs_password: bool,
    /// What the game says of a new room's match.
    pub labels: BTreeMap<String, String>,
}
