//! Which objects one client may see, and which of their states it has acknowledged.

use super::block_view::BlockView;
use super::object_index::ObjectIndex;
use super::tick_state::TickState;
use super::tombstones::Tombstones;
use crate::state::interest::{ClientInterest, Sector};
use crate::wire::item::ChunkHeader;
use crate::wire::mask::{Mask, SlotAddress};
use crate::{NetId, Tick};

pub(super) struct ClientView {
    /// One for each of the object index's blocks.
    pub blocks: Vec<BlockView>,
    pub tombstones: Tombstones,
    /// Chunks acknowledged since the last update.
    delivered: Vec<(u32, Mask, Tick)>,
    last_sector: Option<Sector>,
}

impl ClientView {
    pub fn new() -> Self {
        let (tombstones, delivered) = (Tombstones::new(), Vec::with_capacity(128));
        Self { blocks: Vec::new(), tombstones, delivered, last_sector: None }
    }

    pub fn acknowledge(&mut self, block: u32, mask: Mask, tick: Tick) {
        self.delivered.push((block, mask, tick));
    }

    /// Once called, it must follow every update of the object index, which remembers only one snapshot's changes.
    pub fn update(&mut self, shared: &TickState<'_>, interest: &ClientInterest<'_>) {
        let (blocks, rate) = (&shared.objects.blocks, shared.info.tick_rate);
        for (block, mask, tick) in self.delivered.drain(..) {
            self.blocks[block as usize].acknowledge(&blocks[block as usize], mask, tick, rate);
        }
        self.blocks.resize_with(blocks.len(), BlockView::new);
        let last_sector = self.last_sector.replace(interest.sector);
        for (view, block) in self.blocks.iter_mut().zip(blocks).filter(|(_, it)| it.live | it.gone != 0) {
            view.update(block, shared, interest, last_sector != Some(interest.sector), &mut self.tombstones);
            if last_sector.is_none() {
                view.mark_all_entered();
            }
        }
        self.tombstones.compact(|id| {
            let address = shared.objects.address_of(id);
            address.is_some_and(|(block, slot)| self.blocks[block as usize].mark_announced(slot.into()))
        });
    }

    /// Appends chunks for the objects that `choose` picks from each block.
    pub fn chunks(
        &self,
        shared: &TickState<'_>,
        choose: impl Fn(&BlockView) -> Mask,
        chunks: &mut Vec<ChunkHeader>,
    ) {
        for (block, view) in (0..).zip(&self.blocks).filter(|(_, view)| choose(view) != 0) {
            view.chunks(block, choose(view), shared, |chunk| chunks.push(chunk));
        }
    }

    /// The object's address, if it is in view.
    pub fn find(&self, objects: &ObjectIndex, id: NetId) -> Option<SlotAddress> {
        objects.address_of(id).filter(|(block, slot)| {
            self.blocks.get(*block as usize).is_some_and(|it| it.in_view >> slot & 1 == 1)
        })
    }
}
