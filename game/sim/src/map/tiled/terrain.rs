//! Builds the collision grid from the layers that have a role.

use super::MapReader;
use super::cells::{Bounds, FARTHEST};
use super::layers::{Layer, LayerData, LayerRole};
use crate::{Map, PlayerCharacter, Tile};
use cinderkeep_engine::glam::IVec2;

impl MapReader<'_> {
    /// The part of Tiled's plane that becomes the map.
    pub(super) fn bounds(&self, layers: &[Layer]) -> Bounds {
        let painted = layers.iter().filter_map(|layer| match &layer.data {
            LayerData::Tiles { patch, role }
                if !patch.cells.is_empty() && (role.is_some() || self.header.is_infinite) =>
            {
                Some(patch.bounds.moved(layer.style.offset.round().as_ivec2()))
            }
            _ => None,
        });
        let painted = painted.reduce(Bounds::union);
        if self.header.is_infinite {
            // Leave room for the objects that stand on the topmost tiles.
            let tops = layers.iter().flat_map(Layer::objects).filter(|it| it.is_gameplay()).map(|it| {
                let top =
                    it.feet().y - (2.0 * it.half_extent.y).max(2.0 * f64::from(PlayerCharacter::HALF_SIZE.y));
                top.floor().max(-FARTHEST as f64) as i32
            });
            let Some(Bounds { min, max }) = painted else { return Bounds::default() };
            return Bounds { min: min.with_y(tops.fold(min.y, i32::min)), max };
        }
        // An offset may have moved tiles over the edge. The map follows them, and grows only if it must.
        let stated = Bounds { min: IVec2::ZERO, max: self.header.size.as_ivec2() };
        painted
            .map_or(stated, |it| stated.moved((it.max - stated.max).max(IVec2::ZERO).min(it.min)).union(it))
    }

    pub(super) fn tile_for(&self, role: LayerRole, cell: u32) -> Tile {
        let class = || self.tilesets.details(self.gids.tile(cell)?)?.class.as_deref();
        match role {
            LayerRole::Solid => Tile::Solid,
            LayerRole::Platforms => Tile::Platform,
            LayerRole::Spikes => Tile::Spikes,
            LayerRole::Hazards if matches!(class(), Some("spikes" | "spike")) => Tile::Spikes,
            LayerRole::Hazards | LayerRole::Lava => Tile::Lava,
        }
    }

    /// Where layers overlap solid wins, and else the upper one.
    pub(super) fn terrain(&mut self, name: &str, layers: &[Layer], bounds: Bounds) -> Option<Map> {
        let mut tiles = vec![Tile::Empty; self.diagnostics.at("the map", bounds.area())?];
        for layer in layers {
            let LayerData::Tiles { patch, role: Some(role) } = &layer.data else { continue };
            for (at, cell) in patch.painted() {
                let tile = &mut tiles[bounds.index(at)];
                if *tile != Tile::Solid {
                    *tile = self.tile_for(*role, cell);
                }
            }
        }
        let IVec2 { x: width, y: height } = bounds.size();
        let is_solid = |x, y| tiles.get((y * width + x) as usize) == Some(&Tile::Solid);
        let has_border = (0..width).all(|x| is_solid(x, 0) && is_solid(x, height - 1))
            && (0..height).all(|y| is_solid(0, y) && is_solid(width - 1, y));
        let has_edges = self.header.has_property("edges", "solid");
        let has_floor = has_edges || tiles.iter().any(|it| matches!(it, Tile::Solid | Tile::Platform));
        self.check_solid_layer(layers, has_floor);
        Some(Map::bare(name, width, height, tiles, !has_border && !has_edges))
    }

    fn check_solid_layer(&mut self, layers: &[Layer], has_floor: bool) {
        let tile_layers = || layers.iter().filter(|it| matches!(it.data, LayerData::Tiles { .. }));
        match tile_layers()
            .find(|it| matches!(it.data, LayerData::Tiles { role: Some(LayerRole::Solid), .. }))
        {
            Some(Layer { place, .. }) if !has_floor && self.is_grid_known => {
                self.diagnostics.problem(format!("{place}: it is empty: paint the floors and walls on it"));
            }
            Some(_) => {}
            None => {
                let found: Vec<_> = tile_layers().take(8).map(|it| &*it.place).collect();
                let found = if found.is_empty() { "no tile layer".to_owned() } else { found.join(", ") };
                self.diagnostics.problem(format!(
"it has no solid layer (it has {found}): name the tile layer of floors and walls \"solid\""
));
            }
        }
    }
}
