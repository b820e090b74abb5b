//! The read-only state that all of one tick's snapshots are encoded from.

use super::event_log::EventLog;
use super::object_block::IndexEntry;
use super::object_index::ObjectIndex;
use crate::coding::model_set::ModelSet;
use crate::config::match_info::MatchInfo;
use crate::state::history::{History, Track};
use crate::state::schema::TypeInfo;
use crate::wire::mask::SlotAddress;
use crate::{Schema, Tick};
use std::time::Duration;

pub(super) struct TickState<'a> {
    pub tick: Tick,
    /// When that tick was due.
    pub due: Duration,
    pub info: MatchInfo,
    pub schema: &'a Schema,
    pub history: &'a History,
    pub objects: &'a ObjectIndex,
    pub events: &'a EventLog,
    pub models: &'a ModelSet,
}

impl<'a> TickState<'a> {
    pub fn track_of(&self, entry: &IndexEntry) -> &'a Track {
        self.history.nth(entry.track as usize)
    }

    pub fn object_at(&self, (block, slot): SlotAddress) -> (&'a TypeInfo, &'a [i32]) {
        let block = &self.objects.blocks[block as usize];
        (self.schema.object_type(block.kind), self.state_of(&block.entries[usize::from(slot)]))
    }

    pub fn state_of(&self, entry: &IndexEntry) -> &'a [i32] {
        self.track_of(entry).words_at(self.tick).expect("a live entry's object exists")
    }
}
