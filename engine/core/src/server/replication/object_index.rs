//! Indexes the objects of the newest snapshot in blocks of 64 of one type, with the data that all clients share.

use super::cell_index::CellIndex;
use super::update_limit::UpdateQueue;
use crate::state::history::{History, Sample};
use crate::state::interest::{Cells, Placement};
use crate::state::schema::{TypeIndex, TypeInfo};
use crate::wire::mask::{self, Mask, SLOTS, SlotAddress, slots};
use crate::wire::snapshot::LATE_SECONDS;
use crate::{NetId, PlayerId, Prediction, Schema, Tick, TickRate};
use glam::IVec2;

/// The size of a region, in grid cells.
const REGION_CELLS: IVec2 = IVec2::splat(64);
/// Beyond this, objects fill whichever block has room, since every block costs each client a little.
const MAX_BLOCKS_BY_REGION: usize = 128;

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
    region: Option<IVec2>,
    pub entries: Box<[IndexEntry; SLOTS]>,
}

impl ObjectBlock {
    fn new(kind: TypeIndex, info: &TypeInfo, rate: TickRate) -> Self {
        let (track, changed_at, previous_change_at, reusable_at, placement, owner, prediction) =
            Default::default();
        let id = NetId { root: 0, path: 0 };
        let entries = Box::new(
            [IndexEntry {
                id,
                track,
                changed_at,
                previous_change_at,
                reusable_at,
                placement,
                owner,
                prediction,
            }; SLOTS],
        );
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
            region: None,
            bounds: Cells::default(),
            has_filter: info.audience.filter.is_some(),
            baseline_ticks: info.baseline_seconds() * rate.hz(),
            cells: info.audience.area.is_some().then(|| Box::new(CellIndex::new())),
            entries,
        }
    }

    fn begin(&mut self, tick: Tick) {
        self.released = 0;
        self.reserved ^=
            mask::filter(self.reserved & !self.live, |slot| self.entries[slot].reusable_at <= tick);
        for slot in slots(self.changed) {
            self.entries[slot].previous_change_at = self.entries[slot].changed_at;
        }
        (self.changed_twice, self.spawned, self.gone, self.changed, self.reclassified, self.moved) =
            (self.changed, 0, 0, 0, 0, 0);
    }

    fn finish(&mut self) {
        self.changed_twice &= self.changed;
        if let Some(index) = self.cells.as_mut().filter(|_| self.moved | self.spawned != 0) {
            let cells_of =
                |slot: usize| (slot, self.entries[slot].placement.sector.cells.unwrap_or_default());
            index.rebuild(slots(self.live).map(cells_of));
            self.bounds =
                slots(self.live).map(|slot| cells_of(slot).1).reduce(Cells::union).unwrap_or_default();
        }
    }

    /// False if [`Self::touching`] would find none.
    pub fn may_touch(&self, view: Option<Cells>) -> bool {
        view.is_none_or(|view| view.overlap(self.bounds))
    }

    /// The objects that are within `view`, as far as the grid goes.
    pub fn touching(&self, view: Option<Cells>) -> Mask {
        self.live & self.cells.as_ref().zip(view).map_or(Mask::MAX, |(index, view)| index.touching(view))
    }

    fn note_change(&mut self, slot: usize, from: Tick, words: &[i32], info: &TypeInfo, cell_size: f32) {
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
    fn allocate(&mut self, id: NetId) -> u8 {
        let slot = self.reserved.trailing_ones();
        for mask in [&mut self.live, &mut self.reserved, &mut self.spawned, &mut self.reclassified] {
            *mask |= 1 << slot;
        }
        self.entries[slot as usize].id = id;
        slot as u8
    }

    fn note_gone(&mut self, slot: usize, since: Tick, free_at: Tick) {
        (self.entries[slot].changed_at, self.entries[slot].reusable_at) = (since, free_at);
        self.live ^= 1 << slot;
        self.gone |= 1 << slot;
    }
}

#[derive(Default)]
pub(in crate::server) struct ObjectIndex {
    pub(super) blocks: Vec<ObjectBlock>,
    /// The ticks of the newest snapshot and of the one before.
    pub(super) tick: Tick,
    pub(super) previous: Tick,
    /// In id order.
    addresses: Vec<(NetId, SlotAddress)>,
    old_addresses: Vec<(NetId, SlotAddress)>,
    /// For each type, the first block that may have a free slot.
    first_free: Vec<usize>,
    /// One for each type with an update limit.
    queues: Vec<UpdateQueue>,
}

impl ObjectIndex {
    pub(super) fn address_of(&self, id: NetId) -> Option<SlotAddress> {
        Some(self.addresses[self.addresses.binary_search_by_key(&id, |(id, _)| *id).ok()?].1)
    }

    pub(super) fn update(&mut self, history: &History, schema: &Schema, tick: Tick, rate: TickRate) {
        if self.blocks.is_empty() {
            let sent = (0..).zip(&schema.objects).filter(|(_, info)| !info.audience.is_nobody);
            self.blocks.extend(sent.map(|(kind, info)| ObjectBlock::new(kind, info, rate)));
            let limited = (0..).zip(&schema.objects).filter(|(_, info)| info.update_limit.is_some());
            self.queues = limited.map(|(kind, _)| UpdateQueue::new(kind)).collect();
            self.addresses.reserve(self.blocks.len() * SLOTS);
            self.old_addresses.reserve(self.blocks.len() * SLOTS);
        }
        (self.previous, self.tick) = (self.tick, tick);
        self.blocks.iter_mut().for_each(|block| block.begin(tick));
        self.first_free.clear();
        self.first_free.resize(schema.objects.len(), 0);

        let mut before = std::mem::replace(&mut self.addresses, std::mem::take(&mut self.old_addresses));
        let (mut old, free_at) = (before.drain(..).peekable(), tick + LATE_SECONDS * rate.hz());
        let mark_gone = |blocks: &mut [ObjectBlock], (id, (block, slot)): (NetId, SlotAddress)| {
            let since = history.get(id).and_then(|track| track.newest()).map_or(tick, |sample| sample.from);
            blocks[block as usize].note_gone(slot.into(), since, free_at);
        };
        for (index, (id, track)) in (0..).zip(history.iter()) {
            let info = schema.object_type(track.kind);
            let newest = track.newest().filter(|_| !info.audience.is_nobody);
            let Some(Sample { words: Some(words), from, .. }) = newest else { continue };
            let is_outdated = |it: &(NetId, SlotAddress), blocks: &[ObjectBlock]| {
                it.0 < id || it.0 == id && blocks[it.1.0 as usize].kind != track.kind
            };
            while let Some(gone) = old.next_if(|it| is_outdated(it, &self.blocks)) {
                mark_gone(&mut self.blocks, gone);
            }
            let known = old.next_if(|(old, _)| *old == id).map(|(_, address)| address);
            let address = known.unwrap_or_else(|| {
                let cells = info.audience.place(words, schema.cell_size).sector.cells;
                let block = self.choose_block(
                    track.kind,
                    cells.map(|it| it.first.div_euclid(REGION_CELLS)),
                    info,
                    rate,
                );
                (block as u32, self.blocks[block].allocate(id))
            });
            self.addresses.push((id, address));

            let (block, slot) = (&mut self.blocks[address.0 as usize], usize::from(address.1));
            if known.is_none() || from > self.previous {
                block.note_change(slot, from, words, info, schema.cell_size);
            }
            block.entries[slot].track = index;
            block.entries[slot].placement.weight = info.priority_by.as_ref().map(|weigh| weigh(words, tick));
        }
        old.for_each(|gone| mark_gone(&mut self.blocks, gone));
        self.old_addresses = before;
        self.blocks.iter_mut().for_each(ObjectBlock::finish);

        self.queues
            .iter_mut()
            .for_each(|queue| queue.update(&mut self.blocks, history, schema, (self.previous, tick), rate));
    }

    /// Finds or makes a block with a free slot. Once a type's first block is full, objects that spawn in one `region` share
    /// blocks, so that a client's view touches few.
    fn choose_block(
        &mut self,
        kind: TypeIndex,
        region: Option<IVec2>,
        info: &TypeInfo,
        rate: TickRate,
    ) -> usize {
        let has_room = |block: &ObjectBlock| block.kind == kind && block.reserved != Mask::MAX;
        let first = &mut self.first_free[usize::from(kind)];
        *first += self.blocks[*first..].iter().take_while(|it| !has_room(it)).count();
        let takes_any = self.blocks.len() >= MAX_BLOCKS_BY_REGION;
        let suits =
            |it: &ObjectBlock| has_room(it) && (takes_any || it.region.is_none() || it.region == region);
        self.blocks[*first..].iter().position(suits).map(|at| *first + at).unwrap_or_else(|| {
            self.blocks.push(ObjectBlock { region, ..ObjectBlock::new(kind, info, rate) });
            self.blocks.len() - 1
        })
    }
}
