//! Objects, with what they inherit: first from their template, and then from their tile.

use super::Reading;
use super::document::{Element, key};
use super::files::Reference;
use super::findings::shortened;
use super::tilesets::{Numbering, TileId};
use crate::map::limits;
use cinderkeep_engine::glam::DVec2;
use std::collections::BTreeMap;

/// In the coordinates that Tiled shows, in tiles, with its layer's offset applied.
pub(super) struct Object {
    pub id: Option<u32>,
    pub name: String,
    /// Empty if it has none.
    pub class: String,
    /// Its property of that name.
    pub kind: Option<String>,
    /// With its flips.
    pub tile: Option<(TileId, u32)>,
    pub is_visible: bool,
    pub is_text: bool,
    pub centre: DVec2,
    /// Before it is turned.
    pub size: DVec2,
    /// Of the upright box round it.
    pub half_extent: DVec2,
    pub radians: f64,
}

impl Object {
    pub fn feet(&self) -> DVec2 {
        self.centre + DVec2::Y * self.half_extent.y
    }
}

/// What one element says of an object, in pixels.
#[derive(Clone, Default)]
struct Stated {
    name: Option<String>,
    class: Option<String>,
    kind: Option<String>,
    /// The inner value is missing with its tileset.
    tile: Option<Option<(TileId, u32)>>,
    width: Option<f64>,
    height: Option<f64>,
    degrees: Option<f64>,
    is_visible: Option<bool>,
}

impl Stated {
    fn by(element: &Element, numbering: &Numbering) -> Result<Self, String> {
        Ok(Self {
            name: element.get("name").map(shortened),
            class: element.class(),
            kind: element.property("kind").map(key),
            tile: element.unsigned("gid")?.filter(|gid| *gid != 0).map(|gid| numbering.flipped_tile(gid)),
            width: element.number("width")?,
            height: element.number("height")?,
            degrees: element.number("rotation")?,
            is_visible: element.flag("visible"),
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
        }
    }
}

#[derive(Default)]
pub(super) struct ObjectReader {
    templates: BTreeMap<Reference, Stated>,
    seen: usize,
}

impl ObjectReader {
    /// In the order in which they are drawn, if they are tiles, and else as they are listed.
    pub fn read(
        &mut self,
        layer: &Element,
        place: &str,
        offset: DVec2,
        reading: &mut Reading<'_>,
    ) -> Vec<Object> {
        self.seen += layer.all("object").count();
        if self.seen > limits::OBJECTS {
            let fault =
                format!("the map has more than {} objects: paint decoration on tile layers", limits::OBJECTS);
            reading.findings.problems.add(format!("{place}: {fault}"));
            return Vec::new();
        }
        let is_top_down = layer.get("draworder") != Some("index");
        let mut objects = Vec::new();
        for element in layer.all("object") {
            let id = shortened(element.get("id").unwrap_or("without an id"));
            let object = self.object(element, offset, reading);
            objects.extend(reading.findings.at(format_args!("{place}, object {id}"), object));
        }
        let rank = |(y, it): &(f64, Object)| {
            if is_top_down && it.tile.is_some() && !it.is_played() { *y } else { f64::NEG_INFINITY }
        };
        objects.sort_by(|first, second| rank(first).total_cmp(&rank(second)));
        objects.into_iter().map(|(_, object)| object).collect()
    }

    /// With the y that Tiled sorts by.
    fn object(
        &mut self,
        element: &Element,
        offset: DVec2,
        reading: &mut Reading<'_>,
    ) -> Result<(f64, Object), String> {
        let template = element.get("template").map(|source| self.template(source, reading));
        let stated = Stated::by(element, &reading.numbering)?.or(template.unwrap_or_default());
        let (origin, tile) = (element.pair("x", "y", 0.0)?, stated.tile.flatten());
        let mut size = DVec2::new(stated.width.unwrap_or(0.0), stated.height.unwrap_or(0.0));
        let mut to_centre = size * DVec2::new(0.5, if stated.tile.is_some() { -0.5 } else { 0.5 });
        if let Some((tile, _)) = tile {
            let natural = reading.natural_size(tile, size);
            let tileset = &reading.tilesets.all[tile.tileset];
            size = DVec2::select(size.cmpeq(DVec2::ZERO), natural, size);
            to_centre = size * (0.5 - tileset.anchor);
            let scale = size / natural;
            let scale = if tileset.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
            (size, to_centre) = (natural * scale, to_centre + tileset.offset_pixels * scale);
        }
        let radians = (stated.degrees.unwrap_or(0.0) % 360.0).to_radians();
        let (turn, size, cell) = (DVec2::from_angle(radians), size.abs(), reading.header.tile_pixels);
        let extent = turn.x.abs() * size + turn.y.abs() * DVec2::new(size.y, size.x);
        let details = tile.and_then(|(tile, _)| reading.tilesets.details(tile));
        let name = stated.name.unwrap_or_default();
        let class = stated.class.or_else(|| details?.class.clone());
        let object = Object {
            id: element.unsigned("id")?,
            class: class.or_else(|| Some(key(&name)).filter(|it| it == "spawn")).unwrap_or_default(),
            name,
            kind: stated.kind.or_else(|| details?.kind.clone()),
            tile,
            is_visible: stated.is_visible.unwrap_or(true),
            is_text: element.child("text").is_some(),
            centre: (origin + turn.rotate(to_centre)) / cell + offset,
            size: size / cell,
            half_extent: extent / cell / 2.0,
            radians,
        };
        Ok((origin.y, object))
    }

    /// A template's own template is not followed, as in Tiled, so there are no cycles.
    fn template(&mut self, source: &str, reading: &mut Reading<'_>) -> Stated {
        let Reading { folder, files, findings, tilesets, .. } = reading;
        let load = |reference: &Reference| {
            let stated = files.locate(reference).and_then(|path| {
                let root = files.document(&path, "template")?;
                let numbering = tilesets.number(&root, path.parent(), files, findings);
                Stated::by(
                    root.child("object").ok_or("it holds no object: save it again from Tiled")?,
                    &numbering,
                )
            });
            findings.at(format_args!("template {}", reference.quoted()), stated).unwrap_or_default()
        };
        self.templates.entry(Reference::new(*folder, source)).or_insert_with_key(load).clone()
    }
}
