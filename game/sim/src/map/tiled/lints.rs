//! Warnings for maps that can be played, but probably hold a mistake.

use super::MapReader;
use super::diagnostics::quoted;
use super::layers::{Layer, LayerData};
use crate::{Map, Tile};
use cinderkeep_engine::glam::{DVec2, IVec2};

/// For each hidden layer. Every edge is compared on every visible layer, so comparing all could be slow.
const MOST_EDGES_COMPARED: usize = 4096;

impl MapReader<'_> {
    /// `corner` is where `map` begins in Tiled's coordinates.
    pub(super) fn lint_map(&mut self, map: &Map, corner: IVec2, layers: &[Layer]) {
        let mut lints = Vec::from_iter(self.unknown("look", &[&Map::LOOKS[..], &["own"]].concat()));
        lints.extend(self.unknown("edges", &["solid"]));
        let has_own_look = self.has_own_look(layers);
        for layer in layers {
            let unseen = || has_own_look.then(|| unseen_edge(map, corner, layer, layers))?;
            let lint = self.block_on_decoration(layer).or_else(unseen).or_else(|| classless_objects(layer));
            lints.extend(lint.map(|lint| format!("{}: {lint}", layer.place)));
        }
        lints.into_iter().for_each(|lint| self.diagnostics.warning(lint));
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

    /// A block that was painted on the wrong layer, or on one whose name is mistyped.
    fn block_on_decoration(&self, layer: &Layer) -> Option<String> {
        let LayerData::Tiles { patch, role: None } = &layer.data else { return None };
        let is_block =
            |cell| self.gids.tile(cell).is_some_and(|it| self.tilesets.all[it.tileset].is_placeholder);
        let (IVec2 { x, y }, _) = patch.painted().find(|(_, cell)| is_block(*cell))?;
        Some(format!(
            "it is decoration, so the block at tile ({x}, {y}) does nothing: \
             erase it, or name the layer solid, platforms or hazards"
        ))
    }
}

/// A hidden tile that collides, and on every visible layer looks just like the air beside it.
fn unseen_edge(map: &Map, corner: IVec2, layer: &Layer, layers: &[Layer]) -> Option<String> {
    let LayerData::Tiles { patch, role: Some(_) } = &layer.data else { return None };
    let looks_alike = |[first, second]: &[IVec2; 2]| {
        let mut fixed = layers.iter().filter(|it| it.style.shows() && it.style.parallax == DVec2::ONE);
        fixed.all(|other| {
            let (LayerData::Tiles { patch, .. }, offset) =
                (&other.data, other.style.offset.round().as_ivec2())
            else {
                return true;
            };
            patch.cell(first - offset) == patch.cell(second - offset)
        })
    };
    let is_air = |at: IVec2| map.tile(at.x - corner.x, at.y - corner.y) == Tile::Empty;
    let hidden = (!layer.style.shows()).then(|| patch.painted())?;
    let sides =
        hidden.flat_map(|(at, _)| [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].map(|way| [at, at + way]));
    let [IVec2 { x, y }, _] = sides.filter(|it| is_air(it[1])).take(MOST_EDGES_COMPARED).find(looks_alike)?;
    Some(format!(
        "it is hidden but collides, and no other tile shows its edge at tile ({x}, {y}): show it, or paint over it"
    ))
}

fn classless_objects(layer: &Layer) -> Option<String> {
    let mut idle =
        layer.objects().iter().filter(|it| it.class.is_empty() && it.tile.is_none() && !it.is_text);
    let first = idle.next()?.id.map_or("an object".to_owned(), |id| format!("object {id}"));
    let subject = match idle.count() {
        0 => format!("{first} has no Class, and is"),
        more => format!("{first} and {more} more have no Class, and are"),
    };
    Some(format!("{subject} ignored: set it to spawn, pickup, prop or goal. Only tiles collide"))
}
