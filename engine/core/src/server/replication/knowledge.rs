//! What one client may see and is known to have of the world.

use super::catalog::Catalog;
use super::graves::Graves;
use super::source::Source;
use super::view::BlockView;
use crate::interest::{Lens, Sector};
use crate::wire::item::ChunkHead;
use crate::wire::mask::{Mask, Place};
use crate::{NetId, Tick};

pub(super) struct Knowledge {
    /// One for each of the catalog's blocks.
    pub views: Vec<BlockView>,
    pub graves: Graves,
    /// Chunks that were acknowledged since the last look.
    delivered: Vec<(u32, Mask, Tick)>,
    last_sector: Option<Sector>,
}

impl Knowledge {
    pub fn new() -> Self {
        Self {
            views: Vec::new(),
            graves: Graves::new(),
            delivered: Vec::with_capacity(128),
            last_sector: None,
        }
    }

    pub fn acknowledge(&mut self, block: u32, mask: Mask, tick: Tick) {
        self.delivered.push((block, mask, tick));
    }

    /// From the first, it must follow every update of the catalog, which keeps only the latest changes.
    pub fn look(&mut self, source: &Source<'_>, lens: &Lens<'_>) {
        let blocks = &source.catalog.blocks;
        for (block, mask, tick) in self.delivered.drain(..) {
            self.views[block as usize].acknowledge(
                &blocks[block as usize],
                mask,
                tick,
                source.info.tick_rate,
            );
        }
        self.views.resize_with(blocks.len(), BlockView::new);
        let last_sector = self.last_sector.replace(lens.sector);
        for (view, block) in self.views.iter_mut().zip(blocks).filter(|(_, it)| it.live | it.gone != 0) {
            view.look(block, source, lens, last_sector != Some(lens.sector), &mut self.graves);
            if last_sector.is_none() {
                view.note_first_look();
            }
        }
        self.graves.tidy(|id| {
            let place = source.catalog.place_of(id);
            place.is_some_and(|(block, slot)| self.views[block as usize].adopt(slot.into()))
        });
    }

    /// Adds the chunks that carry what `choose` picks from each view.
    pub fn chunks(
        &self,
        source: &Source<'_>,
        choose: impl Fn(&BlockView) -> Mask,
        heads: &mut Vec<ChunkHead>,
    ) {
        for (block, view) in (0..).zip(&self.views).filter(|(_, view)| choose(view) != 0) {
            view.chunks(block, choose(view), source, |head| heads.push(head));
        }
    }

    /// The object's place, if it is in view.
    pub fn find(&self, catalog: &Catalog, id: NetId) -> Option<Place> {
        catalog.place_of(id).filter(|(block, slot)| {
            self.views.get(*block as usize).is_some_and(|it| it.in_view >> slot & 1 == 1)
        })
    }
}
