//! Reads collision as a map marks it, and fits it to the grid.
//!
//! [`roles`] decides which layers collide. Their tiles and objects become [regions](raster::Region), those become
//! a [mask](mask::CoverageMask) for each cell, and the [grid](grid::CollisionGrid) takes the tile that is nearest to each mask.

mod grid;
mod mask;
mod raster;
mod regions;
mod roles;
mod summary;

use super::MapReader;
use super::cells::{Bounds, Patch};
use super::layers::{Layer, of_class};
use super::marks::{LayerRole, Mark};
use crate::map::limits::SIDE_TILES;
use cinderkeep_engine::glam::{DVec2, IVec2};
use grid::{CellContent, CollisionGrid, MaskId, MaskTable};
use mask::SAMPLES;
use raster::{Budget, Region};
use regions::Extent;
use std::collections::{BTreeMap, BTreeSet};
use summary::LayerSummary;

/// What each different tile of a layer takes from the budget, for its memory.
const COST_OF_A_TILE: usize = 64;

/// The cells that a tile or an object covers.
struct Coverage {
    mark: Mark,
    cells: Vec<(IVec2, MaskId)>,
    /// Whether it differs from what was drawn in a way that its masks do not show.
    is_inexact: bool,
}

/// A map's collision, before the map's bounds are known.
pub(super) struct Collision {
    budget: Budget,
    masks: MaskTable,
    /// For each layer.
    layers: Vec<LayerCollision>,
}

#[derive(Default)]
struct LayerCollision {
    /// For each value that its cells have, from that cell's corner. `None` if it does not collide.
    tiles: BTreeMap<u32, Option<Coverage>>,
    objects: Vec<(Mark, Region, Bounds)>,
    summary: LayerSummary,
}

impl Collision {
    pub fn read(reader: &mut MapReader<'_>, layers: &[Layer]) -> Self {
        let mut collision = Self { budget: Budget::new(), masks: MaskTable::new(), layers: Vec::new() };
        let spawns: Vec<_> = of_class(layers, "spawn").map(|(_, it)| it.feet() - DVec2::Y / 2.0).collect();
        for layer in layers {
            let read = collision.read_layer(reader, layer, &spawns);
            collision.layers.push(reader.diagnostics.at(&layer.place, read).unwrap_or_default());
        }
        collision
    }

    fn read_layer(
        &mut self,
        reader: &MapReader<'_>,
        layer: &Layer,
        spawns: &[DVec2],
    ) -> Result<LayerCollision, String> {
        let mut found = LayerCollision::default();
        for (_, cell) in layer.colliding_patch().into_iter().flat_map(Patch::painted) {
            if !found.tiles.contains_key(&cell) {
                self.budget.spend(COST_OF_A_TILE)?;
                let mark = reader.cell_mark(layer.role, cell);
                let own = reader.gids.tile(cell).and_then(|it| reader.tilesets.details(it)?.mark);
                found.summary.has_marks |= own
                    .is_some_and(|it| it == mark.unwrap_or_default() && layer.role != LayerRole::Whole(it));
                let coverage = mark.map(|mark| self.tile_coverage(reader, cell, mark, &mut found.summary));
                found.tiles.insert(cell, coverage.transpose()?);
            }
        }
        for object in layer.objects() {
            let Some(mark) = reader.object_mark(layer.role, object) else { continue };
            let region = reader.object_region((object, mark), spawns, &mut self.budget)?;
            found.objects.extend(region.bounds().map(|bounds| (mark, region, bounds)));
        }
        Ok(found)
    }

    fn tile_coverage(
        &mut self,
        reader: &MapReader<'_>,
        cell: u32,
        mark: Mark,
        summary: &mut LayerSummary,
    ) -> Result<Coverage, String> {
        let Some((region, extent)) = reader.cell_region((cell, mark), &mut self.budget)? else {
            return Ok(Coverage { mark, cells: vec![(IVec2::ZERO, MaskId::FULL)], is_inexact: false });
        };
        summary.has_shapes |= extent == Extent::OwnShapes;
        summary.has_large_tiles |= extent == Extent::LargerThanGrid;
        self.coverage(mark, &region, Bounds::of_cell(IVec2::ZERO).grown(SIDE_TILES as i32))
    }

    fn coverage(&mut self, mark: Mark, region: &Region, clip: Bounds) -> Result<Coverage, String> {
        let mut cells = Vec::new();
        region.rasterise(clip, &mut self.budget, |cell, mask| cells.push((cell, self.masks.id(mask))))?;
        if mark != Mark::OneWay {
            return Ok(Coverage { mark, cells, is_inexact: region.has_line });
        }
        // A platform is only a top, at the grid line that is nearest to the shape's.
        let width = |id: MaskId| self.masks.mask(id).columns().count_ones() as usize;
        let least_width = cells.iter().map(|it| width(it.1)).max().unwrap_or(0).min(SAMPLES / 2);
        let wide: BTreeSet<_> =
            cells.iter().filter(|it| width(it.1) >= least_width).map(|it| it.0.to_array()).collect();
        cells.retain(|(cell, _)| !wide.contains(&[cell.x, cell.y - 1]));
        let is_inexact = cells.iter().any(|(_, id)| self.masks.mask(*id).0[0] != u16::MAX);
        let platform = |(cell, id): (IVec2, MaskId)| {
            (cell + IVec2::Y * i32::from(self.masks.mask(id).top() > SAMPLES / 2), MaskId::FULL)
        };
        let cells = cells.into_iter().filter(|it| width(it.1) >= least_width).map(platform).collect();
        Ok(Coverage { mark, cells, is_inexact })
    }

    /// The bounds of each object that collides.
    pub fn object_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.layers.iter().flat_map(|it| &it.objects).map(|(.., bounds)| *bounds)
    }

    /// The bounds of all tiles that collide, with what they overhang.
    pub fn tile_bounds(&self, layers: &[Layer]) -> Option<Bounds> {
        let of_layer = |(layer, found): (&Layer, &LayerCollision)| {
            let of =
                |it: &Coverage| it.cells.iter().map(|(cell, _)| Bounds::of_cell(*cell)).reduce(Bounds::union);
            let bounds: BTreeMap<_, _> =
                found.tiles.iter().filter_map(|(cell, it)| Some((*cell, of(it.as_ref()?)?))).collect();
            layer
                .colliding_patch()?
                .painted()
                .filter_map(|(at, cell)| Some(bounds.get(&cell)?.moved(at)))
                .reduce(Bounds::union)
        };
        layers.iter().zip(&self.layers).filter_map(of_layer).reduce(Bounds::union)
    }

    /// The codes of the tiles within `bounds`, and a line for each layer that says how it was read.
    pub fn fit(
        mut self,
        reader: &mut MapReader<'_>,
        layers: &[Layer],
        bounds: Bounds,
    ) -> (Vec<u8>, Vec<String>) {
        let (mut grid, mut lines) = (CollisionGrid::new(bounds), Vec::new());
        let mut warn = |layer: &Layer, at: IVec2, what: &str| {
            let line = || format!("{}: the shape at tile ({}, {}) {what}", layer.place, at.x, at.y);
            reader.diagnostics.warning_at((&layer.place, what), at, line);
        };
        let mut faults = Vec::new();
        for ((index, layer), found) in (0..=u8::MAX).zip(layers).zip(std::mem::take(&mut self.layers)) {
            let painted =
                self.paint_layer(&mut grid, (index, layer), &found, bounds, |at, what| warn(layer, at, what));
            faults.extend(painted.err().map(|fault| format!("{}: {fault}", layer.place)));
            lines.extend(found.summary.describe(layer, found.objects.len()));
        }
        let codes = grid.codes(&self.masks, |layer, at| warn(&layers[usize::from(layer)], at, INEXACT));
        faults.into_iter().take(1).for_each(|it| reader.diagnostics.problem(it));
        (codes, lines)
    }

    fn paint_layer(
        &mut self,
        grid: &mut CollisionGrid,
        (index, layer): (u8, &Layer),
        found: &LayerCollision,
        bounds: Bounds,
        mut warn: impl FnMut(IVec2, &str),
    ) -> Result<(), String> {
        let mut paint = |this: &mut Self, Coverage { mark, cells, is_inexact }: &Coverage, at: IVec2| {
            this.budget.spend(cells.len().saturating_sub(1))?;
            match cells.first() {
                Some((first, _)) if *is_inexact => {
                    warn(at + first, if *mark == Mark::OneWay { INEXACT } else { THICKENED })
                }
                Some(_) => {}
                None => warn(at, NOWHERE),
            }
            if *mark == Mark::SolidAndHarmful {
                warn(at, HARMLESS);
            }
            for &(cell, mask) in cells {
                grid.paint(at + cell, CellContent { mask, mark: *mark, layer: index }, &mut this.masks);
            }
            Ok::<_, String>(())
        };
        for (at, cell) in layer.colliding_patch().into_iter().flat_map(Patch::painted) {
            if let Some(Some(coverage)) = found.tiles.get(&cell) {
                paint(self, coverage, at)?;
            }
        }
        for (mark, region, own) in &found.objects {
            let mut coverage = self.coverage(*mark, region, bounds)?;
            coverage.cells.iter_mut().for_each(|(cell, _)| *cell -= own.min);
            paint(self, &coverage, own.min)?;
        }
        Ok(())
    }
}

const INEXACT: &str = "does not fit the grid, and is played as the nearest that does: \
                       draw whole or half tiles, or ramps of 45° or 2:1";
const THICKENED: &str = "is a line, and is played as a wall with a thickness: draw a polygon instead";
const HARMLESS: &str = "is marked both solid and harmful, and is played as solid: put the hazard beside it";
const NOWHERE: &str = "covers nothing in the map, and is ignored: move it in, or make it larger";
