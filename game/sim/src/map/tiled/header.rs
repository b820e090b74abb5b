//! The attributes and properties of the map itself.

use super::diagnostics::{Diagnostics, quoted};
use super::document::Element;
use crate::map::limits;
use cinderkeep_engine::glam::{BVec2, DVec2, UVec2};
use std::collections::BTreeMap;

pub(super) struct MapHeader {
    /// As the file states it, which means nothing for an infinite map.
    pub size: UVec2,
    pub is_infinite: bool,
    pub is_orthogonal: bool,
    /// Whether its size and its tiles' are within the limits.
    pub is_readable: bool,
    pub tile_pixels: DVec2,
    pub background: Option<[u8; 4]>,
    pub reversed: BVec2,
    /// What is added to the view's centre for parallax, in tiles.
    pub parallax_shift: DVec2,
    pub properties: BTreeMap<String, String>,
}

impl MapHeader {
    pub fn read(root: &Element, diagnostics: &mut Diagnostics) -> Self {
        const PLACE: &str = "Map Properties";
        let is_infinite = root.flag("infinite").unwrap_or(false);
        let orientation = root.get("orientation").unwrap_or("orthogonal");
        let is_orthogonal = orientation.trim().eq_ignore_ascii_case("orthogonal");
        if !is_orthogonal {
            let fault =
                format!("the map is {}, not orthogonal: set Orientation to Orthogonal", quoted(orientation));
            diagnostics.problem(format!("{PLACE}: {fault}"));
        }
        let [width, height] =
            ["width", "height"].map(|it| diagnostics.at(PLACE, root.unsigned(it)).flatten().unwrap_or(0));
        let most = limits::SIDE_TILES;
        let fits = is_infinite || [width, height].iter().all(|side| (1..=most).contains(side));
        if !fits {
            let fault =
                format!("the map is {width}×{height} tiles, and the limit is from 1 to {most} each way");
            diagnostics.problem(format!("{PLACE}: {fault}: use Map > Resize Map"));
        }
        let tile = ["tilewidth", "tileheight"]
            .map(|it| diagnostics.at(PLACE, root.required(it, 1..=limits::TILE_PIXELS)));
        let tile_pixels = DVec2::from(tile.map(|it| it.unwrap_or(1) as f64));
        let order = root.get("renderorder").unwrap_or_default();
        let origin = diagnostics.at(PLACE, root.pair("parallaxoriginx", "parallaxoriginy", 0.0));
        Self {
            size: UVec2::new(width, height),
            is_infinite,
            is_orthogonal,
            is_readable: fits && !tile.contains(&None),
            tile_pixels,
            background: diagnostics.at(PLACE, root.colour("backgroundcolor")).flatten(),
            reversed: BVec2::new(order.starts_with("left"), order.ends_with("up")),
            parallax_shift: origin.unwrap_or_default() / tile_pixels * parallax_sign(root),
            properties: properties(root, diagnostics),
        }
    }

    pub fn has_property(&self, property: &str, value: &str) -> bool {
        self.properties.get(property).is_some_and(|it| it == value)
    }
}

/// Tiled's editor subtracted the parallax origin, as its manual says, and since 1.11 adds it. A map is drawn as
/// the version that saved it showed it.
fn parallax_sign(root: &Element) -> f64 {
    let version = root.get("tiledversion").unwrap_or_default();
    if ["1.8.", "1.9.", "1.10."].iter().any(|old| version.starts_with(old)) { -1.0 } else { 1.0 }
}

fn properties(root: &Element, diagnostics: &mut Diagnostics) -> BTreeMap<String, String> {
    let mut kept = BTreeMap::new();
    for (name, value) in root.properties() {
        if matches!(&*name, "look" | "edges") {
            kept.insert(name, super::document::key(value));
        } else if kept.len() + 2 < limits::PROPERTIES && value.len() <= limits::PROPERTY_BYTES {
            kept.insert(name, value.replace("\r\n", "\n"));
        } else {
            let name = quoted(&name);
            diagnostics.warning(format!("Map Properties: {name} is left out: keep properties few and short"));
        }
    }
    kept
}
