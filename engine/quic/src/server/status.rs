//! What a server tells anyone who asks.

#![allow(missing_docs, reason = "the fields' names say it all")]

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A server, its rooms and its pools.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ServerStatus {
    pub name: String,
    pub build: String,
    pub needs_password: bool,
    pub draining: bool,
    pub rooms: Vec<RoomStatus>,
    pub pools: Vec<PoolStatus>,
}

/// One match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RoomStatus {
    pub name: String,
    pub pool: Option<String>,
    pub players: u32,
    pub bots: u32,
    pub spectators: u32,
    pub seats: u32,
    pub netcode: String,
    pub lag_compensation: bool,
    pub asleep: bool,
    pub labels: BTreeMap<String, String>,
}

/// A kind of room that quick match opens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PoolStatus {
    pub name: String,
    pub least: u32,
    pub most: u32,
    pub labels: BTreeMap<String, String>,
}
