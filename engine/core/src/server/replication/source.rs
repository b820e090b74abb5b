//! What all clients' snapshots of one tick are made from.

use super::catalog::{Catalog, Entry};
use super::event_log::EventLog;
use crate::state::history::{History, Track};
use crate::{MatchInfo, Schema, Tick};

pub(in crate::server) struct Source<'a> {
    pub(super) tick: Tick,
    pub(super) info: MatchInfo,
    pub(super) schema: &'a Schema,
    pub(super) history: &'a History,
    pub(super) catalog: &'a Catalog,
    pub(super) events: &'a EventLog,
}

impl<'a> Source<'a> {
    pub(super) fn track_of(&self, entry: &Entry) -> &'a Track {
        self.history.nth(entry.track as usize)
    }

    pub(super) fn state_of(&self, entry: &Entry) -> &'a [i32] {
        self.track_of(entry).words_at(self.tick).expect("a live entry's object exists")
    }
}
