//! Cuts the tiles that are drawn out of their tilesets.

use super::MapReader;
use super::tilesets::TileId;
use crate::map::art::{AnimationFrame, Sprite};
use crate::map::limits::SPRITES;
use cinderkeep_engine::glam::{DVec2, UVec2};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Sprites {
    pub all: Vec<Sprite>,
    known: BTreeMap<TileId, Option<usize>>,
    tiles: Vec<TileId>,
}

impl Sprites {
    /// `None` if the tile has no picture.
    pub fn index(&mut self, tile: TileId, reader: &mut MapReader<'_>) -> Option<usize> {
        if let Some(index) = self.known.get(&tile) {
            return *index;
        }
        if self.known.len() == SPRITES {
            reader
                .diagnostics
                .problem(format_args!("it draws more than {SPRITES} different tiles: use fewer"));
            return None;
        }
        let index = reader.cut(tile).map(|sprite| {
            self.all.push(sprite);
            self.tiles.push(tile);
            self.all.len() - 1
        });
        self.known.insert(tile, index);
        index
    }

    /// Adds the animation frames of the sprites so far, which may add more sprites.
    pub fn animate(&mut self, reader: &mut MapReader<'_>) {
        let mut count = 0;
        for (index, tile) in self.tiles.clone().into_iter().enumerate() {
            let frames = reader.tilesets.details(tile).map(|it| it.frames.clone()).unwrap_or_default();
            count += frames.len();
            if count > SPRITES {
                let problem = format!("its animations have more than {SPRITES} frames: use fewer");
                return reader.diagnostics.problem(problem);
            }
            for (id, duration_ms) in frames {
                let sprite = self.index(TileId { id, ..tile }, reader);
                self.all[index].frames.extend(sprite.map(|sprite| AnimationFrame { sprite, duration_ms }));
            }
        }
    }
}

impl MapReader<'_> {
    /// A tile's own size in pixels. Its image is read only if an object of size `stated` depends on it.
    pub(super) fn natural_size(&mut self, tile: TileId, stated: DVec2) -> DVec2 {
        let tileset = &self.tilesets.all[tile.tileset];
        let matters =
            stated.min_element() == 0.0 || tileset.keeps_aspect || tileset.offset_pixels != DVec2::ZERO;
        let usual = tileset.tile_pixels.max(UVec2::ONE);
        let own = (matters && tileset.image.is_none()).then(|| self.cut(tile)).flatten();
        own.map_or(usual, |it| it.size_pixels).as_dvec2()
    }

    fn cut(&mut self, tile: TileId) -> Option<Sprite> {
        let Self { tilesets, images, files, diagnostics, header, .. } = self;
        let (tileset, details) = (&tilesets.all[tile.tileset], tilesets.details(tile));
        let own = details.and_then(|it| Some((it, it.image.as_ref()?)));
        let source = own.map(|(_, image)| image).or(tileset.image.as_ref())?;
        let image = images.index(source, &tileset.place, files, diagnostics)?;
        let whole = images.all[image].size_pixels;
        let (source_pixels, size_pixels) = match own {
            Some((it, _)) => {
                let rest = whole.saturating_sub(it.corner_pixels);
                let is_unstated = it.size_pixels.cmpeq(UVec2::ZERO);
                (it.corner_pixels, UVec2::select(is_unstated, rest, it.size_pixels.min(rest)))
            }
            None => {
                // Tiled too goes by the image, and not by the columns that the file states.
                let step = (tileset.tile_pixels + tileset.spacing).max(UVec2::ONE);
                let columns = ((whole.x + tileset.spacing).saturating_sub(tileset.margin) / step.x).max(1);
                let corner = UVec2::new(tile.id % columns, tile.id / columns).saturating_mul(step);
                (corner.saturating_add(UVec2::splat(tileset.margin)), tileset.tile_pixels)
            }
        };
        if size_pixels.min_element() == 0 || source_pixels.saturating_add(size_pixels).cmpgt(whole).any() {
            let (place, id) = (&tileset.place, tile.id);
            diagnostics.warning(format_args!(
                "{place}: tile {id} lies outside its image, and is not drawn: erase it"
            ));
            return None;
        }
        let (size, offset) = tileset.placement(size_pixels.as_dvec2(), header.tile_pixels);
        Some(Sprite {
            image,
            source_pixels,
            size_pixels,
            size: size.as_vec2(),
            offset: offset.as_vec2(),
            frames: Vec::new(),
        })
    }
}
