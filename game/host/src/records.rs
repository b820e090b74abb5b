//! What a dedicated server keeps on disk for its rooms.

use crate::{Identifiers, PlayerKey};
use serde::Serialize;
use std::{fmt::Debug, time::Duration};

/// Rooms call it within a tick, so no method may wait for the disk.
pub trait ServerRecords: Debug + Send + Sync {
    /// What to tell a player whose key is banned.
    fn ban_notice(&self, key: PlayerKey) -> Option<String>;

    /// Bans a key and an address for a moderator.
    fn add_ban(&self, identifiers: Identifiers, duration: Duration, reason: String);

    fn add_match(&self, record: MatchRecord);
}

/// A finished match. Its fields are those of a line of `--match-log`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MatchRecord {
    pub room: String,
    pub map: String,
    pub mode: String,
    pub duration_s: u32,
    /// A player's or a side's name. `None` is a draw.
    pub winner: Option<String>,
    /// Those who were there at the end, the best first.
    pub players: Vec<PlayerRecord>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlayerRecord {
    pub name: String,
    pub score: i32,
    pub kills: u32,
    pub deaths: u32,
    pub team: Option<String>,
    pub bot: bool,
    pub key: Option<PlayerKey>,
}
