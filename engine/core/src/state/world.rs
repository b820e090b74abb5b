//! All objects at one moment.

use super::schema::{Schema, TypeIndex};
use super::table::{Table, TableEntry};
use crate::{HitShape, NetId, Networked, PlayerId, Ref, Tick};
use std::any::Any;
use std::hash::Hasher;
use std::sync::Arc;

/// The networked objects: the simulation's, or those that a [`Scene`](crate::Scene) shows.
///
/// # Panics
/// Every method that takes a type panics if [`Game::schema`](crate::Game::schema) does not declare it.
pub struct World {
    pub(crate) schema: Arc<Schema>,
    pub(crate) tables: Vec<Table>,
    pub(crate) constants: Option<Arc<dyn Any + Send + Sync>>,
}

impl World {
    pub(crate) fn new(schema: Arc<Schema>) -> Self {
        let tables = schema.objects.iter().map(Table::new).collect();
        Self { schema, tables, constants: None }
    }

    pub(crate) fn table<T: Networked>(&self) -> &Table {
        &self.tables[usize::from(self.schema.object_kind::<T>())]
    }

    pub(crate) fn table_mut<T: Networked>(&mut self) -> &mut Table {
        &mut self.tables[usize::from(self.schema.object_kind::<T>())]
    }

    /// The object, if it exists.
    pub fn get<T: Networked>(&self, object: Ref<T>) -> Option<&T> {
        let table = self.table::<T>();
        table.reader()(&table.entries[table.index_of(object.id())?])
    }

    /// `id` with its type, if it names an existing `T`.
    pub fn cast<T: Networked>(&self, id: NetId) -> Option<Ref<T>> {
        self.table::<T>().index_of(id).map(|_| Ref::new(id))
    }

    /// Every `T`, in id order.
    pub fn iter<T: Networked>(&self) -> impl Iterator<Item = (Ref<T>, &T)> {
        let table = self.table::<T>();
        let read = table.reader();
        table.entries.iter().filter_map(move |entry| Some((Ref::new(entry.id), read(entry)?)))
    }

    /// The first `T` whose `#[net(owner)]` field names `player`. It is looked up in an index, which sees
    /// a spawn at once, and a change of owner at the end of the tick.
    pub fn owned_by<T: Networked>(&self, player: PlayerId) -> Option<(Ref<T>, &T)> {
        self.all_owned_by(player).next()
    }

    /// Every `T` that `player` owns, in id order, from the same index.
    pub fn all_owned_by<T: Networked>(&self, player: PlayerId) -> impl Iterator<Item = (Ref<T>, &T)> {
        self.table::<T>()
            .owned_by(player)
            .map(Ref::new)
            .filter_map(|object| Some((object, self.get(object)?)))
    }

    /// In a replay, the `T` that was given to [`Player::with_constants`](crate::replay::Player::with_constants).
    pub fn recorded<T: Any>(&self) -> Option<&T> {
        self.constants.as_deref()?.downcast_ref()
    }

    /// A hash of every field of every object, the same on every platform. In a hook it leaves out `this`.
    pub fn hash(&self) -> u64 {
        let (mut hasher, mut words) = (fnv::FnvHasher::default(), Vec::new());
        for (kind, entry) in self.entries() {
            let table = &self.tables[usize::from(kind)];
            if table.value(entry).is_none() {
                continue;
            }
            words.clear();
            table.append_words(entry, &mut words);
            hasher.write(&kind.to_le_bytes());
            hasher.write(&entry.id.bits().to_le_bytes());
            words.iter().for_each(|word| hasher.write(&word.to_le_bytes()));
        }
        hasher.finish()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (TypeIndex, &TableEntry)> {
        (0..).zip(&self.tables).flat_map(|(kind, table)| table.entries.iter().map(move |entry| (kind, entry)))
    }

    /// Each object that requires another, with that other.
    pub(crate) fn dependants(&self) -> impl Iterator<Item = (NetId, NetId)> {
        let types = self.schema.objects.iter().zip(&self.tables);
        let entries = types.filter(|(info, _)| info.layout.has_requirement()).flat_map(|(_, it)| &it.entries);
        entries.filter_map(|entry| Some((entry.id, entry.requires?)))
    }

    /// Updates the entries from their `requires` fields, which the rules may have changed since the last rounding.
    pub(crate) fn reread_requirements(&mut self, words: &mut Vec<i32>) {
        let types = self.schema.objects.iter().zip(&mut self.tables);
        for (info, table) in types.filter(|(info, _)| info.layout.has_requirement()) {
            for index in 0..table.entries.len() {
                words.clear();
                table.append_words(&table.entries[index], words);
                table.entries[index].requires = info.layout.required(words);
            }
        }
    }

    pub(crate) fn find(&self, id: NetId) -> Option<(TypeIndex, &TableEntry)> {
        (0..).zip(&self.tables).find_map(|(kind, table)| Some((kind, &table.entries[table.index_of(id)?])))
    }

    pub(crate) fn set(
        &mut self,
        kind: TypeIndex,
        id: NetId,
        words: &[i32],
        fractions: &[f32],
    ) -> &mut TableEntry {
        self.tables[usize::from(kind)].set(self.schema.object_type(kind), id, words, fractions)
    }

    /// [`Self::end_loading`] removes every object that is neither set nor kept after this.
    pub(crate) fn begin_loading(&mut self) {
        let entries = self.tables.iter_mut().flat_map(|table| &mut table.entries);
        entries.for_each(|entry| entry.is_stale = true);
    }

    /// Keeps an object if it was loaded with the state that began at `from`, and still has it.
    pub(crate) fn keep(&mut self, kind: TypeIndex, id: NetId, from: Tick) -> bool {
        let table = &mut self.tables[usize::from(kind)];
        let Ok(index) = table.seek(id) else { return false };
        let entry = &mut table.entries[index];
        let is_same = entry.loaded_from == Some(from) && !entry.is_dirty;
        entry.is_stale &= !is_same;
        is_same
    }

    pub(crate) fn end_loading(&mut self) {
        self.retain(|_, entry| !entry.is_stale);
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(TypeIndex, &TableEntry) -> bool) {
        for (kind, table) in (0..).zip(&mut self.tables) {
            table.retain(|entry| keep(kind, entry));
        }
    }

    /// Rounds what this peer `simulates` to its fields' precisions, and passes the words to `rounded`. A
    /// predicting client starts to predict any other object that its rules have just given to it.
    pub(crate) fn round(
        &mut self,
        words: &mut Vec<i32>,
        simulates: impl Fn(&TableEntry) -> bool,
        mut rounded: impl FnMut(TypeIndex, NetId, &[i32]),
    ) {
        for (kind, table) in (0..).zip(&mut self.tables).filter(|(_, table)| !table.is_idle) {
            // `Table::set` clears this again.
            table.is_idle = true;
            for index in 0..table.entries.len() {
                if simulates(&table.entries[index]) || table.entries[index].is_dirty {
                    let entry = table.entries[index];
                    words.clear();
                    table.append_words(&entry, words);
                    table.set(self.schema.object_type(kind), entry.id, words, &[]);
                    if simulates(&entry) || simulates(&table.entries[index]) {
                        table.entries[index].is_adopted = true;
                        rounded(kind, entry.id, words);
                    }
                }
            }
        }
    }

    pub(crate) fn hit_shape(&self, kind: TypeIndex, entry: &TableEntry) -> Option<HitShape> {
        self.schema.object_type(kind).hit_shape.as_ref()?(self.tables[usize::from(kind)].value(entry)?)
    }

    /// The tables of the types that have hit shapes.
    pub(crate) fn hittable(&self) -> impl Iterator<Item = (TypeIndex, &Table)> {
        (0..).zip(&self.tables).filter(|(kind, _)| self.schema.object_type(*kind).hit_shape.is_some())
    }

    /// The objects in those tables.
    pub(crate) fn hittable_entries(&self) -> impl Iterator<Item = (TypeIndex, &TableEntry)> {
        self.hittable().flat_map(|(kind, table)| table.entries.iter().map(move |entry| (kind, entry)))
    }
}
