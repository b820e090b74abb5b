//! The tree of layers as a list, each with what it inherits from its groups.

use super::MapReader;
use super::cells::{CellReader, FARTHEST, Patch};
use super::diagnostics::quoted;
use super::document::{Element, is_true, key};
use super::images::ImageSource;
use super::marks::{LayerLabel, LayerRole, Mark};
use super::objects::{Object, ObjectReader};
use crate::map::limits;
use cinderkeep_engine::glam::{BVec2, DVec2, DVec4};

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

    fn combined_with(self, layer: &Element, tile_pixels: DVec2) -> Result<Self, String> {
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
    pub label: LayerLabel,
    pub role: LayerRole,
    pub data: LayerData,
}

pub(super) enum LayerData {
    /// If the layer collides, its offset is in the patch's bounds.
    Tiles(Patch),
    Objects(Vec<Object>),
    Image {
        source: ImageSource,
        repeat: BVec2,
    },
}

impl Layer {
    pub fn patch(&self) -> Option<&Patch> {
        if let LayerData::Tiles(patch) = &self.data { Some(patch) } else { None }
    }

    pub fn objects(&self) -> &[Object] {
        if let LayerData::Objects(objects) = &self.data { objects } else { &[] }
    }

    pub fn is_labelled_solid(&self) -> bool {
        self.label == LayerLabel::Collision(Mark::Solid) && !matches!(self.data, LayerData::Image { .. })
    }

    pub fn colliding_patch(&self) -> Option<&Patch> {
        self.patch().filter(|_| self.role != LayerRole::Decoration)
    }
}

pub(super) fn of_class<'a>(
    layers: &'a [Layer],
    class: &'a str,
) -> impl Iterator<Item = (&'a Layer, &'a Object)> {
    let all = layers.iter().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
    all.filter(move |(_, object)| object.class == class && object.is_gameplay())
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
        self.walk(root, Style::PLAIN, false, &mut walk);
        if walk.seen > limits::LAYERS {
            self.diagnostics.problem(format!("it has more than {} layers: merge some", limits::LAYERS));
        }
        walk.layers
    }

    fn walk(&mut self, group: &Element, inherited: Style, is_in_scenery: bool, walk: &mut LayerWalk) {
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
            let style = inherited.combined_with(element, self.header.tile_pixels);
            let style = self.diagnostics.at(&place, style).unwrap_or(inherited);
            let label = match LayerLabel::of(element) {
                LayerLabel::Ground | LayerLabel::Other if is_in_scenery => LayerLabel::Scenery,
                own => own,
            };
            let data = match &*element.tag {
                "layer" => {
                    let patch =
                        self.diagnostics.at(&place, walk.cells.read(element, self.header.is_infinite));
                    self.is_grid_known &= patch.is_some();
                    Some(LayerData::Tiles(patch.unwrap_or_default()))
                }
                "objectgroup" => {
                    Some(LayerData::Objects(walk.objects.read(element, &place, style.offset, self)))
                }
                "imagelayer" => {
                    let [x, y] = ["repeatx", "repeaty"].map(|it| element.flag(it).unwrap_or(false));
                    let source = self.diagnostics.at(&place, ImageSource::of(element, self.folder)).flatten();
                    source.map(|source| LayerData::Image { source, repeat: BVec2::new(x, y) })
                }
                _ => {
                    let is_scenery = matches!(label, LayerLabel::Scenery | LayerLabel::Passable);
                    self.walk(element, style, is_scenery, walk);
                    None
                }
            };
            if let Some(data) = data {
                walk.layers.push(Layer { place, style, label, role: LayerRole::Decoration, data });
            }
        }
    }
}
