//! Builds a map's grid from the layers that collide.

use super::MapReader;
use super::cells::{Bounds, FARTHEST};
use super::collision::Collision;
use super::layers::{Layer, LayerData};
use super::marks::LayerLabel;
use crate::map::tile_of;
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::glam::{DVec2, IVec2};
use std::cmp::Reverse;

/// How many layers the message about a missing solid layer names.
const MAX_NAMED_LAYERS: usize = 5;

impl MapReader<'_> {
    /// The part of Tiled's plane that becomes the map.
    pub(super) fn bounds(&self, layers: &[Layer], collision: &Collision) -> Bounds {
        let painted = layers.iter().filter_map(|layer| {
            let patch = if self.header.is_infinite { layer.patch() } else { layer.colliding_patch() }?;
            (!patch.cells.is_empty()).then(|| patch.bounds.moved(layer.style.offset.round().as_ivec2()))
        });
        if self.header.is_infinite {
            // Leave room for the objects that stand on the topmost tiles.
            let tops = layers.iter().flat_map(Layer::objects).filter(|it| it.is_gameplay()).map(|it| {
                let top =
                    it.feet().y - (2.0 * it.half_extent.y).max(2.0 * f64::from(PlayerCharacter::HALF_SIZE.y));
                top.floor().max(-FARTHEST as f64) as i32
            });
            let all = painted.chain(collision.tile_bounds(layers)).chain(collision.object_bounds());
            let Some(Bounds { min, max }) = all.reduce(Bounds::union) else { return Bounds::default() };
            return Bounds { min: min.with_y(tops.fold(min.y, i32::min)), max };
        }
        // An offset may have moved tiles over the edge. The map follows them, and grows only if it must.
        let stated = Bounds { min: IVec2::ZERO, max: self.header.size.as_ivec2() };
        let follow = |it: Bounds| stated.moved((it.max - stated.max).max(IVec2::ZERO).min(it.min)).union(it);
        let own = painted.reduce(Bounds::union).map_or(stated, follow);
        // Walls and floors are often drawn just outside the edge.
        let outside = collision.object_bounds().filter(|it| it.intersection(own).is_none());
        outside.filter_map(|it| it.intersection(own.grown(1))).fold(own, Bounds::union)
    }

    /// `codes` are those of the tiles within `bounds`.
    pub(super) fn terrain(&mut self, name: &str, layers: &[Layer], bounds: Bounds, codes: Vec<u8>) -> Map {
        let IVec2 { x: width, y: height } = bounds.size();
        let is_solid = |x, y| codes.get((y * width + x) as usize).is_some_and(|it| tile_of(*it).blocks());
        let has_border = (0..width).all(|x| is_solid(x, 0) && is_solid(x, height - 1))
            && (0..height).all(|y| is_solid(0, y) && is_solid(width - 1, y));
        let has_edges = self.header.has_property("edges", "solid");
        let has_floor = codes.iter().any(|it| matches!(tile_of(*it).whole(), Tile::Solid | Tile::Platform));
        match layers.iter().find(|it| it.is_labelled_solid()) {
            _ if has_floor || !self.is_grid_known => {}
            Some(_) if has_edges => {}
            Some(Layer { place, .. }) => {
                self.diagnostics.problem(format!("{place}: it is empty: paint the floors and walls on it"));
            }
            None => {
                let has_passable = layers.iter().any(|it| it.label == LayerLabel::Passable);
                let also = if has_passable {
                    ", and remove any custom property that turns its collision off"
                } else {
                    ""
                };
                self.diagnostics.problem(format!(
                    "it has no solid layer (it has {}): name the layer of floors and walls \"solid\"{also}",
                    likely_layers(layers)
                ));
            }
        }
        Map::from_grid(name, width, height, codes, !has_border && !has_edges)
    }
}

/// The layers that are most likely to hold the floors and walls, and a count of the rest.
fn likely_layers(layers: &[Layer]) -> String {
    let likelihood = |layer: &Layer| {
        let count = match &layer.data {
            LayerData::Tiles(patch) => patch.painted().count(),
            LayerData::Objects(objects) => {
                Some(objects.iter().filter(|it| it.outline.has_extent() && !it.is_gameplay()).count())
                    .filter(|it| *it > 0)?
            }
            LayerData::Image { .. } => return None,
        };
        let name = layer.place.to_lowercase();
        let is_plain = !matches!(layer.label, LayerLabel::Scenery | LayerLabel::Passable)
            && layer.style.parallax == DVec2::ONE;
        let stems = ["sol", "col", "wall", "ground", "floor", "terr", "block", "phys", "main", "meta"];
        Some((count > 0, is_plain, stems.iter().any(|it| name.contains(it)), !layer.style.shows(), count))
    };
    let mut ranked: Vec<_> = layers.iter().filter_map(|it| Some((likelihood(it)?, &*it.place))).collect();
    ranked.sort_by_key(|(likelihood, _)| Reverse(*likelihood));
    let named = Vec::from_iter(ranked.iter().take(MAX_NAMED_LAYERS).map(|it| it.1)).join(", ");
    match ranked.len() {
        0 => "no tile layer".to_owned(),
        count if count > MAX_NAMED_LAYERS => format!("{named} and {} more", count - MAX_NAMED_LAYERS),
        _ => named,
    }
}
