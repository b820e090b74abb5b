//! Objects, with what they inherit: first from their template, and then from their tile.

use super::MapReader;
use super::diagnostics::{quoted, shortened};
use super::document::{Element, key};
use super::files::FileReference;
use super::marks::Mark;
use super::outline::{ObjectShape, Outline};
use super::tilesets::{GidTable, TileId};
use crate::map::limits;
use crate::{Team, choose};
use cinderkeep_engine::glam::{DAffine2, DVec2};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Goals come first, since props must keep out of them.
pub(super) const CLASSES: [&str; 6] = ["goal", "spawn", "pickup", "prop", "flag", "jump_pad"];

/// In the coordinates that Tiled shows, in tiles, with its layer's offset applied.
pub(super) struct Object {
    pub id: Option<u32>,
    pub name: String,
    /// Empty if it has none.
    pub class: String,
    /// Its custom property `kind` or `team`.
    pub kind: Option<String>,
    /// With its flips.
    pub tile: Option<(TileId, u32)>,
    pub is_visible: bool,
    /// From 0 to 1.
    pub opacity: f64,
    /// Its own, its template's or its tile's.
    pub mark: Option<Mark>,
    /// Its custom property `height`.
    pub height_property: Option<String>,
    /// Means nothing for a tile object.
    pub outline: Outline,
    pub centre: DVec2,
    /// Before rotation.
    pub size: DVec2,
    /// Half its axis-aligned bounding box.
    pub half_extent: DVec2,
    pub radians: f64,
}

impl Object {
    pub fn feet(&self) -> DVec2 {
        self.centre + DVec2::Y * self.half_extent.y
    }

    pub fn is_decoration(&self) -> bool {
        self.is_visible && self.tile.is_some() && !self.is_gameplay()
    }

    pub fn is_gameplay(&self) -> bool {
        // In other games a flag is as often the end of a level.
        CLASSES.contains(&&*self.class) && (self.class != "flag" || self.choose(Team::SIDES).is_ok())
    }

    pub fn choose<T: Display + Copy>(&self, choices: impl IntoIterator<Item = T>) -> Result<T, String> {
        let choices = Vec::from_iter(choices);
        let by = |name: &str| choose(&key(name), choices.iter().copied());
        match (by(&self.name), &self.kind) {
            (Err(_), Some(kind)) => {
                by(kind).map_err(|advice| format!("has the kind {}: {advice}", quoted(kind)))
            }
            (named, _) => named.map_err(|advice| format!("is named {}: {advice}", quoted(&self.name))),
        }
    }
}

/// The attributes that one element gives an object, in pixels.
#[derive(Clone, Default)]
struct ObjectAttributes {
    name: Option<String>,
    class: Option<String>,
    kind: Option<String>,
    /// `Some(None)` if the tile's tileset is missing.
    tile: Option<Option<(TileId, u32)>>,
    width: Option<f64>,
    height: Option<f64>,
    degrees: Option<f64>,
    is_visible: Option<bool>,
    opacity: Option<f64>,
    mark: Option<Mark>,
    height_property: Option<String>,
    shape: Option<ObjectShape>,
}

impl ObjectAttributes {
    fn read(element: &Element, gids: &GidTable) -> Result<Self, String> {
        Ok(Self {
            name: element.get("name").map(shortened),
            class: element.class(),
            kind: element.property("kind").or(element.property("team")).map(key),
            tile: element.unsigned("gid")?.filter(|gid| *gid != 0).map(|gid| gids.flipped_tile(gid)),
            width: element.number("width")?,
            height: element.number("height")?,
            degrees: element.number("rotation")?,
            is_visible: element.flag("visible"),
            opacity: element.number("opacity")?,
            mark: Mark::of(element),
            height_property: element.property("height").map(shortened),
            shape: ObjectShape::of(element)?,
        })
    }

    fn or(self, template: Self) -> Self {
        Self {
            name: self.name.or(template.name),
            class: self.class.or(template.class),
            kind: self.kind.or(template.kind),
            tile: self.tile.or(template.tile),
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            degrees: self.degrees.or(template.degrees),
            is_visible: self.is_visible.or(template.is_visible),
            opacity: self.opacity.or(template.opacity),
            mark: self.mark.or(template.mark),
            height_property: self.height_property.or(template.height_property),
            shape: self.shape.or(template.shape),
        }
    }
}

#[derive(Default)]
pub(super) struct ObjectReader {
    templates: BTreeMap<FileReference, ObjectAttributes>,
    seen: usize,
}

impl ObjectReader {
    /// In the order in which they are drawn, if they are tiles, and else as they are listed.
    pub fn read(
        &mut self,
        layer: &Element,
        place: &str,
        offset: DVec2,
        reader: &mut MapReader<'_>,
    ) -> Vec<Object> {
        self.seen += layer.all("object").count();
        if self.seen > limits::OBJECTS {
            let fault =
                format!("the map has more than {} objects: paint decoration on tile layers", limits::OBJECTS);
            reader.diagnostics.problem(format!("{place}: {fault}"));
            return Vec::new();
        }
        let is_top_down = layer.get("draworder") != Some("index");
        let mut objects = Vec::new();
        for element in layer.all("object") {
            let id = shortened(element.get("id").unwrap_or("without an id"));
            let object = self.object(element, offset, reader);
            objects.extend(reader.diagnostics.at(format_args!("{place}, object {id}"), object));
        }
        let rank = |(y, it): &(f64, Object)| {
            if is_top_down && it.tile.is_some() && !it.is_gameplay() { *y } else { f64::NEG_INFINITY }
        };
        objects.sort_by(|first, second| rank(first).total_cmp(&rank(second)));
        objects.into_iter().map(|(_, object)| object).collect()
    }

    /// Returns the object with the y that Tiled sorts by.
    fn object(
        &mut self,
        element: &Element,
        offset: DVec2,
        reader: &mut MapReader<'_>,
    ) -> Result<(f64, Object), String> {
        let template = element.get("template").map(|source| self.template(source, reader));
        let attributes = ObjectAttributes::read(element, &reader.gids)?.or(template.unwrap_or_default());
        let (origin, tile) = (element.pair("x", "y", 0.0)?, attributes.tile.flatten());
        let mut size = DVec2::new(attributes.width.unwrap_or(0.0), attributes.height.unwrap_or(0.0));
        let mut to_centre = size * DVec2::new(0.5, if attributes.tile.is_some() { -0.5 } else { 0.5 });
        if let Some((tile, _)) = tile {
            let natural = reader.natural_size(tile, size);
            let tileset = &reader.tilesets.all[tile.tileset];
            size = DVec2::select(size.cmpeq(DVec2::ZERO), natural, size);
            to_centre = size * (0.5 - tileset.anchor);
            let scale = size / natural;
            let scale = if tileset.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
            (size, to_centre) = (natural * scale, to_centre + tileset.offset_pixels * scale);
        }
        let radians = (attributes.degrees.unwrap_or(0.0) % 360.0).to_radians();
        let size_pixels = size;
        let (turn, size, cell) = (DVec2::from_angle(radians), size.abs(), reader.header.tile_pixels);
        let extent = turn.x.abs() * size + turn.y.abs() * DVec2::new(size.y, size.x);
        let details = tile.and_then(|(tile, _)| reader.tilesets.details(tile));
        let name = attributes.name.unwrap_or_default();
        let class = attributes.class.or_else(|| details?.class.clone());
        let onto_grid = DAffine2::from_scale_angle_translation(cell.recip(), 0.0, offset)
            * DAffine2::from_angle_translation(radians, origin);
        let object = Object {
            id: element.unsigned("id")?,
            class: class.or_else(|| Some(key(&name)).filter(|it| it == "spawn")).unwrap_or_default(),
            mark: attributes.mark.or_else(|| if tile.is_some() { details?.mark } else { Mark::named(&name) }),
            name,
            kind: attributes.kind.or_else(|| details?.kind.clone()),
            tile,
            is_visible: attributes.is_visible.unwrap_or(true),
            opacity: attributes.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            height_property: attributes.height_property,
            outline: Outline {
                shape: attributes.shape.unwrap_or_default(),
                size_pixels,
                transform: onto_grid,
            },
            centre: (origin + turn.rotate(to_centre)) / cell + offset,
            size: size / cell,
            half_extent: extent / cell / 2.0,
            radians,
        };
        Ok((origin.y, object))
    }

    /// A template's own template is not followed, as in Tiled, so there are no cycles.
    fn template(&mut self, source: &str, reader: &mut MapReader<'_>) -> ObjectAttributes {
        let MapReader { folder, files, diagnostics, tilesets, .. } = reader;
        let load = |reference: &FileReference| {
            let attributes = files.locate(reference).and_then(|path| {
                let root = files.document(&path, "template")?;
                let gids = tilesets.read_listed(&root, path.parent(), files, diagnostics);
                let object = root.child("object").ok_or("it holds no object: save it again from Tiled")?;
                ObjectAttributes::read(object, &gids)
            });
            diagnostics.at(format_args!("template {}", reference.quoted()), attributes).unwrap_or_default()
        };
        self.templates.entry(FileReference::new(*folder, source)).or_insert_with_key(load).clone()
    }
}
