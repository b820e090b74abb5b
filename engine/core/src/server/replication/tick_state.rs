//! What all clients' snapshots of one tick are made from.

use super::catalog::{Catalog, Entry};
use super::event_log::EventLog;
use crate::state::history::{History, Track};
use crate::state::schema::TypeInfo;
use crate::wire::handshake::MatchInfo;
use crate::wire::mask::Place;
use crate::{Schema, Tick};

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

    pub(super) fn object_at(&self, (block, slot): Place) -> (&'a TypeInfo, &'a [i32]) {
        let block = &self.catalog.blocks[block as usize];
        (self.schema.object_type(block.kind), self.state_of(&block.entries[usize::from(slot)]))
    }

    pub(super) fn state_of(&self, entry: &Entry) -> &'a [i32] {
        self.track_of(entry).words_at(self.tick).expect("a live entry's object exists")
    }
}
