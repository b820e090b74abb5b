//! Tilesets, embedded or in files of their own. Their images are read only if they are drawn.

use super::cells::GID;
use super::diagnostics::{Diagnostics, quoted};
use super::document::{Element, is_true, key};
use super::files::{FileReference, Files};
use super::images::ImageSource;
use super::marks::Mark;
use super::outline::Outline;
use crate::map::{art::Cell, limits};
use cinderkeep_engine::glam::{DVec2, UVec2};
use std::collections::BTreeMap;
use std::path::Path;

const MAX_TILESETS: usize = 1024;

pub(super) struct Tileset {
    /// For messages.
    pub place: String,
    /// Its tiles are drawn in the built-in look, not from its image.
    pub is_placeholder: bool,
    pub tile_pixels: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub offset_pixels: DVec2,
    /// Which point of a tile object its position gives, from 0 to 1.
    pub anchor: DVec2,
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// A collection of images has none.
    pub image: Option<ImageSource>,
    pub tiles: BTreeMap<u32, TileDetails>,
}

#[derive(Default)]
pub(super) struct TileDetails {
    pub class: Option<String>,
    pub kind: Option<String>,
    pub mark: Option<Mark>,
    /// Its collision shapes, in its own pixels.
    pub shapes: Vec<Outline>,
    pub image: Option<ImageSource>,
    /// The tile's rectangle in that image. A size of zero means the rest of the image.
    pub corner_pixels: UVec2,
    pub size_pixels: UVec2,
    /// The size of that image, as the file states it.
    image_pixels: UVec2,
    /// Tiles and milliseconds.
    pub frames: Vec<(u32, u32)>,
}

impl TileDetails {
    pub fn has_shapes(&self) -> bool {
        !self.shapes.is_empty()
    }
}

impl Tileset {
    /// The size of a tile of `natural` pixels on a tile layer, and how far it is moved from its cell. Both are in cells.
    pub fn placement(&self, natural: DVec2, cell_pixels: DVec2) -> (DVec2, DVec2) {
        let scale = if self.fills_cell { cell_pixels / natural } else { DVec2::ONE };
        let kept = if self.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
        let centring = natural * (scale - kept) * DVec2::new(0.5, -0.5);
        (natural * kept / cell_pixels, (self.offset_pixels * kept + centring) / cell_pixels)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileId {
    pub tileset: usize,
    pub id: u32,
}

/// Resolves the global tile ids of one map or template: each first gid, and its tileset if that could be read.
#[derive(Default)]
pub(super) struct GidTable(BTreeMap<u32, Option<usize>>);

impl GidTable {
    pub fn tile(&self, cell: u32) -> Option<TileId> {
        let (first, tileset) = self.0.range(..=cell & GID).next_back()?;
        Some(TileId { tileset: (*tileset)?, id: (cell & GID) - first })
    }

    pub fn flipped_tile(&self, cell: u32) -> Option<(TileId, u32)> {
        Some((self.tile(cell)?, cell & Cell::FLIPS))
    }

    /// Whether any tileset claims the cell, even a missing one.
    pub fn covers(&self, cell: u32) -> bool {
        self.0.range(..=cell & GID).next().is_some()
    }
}

#[derive(Default)]
pub(super) struct Tilesets {
    pub all: Vec<Tileset>,
    external: BTreeMap<FileReference, Option<usize>>,
}

impl Tilesets {
    pub fn details(&self, tile: TileId) -> Option<&TileDetails> {
        self.all[tile.tileset].tiles.get(&tile.id)
    }

    /// A tile's size in pixels, if the files say. It needs no image, since a tile that collides may never be drawn.
    pub fn stated_size(&self, tile: TileId) -> Option<DVec2> {
        let own = self.details(tile).map(|it| {
            UVec2::select(
                it.size_pixels.cmpeq(UVec2::ZERO),
                it.image_pixels.saturating_sub(it.corner_pixels),
                it.size_pixels,
            )
        });
        own.into_iter()
            .chain([self.all[tile.tileset].tile_pixels])
            .find(|it| it.min_element() > 0)
            .map(|it| it.as_dvec2())
    }

    /// Reads the tilesets that a map or a template lists.
    pub fn read_listed(
        &mut self,
        root: &Element,
        folder: Option<&Path>,
        files: &mut Files,
        diagnostics: &mut Diagnostics,
    ) -> GidTable {
        let mut gids = GidTable::default();
        for element in root.all("tileset") {
            if self.all.len().max(self.external.len()) >= MAX_TILESETS {
                diagnostics
                    .problem(format!("it has more than {MAX_TILESETS} tilesets: remove the unused ones"));
                break;
            }
            let source = element.get("source");
            let place = format!("tileset {}", quoted(source.or(element.get("name")).unwrap_or_default()));
            let Some(first) = diagnostics.at(&place, element.required("firstgid", 1..=GID.into())) else {
                continue;
            };
            let index = match source.map(|it| (it, FileReference::new(folder, it))) {
                None => self.keep(diagnostics.at(&place, read(element, folder, &place))),
                // A resource built into Tiled, for automapping.
                Some((source, _)) if source.starts_with(":/") || source.starts_with("qrc:") => None,
                Some((_, reference)) if self.external.contains_key(&reference) => self.external[&reference],
                Some((_, reference)) => {
                    let tileset = files
                        .locate(&reference)
                        .and_then(|path| read(&files.document(&path, "tileset")?, path.parent(), &place));
                    let index = self.keep(diagnostics.at(&place, tileset));
                    self.external.insert(reference, index);
                    index
                }
            };
            gids.0.insert(first as u32, index);
        }
        gids
    }

    fn keep(&mut self, tileset: Option<Tileset>) -> Option<usize> {
        self.all.push(tileset?);
        Some(self.all.len() - 1)
    }
}

fn pixels(element: &Element, name: &str) -> Result<u32, String> {
    Ok(element.integer(name, 0..=limits::TILE_PIXELS)?.unwrap_or(0) as u32)
}

fn read(element: &Element, folder: Option<&Path>, place: &str) -> Result<Tileset, String> {
    let tile = |tile: &Element| {
        let id = tile.required("id", 0..=GID.into())? as u32;
        Ok((id, details(tile, folder).map_err(|fault| format!("tile {id}: {fault}"))?))
    };
    let offset = element.child("tileoffset").map(|it| it.pair("x", "y", 0.0)).transpose()?;
    Ok(Tileset {
        place: place.to_owned(),
        is_placeholder: element.property("placeholder").is_some_and(is_true),
        tile_pixels: UVec2::new(pixels(element, "tilewidth")?, pixels(element, "tileheight")?),
        margin: pixels(element, "margin")?,
        spacing: pixels(element, "spacing")?,
        offset_pixels: offset.unwrap_or_default(),
        anchor: anchor(element.get("objectalignment").unwrap_or_default()),
        fills_cell: element.get("tilerendersize") == Some("grid"),
        keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
        image: ImageSource::of(element, folder)?,
        tiles: element.all("tile").map(tile).collect::<Result<_, String>>()?,
    })
}

fn details(tile: &Element, folder: Option<&Path>) -> Result<TileDetails, String> {
    let frame =
        |it: &Element| Ok((it.unsigned("tileid")?.unwrap_or(0), it.unsigned("duration")?.unwrap_or(0)));
    let frames = tile.all("animation").flat_map(|it| it.all("frame"));
    let (shapes, shapes_mark) = collision_shapes(tile)?;
    let image_side = |name| tile.child("image").map_or(Ok(0), |it| pixels(it, name));
    Ok(TileDetails {
        mark: Mark::of(tile).or(shapes_mark),
        shapes,
        image_pixels: UVec2::new(image_side("width")?, image_side("height")?),
        class: tile.class(),
        kind: tile.property("kind").map(key),
        image: ImageSource::of(tile, folder)?,
        corner_pixels: UVec2::new(pixels(tile, "x")?, pixels(tile, "y")?),
        size_pixels: UVec2::new(pixels(tile, "width")?, pixels(tile, "height")?),
        frames: frames.map(frame).collect::<Result<_, String>>()?,
    })
}

/// A tile's shapes, and the mark that they give it. If some are solid, those of other kinds are left out.
fn collision_shapes(tile: &Element) -> Result<(Vec<Outline>, Option<Mark>), String> {
    let read = |it: &Element| Ok((Outline::read(it)?, Mark::of(it).or_else(|| Mark::named(it.get("name")?))));
    let mut shapes = tile
        .all("objectgroup")
        .flat_map(|it| it.all("object"))
        .map(read)
        .collect::<Result<Vec<_>, String>>()?;
    shapes.retain(|(outline, _)| outline.has_extent());
    let is_solid = |mark: &Option<Mark>| mark.is_none_or(Mark::is_solid);
    let has_solid = shapes.iter().any(|it| is_solid(&it.1));
    let is_harmful = shapes.iter().any(|it| it.1 >= Some(Mark::Harmful));
    shapes.retain(|it| !has_solid || is_solid(&it.1));
    let mark = if has_solid && is_harmful {
        Some(Mark::SolidAndHarmful)
    } else {
        shapes.iter().filter_map(|it| it.1).max()
    };
    Ok((shapes.into_iter().map(|it| it.0).collect(), mark))
}

fn anchor(alignment: &str) -> DVec2 {
    let along = |low, high| match (alignment.contains(low), alignment.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    match alignment {
        "" | "unspecified" => DVec2::Y,
        _ => DVec2::new(along("left", "right"), along("top", "bottom")),
    }
}
