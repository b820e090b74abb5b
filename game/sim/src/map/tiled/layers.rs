//! The tree of layers as a list, each with what it inherits from its groups.

use super::MapReader;
use super::cells::{CellReader, FARTHEST, Patch};
use super::diagnostics::quoted;
use super::document::{Element, is_true, key};
use super::images::ImageSource;
use super::objects::{Object, ObjectReader};
use crate::map::limits;
use cinderkeep_engine::glam::{BVec2, DVec2, DVec4, IVec2};

/// What a tile layer does in play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerRole {
    Solid,
    Platforms,
    /// Spikes or lava, by each tile's class.
    Hazards,
    Spikes,
    Lava,
}

impl LayerRole {
    /// A number may follow, as in "Solid 2".
    fn named(name: &str) -> Option<Self> {
        match key(name).trim_end_matches(|it: char| it.is_ascii_digit() || " _-".contains(it)) {
            "solid" | "solids" => Some(Self::Solid),
            "platform" | "platforms" => Some(Self::Platforms),
            "hazard" | "hazards" => Some(Self::Hazards),
            "spikes" => Some(Self::Spikes),
            "lava" => Some(Self::Lava),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// In tiles.
    pub offset: DVec2,
    pub parallax: DVec2,
    /// RGBA from 0 to 1.
    pub tint: DVec4,
    is_visible: bool,
    pub is_in_front: bool,
}

impl Style {
    const PLAIN: Self = Self {
        offset: DVec2::ZERO,
        parallax: DVec2::ONE,
        tint: DVec4::ONE,
        is_visible: true,
        is_in_front: false,
    };

    pub fn shows(&self) -> bool {
        self.is_visible && self.tint.w > 0.0
    }

    fn within(self, layer: &Element, tile_pixels: DVec2) -> Result<Self, String> {
        let offset = self.offset + layer.pair("offsetx", "offsety", 0.0)? / tile_pixels;
        if offset.abs().max_element() > FARTHEST as f64 {
            return Err("its offset is far too large: set it to 0".to_owned());
        }
        let tint = DVec4::from(layer.colour("tintcolor")?.unwrap_or([u8::MAX; 4]).map(f64::from)) / 255.0;
        let opacity = layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        let says_front = |name| layer.get(name).is_some_and(|it| key(it).starts_with("foreground"));
        let is_in_front = self.is_in_front || says_front("name") || says_front("class");
        Ok(Self {
            offset,
            parallax: self.parallax * layer.pair("parallaxx", "parallaxy", 1.0)?,
            tint: self.tint * tint * DVec4::ONE.with_w(opacity),
            is_visible: self.is_visible && layer.flag("visible").unwrap_or(true),
            is_in_front: layer.property("foreground").map_or(is_in_front, is_true),
        })
    }
}

pub(super) struct Layer {
    /// For messages.
    pub place: String,
    pub style: Style,
    pub data: LayerData,
}

pub(super) enum LayerData {
    /// With a role, the layer's offset is in the patch's bounds.
    Tiles {
        patch: Patch,
        role: Option<LayerRole>,
    },
    Objects(Vec<Object>),
    Image {
        source: ImageSource,
        repeat: BVec2,
    },
}

#[derive(Default)]
struct LayerWalk {
    cells: CellReader,
    objects: ObjectReader,
    seen: usize,
    layers: Vec<Layer>,
}

impl MapReader<'_> {
    /// From the bottom up.
    pub(super) fn layers(&mut self, root: &Element) -> Vec<Layer> {
        let mut walk = LayerWalk::default();
        self.walk(root, Style::PLAIN, &mut walk);
        if walk.seen > limits::LAYERS {
            self.diagnostics.problem(format!("it has more than {} layers: merge some", limits::LAYERS));
        }
        walk.layers
    }

    fn walk(&mut self, group: &Element, inherited: Style, walk: &mut LayerWalk) {
        let is_layer = |it: &&Element| matches!(&*it.tag, "layer" | "objectgroup" | "imagelayer" | "group");
        for element in group.children.iter().filter(is_layer) {
            walk.seen += 1;
            if walk.seen > limits::LAYERS {
                return;
            }
            let place = match element.get("name") {
                Some(name) => format!("layer {}", quoted(name)),
                None => format!("the unnamed layer number {}", walk.seen),
            };
            let style = inherited.within(element, self.header.tile_pixels);
            let mut style = self.diagnostics.at(&place, style).unwrap_or(inherited);
            let data = match &*element.tag {
                "layer" => Some(self.tiles(element, &place, &mut style, &mut walk.cells)),
                "objectgroup" => {
                    Some(LayerData::Objects(walk.objects.read(element, &place, style.offset, self)))
                }
                "imagelayer" => {
                    let [x, y] = ["repeatx", "repeaty"].map(|it| element.flag(it).unwrap_or(false));
                    let source = self.diagnostics.at(&place, ImageSource::of(element, self.folder)).flatten();
                    source.map(|source| LayerData::Image { source, repeat: BVec2::new(x, y) })
                }
                _ => {
                    self.walk(element, style, walk);
                    None
                }
            };
            walk.layers.extend(data.map(|data| Layer { place, style, data }));
        }
    }

    fn tiles(
        &mut self,
        element: &Element,
        place: &str,
        style: &mut Style,
        cells: &mut CellReader,
    ) -> LayerData {
        let patch = self.diagnostics.at(place, cells.read(element, self.header.is_infinite));
        let role = ["class", "name"].into_iter().find_map(|it| LayerRole::named(element.get(it)?));
        self.is_grid_known &= patch.is_some() || role.is_none();
        let mut patch = patch.unwrap_or_default();
        if role.is_some() {
            // A colliding layer is snapped to the grid, and is drawn where it collides.
            let whole = (style.offset + 0.5).floor();
            if !whole.abs_diff_eq(style.offset, 1e-6) && !patch.cells.is_empty() {
                let IVec2 { x, y } = whole.as_ivec2();
                let advice = "make it whole tiles";
                self.diagnostics
                    .warning(format!("{place}: its offset is rounded to ({x}, {y}) tiles: {advice}"));
            }
            patch.bounds = patch.bounds.moved(whole.as_ivec2());
            (style.offset, style.parallax) = (DVec2::ZERO, DVec2::ONE);
        }
        LayerData::Tiles { patch, role }
    }
}
