//! The objects of one type.

use super::schema::{ObjectHeader, TypeInfo};
use super::slots::{AnySlots, INITIAL_CAPACITY, Slots};
use crate::{NetId, Networked, PlayerId, Tick};
use slotmap::DefaultKey;
use std::any::Any;

/// An object's untyped metadata, as of when it was last rounded to words.
#[derive(Clone, Copy)]
pub(crate) struct TableEntry {
    pub id: NetId,
    key: DefaultKey,
    pub header: ObjectHeader,
    pub owner: Option<PlayerId>,
    pub requires: Option<NetId>,
    /// It has been borrowed mutably since its last rounding.
    pub is_dirty: bool,
    /// One of its predicted behaviours has read its owner's input since its last rounding.
    pub has_read_input: bool,
    /// A client has started to predict it, and continues until a rollback even if its owner changes.
    pub is_adopted: bool,
    /// The first tick of the sample that it was loaded from, while it still has that state.
    pub loaded_from: Option<Tick>,
    /// Neither set nor kept since [`World::begin_loading`](super::world::World::begin_loading).
    pub is_stale: bool,
}

impl TableEntry {
    #[inline]
    pub fn is_predicted_by(&self, player: PlayerId) -> bool {
        self.header.prediction.includes(player, self.owner)
    }
}

pub(crate) struct Table {
    /// In id order. Slotmap keys differ between peers, so they never leave this module.
    pub entries: Vec<TableEntry>,
    /// The last rounding found nothing here that this peer simulates, and nothing has changed since.
    pub is_idle: bool,
    /// Sorted.
    owners: Vec<(PlayerId, NetId)>,
    /// The index after that of the last object set. Objects usually come in order.
    cursor: usize,
    spawn_counters: usize,
    values: Box<dyn AnySlots>,
}

impl Table {
    pub fn new(info: &TypeInfo) -> Self {
        Self {
            entries: Vec::with_capacity(INITIAL_CAPACITY),
            is_idle: false,
            owners: Vec::with_capacity(INITIAL_CAPACITY),
            cursor: 0,
            spawn_counters: info.spawn_counters,
            values: (info.new_values)(),
        }
    }

    #[inline]
    fn search(&self, id: NetId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id)
    }

    #[inline]
    pub fn index_of(&self, id: NetId) -> Option<usize> {
        self.search(id).ok()
    }

    /// A binary search that first tries the object after the last one found.
    pub fn seek(&mut self, id: NetId) -> Result<usize, usize> {
        let is_next = self.entries.get(self.cursor).is_some_and(|entry| entry.id == id);
        let found = if is_next { Ok(self.cursor) } else { self.search(id) };
        self.cursor = found.map_or_else(|index| index, |index| index + 1);
        found
    }

    /// In id order.
    pub fn owned_by(&self, player: PlayerId) -> impl Iterator<Item = NetId> {
        let onward = &self.owners[self.owners.partition_point(|(owner, _)| *owner < player)..];
        onward.iter().take_while(move |(owner, _)| *owner == player).map(|(_, id)| *id)
    }

    /// Creates or overwrites an object.
    pub fn set(&mut self, info: &TypeInfo, id: NetId, words: &[i32], fractions: &[f32]) -> &mut TableEntry {
        self.is_idle = false;
        let found = self.seek(id);
        let key = found.map_or_else(|_| self.values.reserve_slot(), |index| self.entries[index].key);
        self.values.set(key, words, fractions);
        let (owner, requires) = (info.layout.owner(words), info.layout.required(words));
        let former_owner = found.ok().and_then(|index| self.entries[index].owner);
        if owner != former_owner {
            remove_owner(&mut self.owners, former_owner, id);
            if let Some(owner) = owner {
                // Room for every object, so that a change of owner never allocates.
                self.owners.reserve(self.entries.capacity().saturating_sub(self.owners.len()));
                self.owners.insert(self.owners.partition_point(|it| *it < (owner, id)), (owner, id));
            }
        }
        let entry = TableEntry {
            id,
            key,
            header: info.header(words),
            owner,
            requires,
            is_dirty: false,
            has_read_input: false,
            is_adopted: false,
            loaded_from: None,
            is_stale: false,
        };
        match found {
            Ok(index) => {
                self.entries[index] = entry;
                &mut self.entries[index]
            }
            Err(index) => self.entries.insert_mut(index, entry),
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&TableEntry) -> bool) {
        self.entries.retain(|entry| {
            let kept = keep(entry);
            if !kept {
                self.values.free_slot(entry.key);
                remove_owner(&mut self.owners, entry.owner, entry.id);
            }
            kept
        });
    }

    pub fn append_words(&self, entry: &TableEntry, words: &mut Vec<i32>) {
        self.values.append_words(entry.key, words);
        entry.header.append_words(self.spawn_counters, words);
    }

    pub fn value(&self, entry: &TableEntry) -> Option<&dyn Any> {
        self.values.value(entry.key)
    }

    /// Finds the object of an entry, unless it is lent. The table must hold `T`.
    pub fn reader<'a, T: Networked>(&'a self) -> impl Fn(&TableEntry) -> Option<&'a T> {
        let values: &dyn Any = &*self.values;
        let slots: &Slots<T> = values.downcast_ref().expect("tables are found by their type");
        |entry| slots[entry.key].as_ref()
    }

    /// The slot of the object at `index`. The table must hold `T`.
    pub fn slot<T: Networked>(&mut self, index: usize) -> &mut Option<T> {
        let values: &mut dyn Any = &mut *self.values;
        let slots: &mut Slots<T> = values.downcast_mut().expect("tables are found by their type");
        &mut slots[self.entries[index].key]
    }
}

fn remove_owner(owners: &mut Vec<(PlayerId, NetId)>, owner: Option<PlayerId>, id: NetId) {
    if let Some(index) = owner.and_then(|owner| owners.binary_search(&(owner, id)).ok()) {
        owners.remove(index);
    }
}
