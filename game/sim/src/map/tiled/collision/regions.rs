//! Where a tile collides: in its own collision shapes, or else wherever it is drawn.

use super::raster::{Budget, Region};
use crate::map::art::Cell;
use crate::map::tiled::MapReader;
use crate::map::tiled::marks::Mark;
use crate::map::tiled::objects::Object;
use crate::map::tiled::outline::{ObjectShape, Outline};
use crate::map::tiled::tilesets::{TileDetails, TileId, Tilesets};
use cinderkeep_engine::glam::{DAffine2, DMat2, DVec2, Vec2Swizzles};

/// Why a tile covers more or less than its cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    OwnShapes,
    LargerThanGrid,
}

impl MapReader<'_> {
    /// The region of a tile layer's cell, from that cell's corner. `None` if it is just the cell.
    pub(super) fn cell_region(
        &self,
        (cell, mark): (u32, Mark),
        budget: &mut Budget,
    ) -> Result<Option<(Region, Extent)>, String> {
        let Some((tile, flips)) = self.gids.flipped_tile(cell) else { return Ok(None) };
        let (tileset, grid) = (&self.tilesets.all[tile.tileset], self.header.tile_pixels);
        let natural = self.tilesets.stated_size(tile).unwrap_or(grid);
        let (size, offset) = tileset.placement(natural, grid);
        let size = if Cell(flips).flips_diagonally() { (size * grid).yx() / grid } else { size };
        // A block of the template stands for one cell, whatever the grid's size.
        let (size, offset) = if tileset.is_placeholder { (DVec2::ONE, DVec2::ZERO) } else { (size, offset) };
        let extent = match self.tilesets.details(tile).is_some_and(TileDetails::has_shapes) {
            true => Extent::OwnShapes,
            false if size.max_element() > 1.0 => Extent::LargerThanGrid,
            false => return Ok(None),
        };
        let size = if extent == Extent::LargerThanGrid { size.max(DVec2::ONE) } else { size };
        let centre = DVec2::Y + offset + size * DVec2::new(0.5, -0.5);
        let onto_grid = DAffine2::from_scale_angle_translation(size, 0.0, centre);
        Ok(Some((self.tile_region((tile, flips), mark, onto_grid, budget)?, extent)))
    }

    pub(super) fn object_region(
        &self,
        (object, mark): (&Object, Mark),
        spawns: &[DVec2],
        budget: &mut Budget,
    ) -> Result<Region, String> {
        let Some((tile, flips)) = object.tile else {
            let mut region = Region::default();
            return region.add(&object.outline, (mark, DAffine2::IDENTITY), spawns, budget).map(|()| region);
        };
        // It turns in pixels, since cells need not be square.
        let grid = self.header.tile_pixels;
        let turned =
            DAffine2::from_scale_angle_translation(object.size * grid, object.radians, object.centre * grid);
        self.tile_region((tile, flips), mark, DAffine2::from_scale(grid.recip()) * turned, budget)
    }

    /// `onward` places the flipped tile, taken as a square of side 1 around the origin.
    fn tile_region(
        &self,
        (tile, flips): (TileId, u32),
        mark: Mark,
        onward: DAffine2,
        budget: &mut Budget,
    ) -> Result<Region, String> {
        let (cell, natural) =
            (Cell(flips), self.tilesets.stated_size(tile).unwrap_or(self.header.tile_pixels));
        let signs = DVec2::from(
            [cell.flips_horizontally(), cell.flips_vertically()].map(|it| if it { -1.0 } else { 1.0 }),
        );
        let axes =
            if cell.flips_diagonally() { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
        let centred = DAffine2::from_scale_angle_translation(natural.recip(), 0.0, DVec2::splat(-0.5));
        let transform = onward * DAffine2::from_mat2(DMat2::from_diagonal(signs) * axes) * centred;
        let (whole, mut region) = ([Outline::rectangle(natural)], Region::default());
        for outline in
            self.tilesets.details(tile).filter(|it| it.has_shapes()).map_or(&whole[..], |it| &it.shapes)
        {
            region.add(outline, (mark, transform), &[], budget)?;
        }
        Ok(region)
    }
}

/// Whether one of a tile's collision shapes is a rectangle over nearly all of it.
pub(super) fn fills_its_cell(tilesets: &Tilesets, tile: TileId) -> bool {
    let least = tilesets.stated_size(tile).map_or(DVec2::INFINITY, |it| it * 0.9);
    let is_block =
        |it: &Outline| matches!(it.shape, ObjectShape::Rectangle) && it.size_pixels.cmpge(least).all();
    tilesets.details(tile).is_some_and(|it| it.shapes.iter().any(is_block))
}
