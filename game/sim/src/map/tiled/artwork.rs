//! Decides whether a map has a look of its own, and gathers it.
//!
//! A map with no visible decoration gets the built-in look, whatever it is painted with. If its walls are placeholder
//! tiles, decoration is added to that look. Any other map looks as it does in Tiled.

use super::MapReader;
use super::cells::Patch;
use super::layers::{Layer, LayerData};
use super::marks::{LayerLabel, LayerRole, Mark};
use super::objects::Object;
use super::sprites::Sprites;
use crate::Tile;
use crate::map::art::{self, Art, Cell, Content, Depth, Stamp};
use cinderkeep_engine::glam::{DVec2, IVec2};
use std::mem;

impl Layer {
    fn is_decoration(&self) -> bool {
        match &self.data {
            LayerData::Tiles(patch) => {
                !matches!(self.label, LayerLabel::Collision(_)) && !patch.cells.is_empty()
            }
            LayerData::Objects(objects) => objects.iter().any(Object::is_decoration),
            LayerData::Image { .. } => true,
        }
    }
}

struct ArtBuilder<'a, 'b> {
    reader: &'a mut MapReader<'b>,
    corner: IVec2,
    sprites: Sprites,
    built_in: Vec<Tile>,
}

impl MapReader<'_> {
    pub(super) fn has_own_look(&self, layers: &[Layer]) -> bool {
        layers.iter().any(|it| it.style.shows() && it.is_decoration())
            || self.header.has_property("look", "own")
    }

    /// `corner` is where the map begins in Tiled's coordinates.
    pub(super) fn art(&mut self, mut layers: Vec<Layer>, corner: IVec2) -> Option<Art> {
        layers.retain(|it| it.style.shows());
        if !self.has_own_look(&layers) {
            return None;
        }
        let mut builder =
            ArtBuilder { reader: self, corner, sprites: Sprites::default(), built_in: Vec::new() };
        let mut layers: Vec<_> = layers.into_iter().filter_map(|layer| builder.layer(layer)).collect();
        layers.sort_by_key(|layer| layer.depth);
        let ArtBuilder { mut sprites, built_in, .. } = builder;
        sprites.animate(self);
        (!layers.is_empty()).then(|| Art {
            is_added: built_in.contains(&Tile::Solid) && !self.header.has_property("look", "own"),
            tile_pixels: self.header.tile_pixels.as_uvec2(),
            background: self.header.background,
            reversed: self.header.reversed,
            images: mem::take(&mut self.images.all),
            sprites: sprites.all,
            layers,
            built_in,
        })
    }
}

impl ArtBuilder<'_, '_> {
    fn layer(&mut self, Layer { place, style, role, data, .. }: Layer) -> Option<art::Layer> {
        let corner = self.corner.as_dvec2();
        // Our origin is at `corner` in Tiled's coordinates, which shifts a parallax layer.
        let drift = (1.0 - style.parallax) * (corner + self.reader.header.parallax_shift);
        let (content, offset) = match data {
            LayerData::Tiles(patch) => (self.tiles(patch, role, &place)?, style.offset),
            LayerData::Objects(objects) => {
                let stamps: Vec<_> = objects.iter().filter_map(|it| self.stamp(it)).collect();
                ((!stamps.is_empty()).then_some(Content::Stamps(stamps))?, DVec2::ZERO)
            }
            LayerData::Image { source, repeat } => {
                let MapReader { images, files, diagnostics, .. } = self.reader;
                let image = images.index(&source, &place, files, diagnostics)?;
                (Content::Image { image, repeat }, style.offset - corner)
            }
        };
        let depth = match (style.is_in_front, self.built_in.is_empty()) {
            (true, _) => Depth::Front,
            (false, true) => Depth::Back,
            (false, false) => Depth::Middle,
        };
        let tint = (style.tint * 255.0).round().to_array().map(|it| it as u8);
        let (offset, parallax) = ((offset + drift).as_vec2(), style.parallax.as_vec2());
        Some(art::Layer { depth, offset, parallax, tint, content })
    }

    fn tiles(&mut self, patch: Patch, role: LayerRole, place: &str) -> Option<Content> {
        let stray = patch
            .painted()
            .find(|(_, cell)| !matches!(role, LayerRole::Whole(_)) && !self.reader.gids.covers(*cell));
        if let Some((IVec2 { x, y }, _)) = stray {
            let fault =
                format!("tile ({x}, {y}) is from a missing tileset: add the tileset to the map, or erase it");
            self.reader.diagnostics.problem(format!("{place}: {fault}"));
        }
        // Cache the last conversion, since neighbouring cells are mostly the same.
        let mut last = (0, Cell::default());
        let convert = |cell| {
            if cell != last.0 {
                last = (cell, self.cell(cell, role));
            }
            last.1
        };
        let cells: Vec<Cell> = patch.cells.into_iter().map(convert).collect();
        let (corner, width) = (patch.bounds.min - self.corner, patch.bounds.size().x as u32);
        cells.iter().any(|it| it.sprite().is_some()).then_some(Content::Tiles { corner, width, cells })
    }

    fn cell(&mut self, cell: u32, role: LayerRole) -> Cell {
        let reader = &mut *self.reader;
        let kind = reader.cell_mark(role, cell).filter(|_| cell & super::cells::GID != 0).map(Mark::tile);
        let tile = reader
            .gids
            .tile(cell)
            .filter(|it| kind.is_none() || !reader.tilesets.all[it.tileset].is_placeholder);
        if let Some(sprite) = tile.and_then(|tile| self.sprites.index(tile, reader)) {
            return Cell((sprite as u32 + 1) | (cell & Cell::FLIPS));
        }
        // A colliding tile with no sprite gets the built-in look, so that it is never invisible by mistake.
        self.built_in.extend(kind.filter(|it| !self.built_in.contains(it)));
        Cell::default()
    }

    fn stamp(&mut self, object: &Object) -> Option<Stamp> {
        let (tile, flips) = object.tile.filter(|_| object.is_decoration())?;
        Some(Stamp {
            cell: Cell((self.sprites.index(tile, self.reader)? as u32 + 1) | flips),
            centre: (object.centre - self.corner.as_dvec2()).as_vec2(),
            size: object.size.as_vec2(),
            rotation: object.radians as f32,
            opacity: (object.opacity * 255.0).round() as u8,
        })
    }
}
