//! Warnings for maps that can be played, but probably hold a mistake.

use super::MapReader;
use super::cells::Bounds;
use super::diagnostics::quoted;
use super::hidden_walls::HiddenWalls;
use super::layers::Layer;
use super::marks::{LayerLabel, LayerRole};
use super::objects::{CLASSES, Object};
use super::outline::ObjectShape;
use crate::{Map, Tile};
use cinderkeep_engine::glam::{DVec2, IVec2};

impl MapReader<'_> {
    /// `bounds` is where `map` lies in Tiled's coordinates.
    pub(super) fn lint_map(&mut self, map: &Map, bounds: Bounds, layers: &[Layer]) {
        let mut lints = Vec::from_iter(self.unknown("look", &[&Map::LOOKS[..], &["own"]].concat()));
        lints.extend(self.unknown("edges", &["solid"]));
        let hidden_walls = HiddenWalls::new(self, map, bounds, layers);
        for layer in layers {
            let unseen = || hidden_walls.as_ref()?.unseen_edge(layer);
            let lint =
                self.block_on_decoration(layer).or_else(unseen).or_else(|| self.classless_objects(layer));
            let lint = lint.or_else(|| self.mark_on_scenery(map, bounds, layer));
            lints.extend(lint.map(|lint| format!("{}: {lint}", layer.place)));
        }
        lints.into_iter().for_each(|lint| self.diagnostics.warning(lint));
        for layer in layers {
            for object in self.idle_objects(layer).filter(|it| !it.class.is_empty()).collect::<Vec<_>>() {
                let advice = match &*object.class {
                    "flag" => "name it after a side, such as red".to_owned(),
                    _ => format!("the classes are {}", CLASSES.join(", ")),
                };
                let line = || format!("{} is ignored: {advice}", object.place(layer));
                self.diagnostics.warning_at((&object.class, "is ignored"), object.cell(), line);
            }
        }
    }

    /// The objects that are neither played nor drawn.
    fn idle_objects<'a>(&self, layer: &'a Layer) -> impl Iterator<Item = &'a Object> {
        let is_idle = |it: &&Object| {
            !it.is_gameplay() && it.tile.is_none() && self.object_mark(layer.role, it).is_none()
        };
        layer.objects().iter().filter(is_idle)
    }

    fn classless_objects(&self, layer: &Layer) -> Option<String> {
        let mut idle = self
            .idle_objects(layer)
            .filter(|it| it.class.is_empty() && !matches!(it.outline.shape, ObjectShape::Text));
        let first = idle.next()?.id.map_or("an object".to_owned(), |id| format!("object {id}"));
        let subject = match idle.count() {
            0 => format!("{first} has no Class, and is"),
            more => format!("{first} and {more} more have no Class, and are"),
        };
        Some(format!("{subject} ignored: set it to one of {}, or to solid", CLASSES.join(", ")))
    }

    fn unknown(&self, property: &str, known: &[&str]) -> Option<String> {
        let value =
            self.header.properties.get(property).filter(|it| !it.is_empty() && !known.contains(&&***it))?;
        Some(format!(
            "Map Properties: {property} is {}, which is ignored: remove it, or write one of: {}",
            quoted(value),
            known.join(", ")
        ))
    }

    fn mark_on_scenery(&self, map: &Map, bounds: Bounds, layer: &Layer) -> Option<String> {
        let is_fixed_scenery = layer.label == LayerLabel::Scenery && layer.style.parallax == DVec2::ONE;
        let patch = layer.patch().filter(|_| is_fixed_scenery && layer.role == LayerRole::Decoration)?;
        let is_lost = |(at, cell): &(IVec2, u32)| {
            self.cell_mark(LayerRole::Marked { by_shapes: false }, *cell).is_some()
                && map.tile(at.x - bounds.min.x, at.y - bounds.min.y) == Tile::Empty
        };
        let (IVec2 { x, y }, _) = patch.painted().find(is_lost)?;
        Some(format!(
            "it is scenery by its name, so the marked tile at ({x}, {y}) does not collide: \
             rename the layer, or give it the property collides set to false"
        ))
    }

    /// A block that was painted on the wrong layer, or on one whose name is mistyped.
    fn block_on_decoration(&self, layer: &Layer) -> Option<String> {
        let is_placeholder =
            |cell| self.gids.tile(cell).is_some_and(|it| self.tilesets.all[it.tileset].is_placeholder);
        let is_block = |cell| is_placeholder(cell) && self.cell_mark(layer.role, cell).is_none();
        let (IVec2 { x, y }, _) = layer.patch()?.painted().find(|(_, cell)| is_block(*cell))?;
        Some(format!(
            "it is decoration, so the block at tile ({x}, {y}) does nothing: \
             erase it, or name the layer solid, platforms or hazards"
        ))
    }
}
