//! Up to 64 objects of one type, with a bit for each in masks that say what happened to it.

use super::cell_index::CellIndex;
use crate::state::interest::{Cells, Placement};
use crate::state::schema::{TypeIndex, TypeInfo};
use crate::wire::mask::{self, Mask, SLOTS, slots};
use crate::{NetId, PlayerId, Prediction, Tick, TickRate};
use glam::IVec2;

#[derive(Clone, Copy)]
pub(super) struct IndexEntry {
    pub id: NetId,
    /// Its track's index in the history, until the next tick.
    pub track: u32,
    /// The tick of its last change, or of its despawn.
    pub changed_at: Tick,
    /// The value of `changed_at` at the previous snapshot.
    pub previous_change_at: Tick,
    /// After a despawn, when its slot can be reused.
    reusable_at: Tick,
    pub placement: Placement,
    pub owner: Option<PlayerId>,
    pub prediction: Prediction,
}

/// The masks other than `live` and `reserved` say what happened since the previous snapshot.
pub(super) struct ObjectBlock {
    pub kind: TypeIndex,
    pub live: Mask,
    /// Live slots, and those freed so recently that a datagram about their object may still arrive.
    reserved: Mask,
    pub spawned: Mask,
    pub gone: Mask,
    pub changed: Mask,
    /// Changed in this snapshot and in the previous one.
    pub changed_twice: Mask,
    /// Spawned, or with a new group, owner or prediction.
    pub reclassified: Mask,
    /// In other grid cells.
    pub moved: Mask,
    /// Objects with changes that their type's update limit holds back, since whichever snapshot.
    pub held_back: Mask,
    /// No longer held back.
    pub released: Mask,
    pub has_filter: bool,
    /// How old a baseline may be.
    pub baseline_ticks: u32,
    /// For a type with interest by grid.
    pub cells: Option<Box<CellIndex>>,
    /// Covers all its objects.
    bounds: Cells,
    /// Where the objects that it takes spawn. `None` is anywhere.
    pub region: Option<IVec2>,
    pub entries: Box<[IndexEntry; SLOTS]>,
}

impl ObjectBlock {
    pub fn new(kind: TypeIndex, region: Option<IVec2>, info: &TypeInfo, rate: TickRate) -> Self {
        let vacant = IndexEntry {
            id: NetId::NONE,
            track: 0,
            changed_at: Tick(0),
            previous_change_at: Tick(0),
            reusable_at: Tick(0),
            placement: Placement::default(),
            owner: None,
            prediction: Prediction::Nobody,
        };
        Self {
            kind,
            live: 0,
            reserved: 0,
            spawned: 0,
            gone: 0,
            changed: 0,
            changed_twice: 0,
            reclassified: 0,
            moved: 0,
            held_back: 0,
            released: 0,
            region,
            bounds: Cells::default(),
            has_filter: info.audience.filter.is_some(),
            baseline_ticks: info.baseline_seconds() * rate.hz(),
            cells: info.audience.area.is_some().then(|| Box::new(CellIndex::new())),
            entries: Box::new([vacant; SLOTS]),
        }
    }

    pub fn begin(&mut self, tick: Tick) {
        self.released = 0;
        self.reserved ^=
            mask::filter(self.reserved & !self.live, |slot| self.entries[slot].reusable_at <= tick);
        for slot in slots(self.changed) {
            self.entries[slot].previous_change_at = self.entries[slot].changed_at;
        }
        (self.changed_twice, self.spawned, self.gone, self.changed, self.reclassified, self.moved) =
            (self.changed, 0, 0, 0, 0, 0);
    }

    pub fn finish(&mut self) {
        self.changed_twice &= self.changed;
        if let Some(index) = self.cells.as_mut().filter(|_| self.moved | self.spawned != 0) {
            let cells_of =
                |slot: usize| (slot, self.entries[slot].placement.sector.cells.unwrap_or_default());
            index.rebuild(slots(self.live).map(cells_of));
            self.bounds =
                slots(self.live).map(|slot| cells_of(slot).1).reduce(Cells::union).unwrap_or_default();
        }
    }

    pub fn has_room(&self) -> bool {
        self.reserved != Mask::MAX
    }

    /// False if [`Self::touching`] would find none.
    pub fn may_touch(&self, view: Option<Cells>) -> bool {
        view.is_none_or(|view| view.overlap(self.bounds))
    }

    /// The objects that are within `view`, as far as the grid goes.
    pub fn touching(&self, view: Option<Cells>) -> Mask {
        self.live & self.cells.as_ref().zip(view).map_or(Mask::MAX, |(index, view)| index.touching(view))
    }

    pub fn note_change(&mut self, slot: usize, from: Tick, words: &[i32], info: &TypeInfo, cell_size: f32) {
        let entry = &mut self.entries[slot];
        let (cells, before) =
            (entry.placement.sector.cells, (entry.placement.sector.groups, entry.owner, entry.prediction));
        (entry.changed_at, entry.placement) = (from, info.audience.place(words, cell_size));
        (entry.owner, entry.prediction) = (info.layout.owner(words), info.header(words).prediction);
        self.changed |= 1 << slot;
        self.reclassified |=
            Mask::from(before != (entry.placement.sector.groups, entry.owner, entry.prediction)) << slot;
        self.moved |= Mask::from(cells != entry.placement.sector.cells) << slot;
    }

    /// Takes the lowest free slot, which keeps masks short on the wire.
    pub fn allocate(&mut self, id: NetId) -> u8 {
        let slot = self.reserved.trailing_ones();
        for mask in [&mut self.live, &mut self.reserved, &mut self.spawned, &mut self.reclassified] {
            *mask |= 1 << slot;
        }
        self.entries[slot as usize].id = id;
        slot as u8
    }

    pub fn note_gone(&mut self, slot: usize, since: Tick, free_at: Tick) {
        (self.entries[slot].changed_at, self.entries[slot].reusable_at) = (since, free_at);
        self.live ^= 1 << slot;
        self.gone |= 1 << slot;
    }
}
