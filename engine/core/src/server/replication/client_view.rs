//! Which objects one client may see, and which of their states it has acknowledged.

use super::block_view::{BlockStatus, BlockView, ViewChange};
use super::object_index::ObjectIndex;
use super::tick_state::TickState;
use super::tombstones::Tombstones;
use crate::primitives::prefetch::{prefetch, prefetch_end};
use crate::state::interest::{ClientInterest, Sector};
use crate::wire::mask::{Mask, SlotAddress};
use crate::{NetId, Tick};

pub(super) struct ClientView {
    /// One for each of the object index's blocks.
    pub blocks: Vec<BlockView>,
    pub statuses: Vec<BlockStatus>,
    pub tombstones: Tombstones,
    /// Chunks acknowledged since the last update.
    delivered: Vec<(u32, Mask, Tick)>,
    last_sector: Option<Sector>,
}

impl ClientView {
    pub fn new() -> Self {
        let (tombstones, delivered) = (Tombstones::new(), Vec::with_capacity(128));
        Self { blocks: Vec::new(), statuses: Vec::new(), tombstones, delivered, last_sector: None }
    }

    pub fn prefetch_lists(&self) {
        prefetch(&self.statuses[..]);
        prefetch_end(&self.delivered, 4);
        prefetch_end(&self.tombstones.all, 2);
    }

    pub fn prefetch_views(&self, shared: &TickState<'_>) {
        for ((view, status), block) in self.blocks.iter().zip(&self.statuses).zip(&shared.objects.blocks) {
            match status {
                BlockStatus::Distant => {}
                BlockStatus::NothingToSend if block.changed | block.released == 0 => {}
                _ => prefetch(view),
            }
        }
    }

    pub fn acknowledge(&mut self, block: u32, mask: Mask, tick: Tick) {
        match self.delivered.last_mut() {
            Some(last) if (last.0, last.2) == (block, tick) => last.1 |= mask,
            _ => self.delivered.push((block, mask, tick)),
        }
    }

    /// Once called, it must follow every update of the object index, which remembers only one snapshot's changes.
    pub fn update(&mut self, shared: &TickState<'_>, interest: &ClientInterest<'_>) {
        let (blocks, rate) = (&shared.objects.blocks, shared.info.tick_rate);
        let sending = self.blocks.iter().zip(&self.statuses).filter(|(_, it)| **it == BlockStatus::Sending);
        sending.for_each(|(view, _)| view.prefetch_baselines());
        for (block, mask, tick) in self.delivered.drain(..) {
            self.blocks[block as usize].acknowledge(&blocks[block as usize], mask, tick, rate);
            let status = &mut self.statuses[block as usize];
            *status = if *status == BlockStatus::Distant { *status } else { BlockStatus::Sending };
        }
        self.blocks.resize_with(blocks.len(), BlockView::default);
        self.statuses.resize(blocks.len(), BlockStatus::Distant);
        let last_sector = self.last_sector.replace(interest.sector);
        let change = ViewChange {
            is_new: last_sector.is_none_or(|it| it.groups != interest.sector.groups),
            has_moved: last_sector != Some(interest.sector),
        };
        for ((view, status), block) in self.blocks.iter_mut().zip(&mut self.statuses).zip(blocks) {
            if !status.stays(block, interest, change) {
                let change =
                    ViewChange { is_new: change.is_new || *status == BlockStatus::Distant, ..change };
                *status = view.update(block, shared, (interest, change), &mut self.tombstones);
                if last_sector.is_none() {
                    view.mark_all_entered();
                }
            }
        }
        self.tombstones.compact(|id| {
            let address = shared.objects.address_of(id);
            address.is_some_and(|(block, slot)| self.blocks[block as usize].mark_announced(slot.into()))
        });
    }

    /// The object's address, if it is in view.
    pub fn find(&self, objects: &ObjectIndex, id: NetId) -> Option<SlotAddress> {
        objects.address_of(id).filter(|(block, slot)| {
            self.blocks.get(*block as usize).is_some_and(|it| it.in_view >> slot & 1 == 1)
        })
    }
}
