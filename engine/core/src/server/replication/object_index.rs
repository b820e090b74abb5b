//! Indexes the objects of the newest snapshot in blocks of 64 of one type, with the data that all clients share.

use super::object_block::ObjectBlock;
use super::update_limit::UpdateQueue;
use crate::state::history::{History, Sample};
use crate::state::schema::{TypeIndex, TypeInfo};
use crate::wire::mask::{SLOTS, SlotAddress};
use crate::wire::snapshot::LATE_SECONDS;
use crate::{NetId, Schema, Tick, TickRate};
use glam::IVec2;

/// The size of a region, in grid cells.
const REGION_CELLS: IVec2 = IVec2::splat(64);
/// Beyond this, objects fill whichever block has room, since every block costs each client a little.
const MAX_BLOCKS_BY_REGION: usize = 128;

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
            self.blocks.extend(sent.map(|(kind, info)| ObjectBlock::new(kind, None, info, rate)));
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
                let region = cells.map(|it| it.first.div_euclid(REGION_CELLS));
                let block = self.choose_block(track.kind, region, info, rate);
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

        for queue in &mut self.queues {
            queue.update(&mut self.blocks, history, schema, (self.previous, tick), rate);
        }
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
        let has_room = |block: &ObjectBlock| block.kind == kind && block.has_room();
        let first = &mut self.first_free[usize::from(kind)];
        *first += self.blocks[*first..].iter().take_while(|it| !has_room(it)).count();
        let takes_any = self.blocks.len() >= MAX_BLOCKS_BY_REGION;
        let suits =
            |it: &ObjectBlock| has_room(it) && (takes_any || it.region.is_none() || it.region == region);
        self.blocks[*first..].iter().position(suits).map(|at| *first + at).unwrap_or_else(|| {
            self.blocks.push(ObjectBlock::new(kind, region, info, rate));
            self.blocks.len() - 1
        })
    }
}
