//! Finds walls on a hidden layer that nothing on the visible layers shows.

use super::MapReader;
use super::cells::{Bounds, Patch};
use super::layers::{Layer, LayerData};
use super::marks::LayerRole;
use crate::{Map, Tile};
use cinderkeep_engine::glam::{DVec2, IVec2};

/// For each hidden layer. Every edge is compared on every visible layer, so comparing all could be slow.
const MOST_EDGES_COMPARED: usize = 4096;

pub(super) struct HiddenWalls<'a> {
    map: &'a Map,
    bounds: Bounds,
    /// The visible layers that move with the map.
    shown: Vec<&'a Layer>,
    /// For each cell, how many pictures that are not tied to one cell lie over it.
    pictures: Vec<i32>,
}

impl<'a> HiddenWalls<'a> {
    /// `None` if no wall can be unseen, or if an image layer may show any.
    pub fn new(reader: &MapReader<'_>, map: &'a Map, bounds: Bounds, layers: &'a [Layer]) -> Option<Self> {
        let shown: Vec<_> =
            layers.iter().filter(|it| it.style.shows() && it.style.parallax == DVec2::ONE).collect();
        let has_image =
            shown.iter().any(|it| matches!(it.data, LayerData::Image { repeat, .. } if !repeat.any()));
        (layers.iter().any(is_hidden_collision) && reader.has_own_look(layers) && !has_image).then(|| {
            let pictures = count_overlaps(bounds, shown.iter().flat_map(|layer| pictures(reader, layer)));
            Self { map, bounds, shown, pictures }
        })
    }

    /// A warning about a tile of `layer` that collides, and looks just like the air beside it.
    pub fn unseen_edge(&self, layer: &Layer) -> Option<String> {
        let patch = layer.patch().filter(|_| is_hidden_collision(layer))?;
        let tile = |at: IVec2| self.map.tile(at.x - self.bounds.min.x, at.y - self.bounds.min.y);
        let is_bare = |at: &IVec2| self.bounds.contains(*at) && self.pictures[self.bounds.index(*at)] == 0;
        let walls = patch.painted().map(|(at, _)| at).filter(|at| tile(*at) != Tile::Empty).filter(is_bare);
        let sides =
            walls.flat_map(|at| [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].map(|way| [at, at + way]));
        let mut edges = sides.filter(|it| tile(it[1]) == Tile::Empty).take(MOST_EDGES_COMPARED);
        let [IVec2 { x, y }, _] = edges.find(|cells| self.look_alike(*cells))?;
        Some(format!(
            "it is hidden but collides, and no other tile shows its edge at tile ({x}, {y}): show it, or paint over it"
        ))
    }

    fn look_alike(&self, [first, second]: [IVec2; 2]) -> bool {
        self.shown.iter().all(|layer| {
            let offset = layer.style.offset.round().as_ivec2();
            layer.patch().is_none_or(|patch| patch.cell(first - offset) == patch.cell(second - offset))
        })
    }
}

fn is_hidden_collision(layer: &Layer) -> bool {
    layer.role != LayerRole::Decoration && !layer.style.shows()
}

/// The cells under each tile object of `layer`, and under each of its tiles that is larger than the grid.
fn pictures(reader: &MapReader<'_>, layer: &Layer) -> impl Iterator<Item = Bounds> {
    let stamps = layer.objects().iter().filter(|it| it.is_decoration());
    let stamps = stamps.map(|it| [it.centre - it.half_extent, it.centre + it.half_extent]);
    let large_tiles = layer.patch().into_iter().flat_map(Patch::painted).filter_map(|(at, cell)| {
        let tile = reader.gids.tile(cell)?;
        let natural = reader.tilesets.stated_size(tile)?;
        let (size, offset) = reader.tilesets.all[tile.tileset].placement(natural, reader.header.tile_pixels);
        let foot = at.as_dvec2() + DVec2::Y + offset + layer.style.offset;
        (size.max_element() > 1.0).then(|| [foot - DVec2::Y * size, foot + DVec2::X * size])
    });
    stamps
        .chain(large_tiles)
        .map(|[min, max]| Bounds { min: min.floor().as_ivec2(), max: max.ceil().as_ivec2() })
}

/// For each cell of `bounds`, how many of `areas` it is in. A summed-area table makes each area cost the same.
fn count_overlaps(bounds: Bounds, areas: impl Iterator<Item = Bounds>) -> Vec<i32> {
    let mut counts = vec![0; bounds.size().element_product() as usize];
    for Bounds { min, max } in areas.filter_map(|it| it.intersection(bounds)) {
        let corners = [(min, 1), (min.with_x(max.x), -1), (min.with_y(max.y), -1), (max, 1)];
        corners
            .into_iter()
            .filter(|it| bounds.contains(it.0))
            .for_each(|(at, sign)| counts[bounds.index(at)] += sign);
    }
    for back in [IVec2::NEG_X, IVec2::NEG_Y] {
        for at in bounds.cells().filter(|it| bounds.contains(it + back)) {
            counts[bounds.index(at)] += counts[bounds.index(at + back)];
        }
    }
    counts
}
