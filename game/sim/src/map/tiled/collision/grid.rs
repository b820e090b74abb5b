//! Gathers what covers each cell, and chooses the cell's tile.

use super::mask::{CoverageMask, NearestTile};
use crate::Tile;
use crate::map::UNHOOKABLE;
use crate::map::tiled::cells::Bounds;
use crate::map::tiled::marks::Mark;
use cinderkeep_engine::glam::IVec2;
use std::collections::BTreeMap;

/// Limits the memory. Past it, a shape that is new fills its cell, and gets the usual warning.
const MAX_MASKS: usize = 1 << 18;

/// An index into [`MaskTable`]. The default is the empty mask.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MaskId(u32);

impl MaskId {
    pub const FULL: Self = Self(1);
    const UNLISTED: Self = Self(2);
}

/// Interns masks, since a map has few distinct ones.
pub(super) struct MaskTable {
    all: Vec<(CoverageMask, NearestTile)>,
    ids: BTreeMap<CoverageMask, MaskId>,
}

impl MaskTable {
    pub fn new() -> Self {
        let mut table = Self { all: Vec::new(), ids: BTreeMap::new() };
        for mask in [CoverageMask::default(), CoverageMask::FULL] {
            table.id(mask);
        }
        table.all.push((CoverageMask::FULL, NearestTile { is_exact: false, ..CoverageMask::FULL.fit() }));
        table
    }

    pub fn id(&mut self, mask: CoverageMask) -> MaskId {
        match self.ids.get(&mask) {
            Some(id) => *id,
            None if self.all.len() == MAX_MASKS => MaskId::UNLISTED,
            None => {
                self.all.push((mask, mask.fit()));
                *self.ids.entry(mask).or_insert(MaskId(self.all.len() as u32 - 1))
            }
        }
    }

    pub fn mask(&self, id: MaskId) -> CoverageMask {
        self.all[id.0 as usize].0
    }

    fn union(&mut self, first: MaskId, second: MaskId) -> MaskId {
        if first == MaskId::default() || first == second {
            second
        } else {
            self.id(self.mask(first).union(self.mask(second)))
        }
    }
}

/// What covers a cell, and the last layer that added to it.
#[derive(Clone, Copy, Default)]
pub(super) struct CellContent {
    pub mask: MaskId,
    pub mark: Mark,
    pub layer: u8,
}

pub(super) struct CollisionGrid {
    bounds: Bounds,
    /// Row by row: what is not solid, and what is. Either is empty until it is painted on.
    planes: [Vec<CellContent>; 2],
}

impl CollisionGrid {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, planes: Default::default() }
    }

    /// Solid shapes add up. Of the others, the upper layer's wins.
    pub fn paint(&mut self, cell: IVec2, new: CellContent, masks: &mut MaskTable) {
        if !self.bounds.contains(cell) {
            return;
        }
        let plane = &mut self.planes[usize::from(new.mark.is_solid())];
        plane.resize(self.bounds.size().element_product() as usize, CellContent::default());
        let old = &mut plane[self.bounds.index(cell)];
        *old = match old.mark.tile() == new.mark.tile() {
            true => {
                CellContent { mask: masks.union(old.mask, new.mask), mark: old.mark.max(new.mark), ..new }
            }
            false => new,
        };
    }

    /// The tiles' codes, row by row. It calls `on_inexact` with the layer and the cell of each shape that it changes.
    pub fn codes(&self, masks: &MaskTable, mut on_inexact: impl FnMut(u8, IVec2)) -> Vec<u8> {
        let code = |cell| {
            let mut played = [true, false].into_iter().filter_map(|is_solid| {
                let content = self.content(is_solid, cell).filter(|it| it.mask != MaskId::default())?;
                let (mask, fit) = masks.all[content.mask.0 as usize];
                let tile = if is_solid { fit.tile } else { content.mark.tile() };
                if !fit.is_exact || !is_solid && content.mask != MaskId::FULL {
                    on_inexact(content.layer, cell);
                }
                let is_small =
                    if is_solid { fit.is_sliver } else { 2 * mask.area() < CoverageMask::FULL.area() };
                let flag = if content.mark == Mark::Unhookable { UNHOOKABLE } else { 0 };
                (!(is_small && self.is_overhang(is_solid, cell, mask, masks))).then(|| tile.code() | flag)
            });
            played.next().unwrap_or(Tile::Empty.code())
        };
        self.bounds.cells().map(code).collect()
    }

    fn content(&self, is_solid: bool, cell: IVec2) -> Option<CellContent> {
        self.planes[usize::from(is_solid)]
            .get(self.bounds.contains(cell).then(|| self.bounds.index(cell))?)
            .copied()
    }

    /// Whether a small mask is only the edge of a shape in the next cell. Any other is kept, or thin ledges would vanish.
    fn is_overhang(&self, is_solid: bool, cell: IVec2, mask: CoverageMask, masks: &MaskTable) -> bool {
        mask.sides().any(|side| {
            let beside = self.content(is_solid, cell + side).map_or(0, |it| masks.mask(it.mask).area());
            // The part of a hazard that is sunk in the floor is never played.
            let is_buried =
                !is_solid && self.content(true, cell + side).is_some_and(|it| it.mask != MaskId::default());
            // Of two equal halves of a thin shape, one stays.
            (beside, side.element_sum()) > (mask.area(), 0) && !is_buried
        })
    }
}
