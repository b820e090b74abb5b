//! Decides which layers collide, in the order of precedence that `docs/maps.md` states.

use super::regions::fills_its_cell;
use crate::map::limits::SPRITES;
use crate::map::tiled::MapReader;
use crate::map::tiled::cells::GID;
use crate::map::tiled::layers::{Layer, LayerData};
use crate::map::tiled::marks::{LayerLabel, LayerRole, Mark};
use crate::map::tiled::objects::Object;
use crate::map::tiled::tilesets::{TileDetails, TileId};
use cinderkeep_engine::glam::{DVec2, IVec2};
use std::collections::BTreeSet;

impl MapReader<'_> {
    /// How a cell of a tile layer collides.
    pub(in crate::map::tiled) fn cell_mark(&self, role: LayerRole, cell: u32) -> Option<Mark> {
        let details = self.gids.tile(cell).and_then(|it| self.tilesets.details(it));
        role.mark(details.and_then(|it| it.mark), details.is_some_and(TileDetails::has_shapes))
    }

    pub(in crate::map::tiled) fn object_mark(&self, role: LayerRole, object: &Object) -> Option<Mark> {
        let has_shapes =
            object.tile.and_then(|it| self.tilesets.details(it.0)).is_some_and(TileDetails::has_shapes);
        let can_collide = !object.is_gameplay() && (object.tile.is_some() || object.outline.has_extent());
        // An enemy that does damage is no lava, and a path beside the platforms is no platform.
        let is_other_thing =
            !object.class.is_empty() && Mark::named(&object.class).is_none() && object.tile.is_none();
        let is_on_solid_layer = matches!(role, LayerRole::Whole(mark) if mark.is_solid());
        role.mark(object.mark, has_shapes).filter(|_| can_collide && (is_on_solid_layer || !is_other_thing))
    }

    pub(in crate::map::tiled) fn assign_roles(&mut self, layers: &mut [Layer]) {
        let used: Vec<_> = layers.iter().map(Layer::distinct_cells).collect();
        let solid_layers = || layers.iter().filter(|it| it.is_labelled_solid());
        // Objects often only add to the shapes of tiles, whereas a solid tile layer is complete.
        let by_shapes = !solid_layers().any(|it| it.patch().is_some());
        let mut has_solid = !by_shapes || solid_layers().any(|it| !it.objects().is_empty());
        for (layer, used) in layers.iter_mut().zip(&used) {
            layer.role = match layer.label {
                LayerLabel::Collision(mark) => LayerRole::Whole(mark),
                LayerLabel::Passable => LayerRole::Decoration,
                _ if has_solid && !layer.is_scenery() => {
                    self.role_if_used(LayerRole::Marked { by_shapes }, layer, used)
                }
                _ => LayerRole::Decoration,
            };
        }
        let is_platforms = |it: &Layer| it.label == LayerLabel::Collision(Mark::OneWay);
        let is_usual =
            |it: &Layer| matches!(it.label, LayerLabel::Ground | LayerLabel::Other) && !it.is_scenery();
        let is_fixed_scenery = |it: &Layer| it.is_scenery() && it.style.parallax == DVec2::ONE;
        // With no solid layer, each of these groups is tried until one has something solid.
        for is_tried in [is_usual as fn(&Layer) -> bool, is_platforms, is_fixed_scenery] {
            if has_solid {
                break;
            }
            for (layer, used) in layers.iter_mut().zip(&used).filter(|(it, _)| is_tried(it)) {
                let is_ground = layer.label == LayerLabel::Ground || is_platforms(layer);
                let is_whole = is_ground
                    && !used.iter().filter_map(|it| self.gids.tile(*it)).any(|it| self.is_marked_block(it));
                let role = if is_whole {
                    LayerRole::Whole(Mark::Solid)
                } else {
                    LayerRole::Marked { by_shapes: true }
                };
                layer.role = self.role_if_used(role, layer, used);
                has_solid |= self.marks(layer.role, layer, used).any(Mark::is_solid);
            }
        }
        layers.iter_mut().filter(|it| it.role != LayerRole::Decoration).for_each(|it| self.snap_to_grid(it));
    }

    /// A designer who marks plain blocks means the unmarked tiles to be decoration.
    fn is_marked_block(&self, tile: TileId) -> bool {
        let is_block =
            |it: &TileDetails| it.mark == Some(Mark::Solid) || fills_its_cell(&self.tilesets, tile);
        self.tilesets.details(tile).is_some_and(is_block)
    }

    fn marks(&self, role: LayerRole, layer: &Layer, used: &BTreeSet<u32>) -> impl Iterator<Item = Mark> {
        let of_objects = layer.objects().iter().filter_map(move |it| self.object_mark(role, it));
        used.iter().filter_map(move |it| self.cell_mark(role, *it)).chain(of_objects)
    }

    /// `role`, unless nothing on the layer would collide in it.
    fn role_if_used(&self, role: LayerRole, layer: &Layer, used: &BTreeSet<u32>) -> LayerRole {
        if self.marks(role, layer, used).next().is_some() { role } else { LayerRole::Decoration }
    }

    /// Tiles that collide are drawn where they collide.
    fn snap_to_grid(&mut self, Layer { place, style, data, .. }: &mut Layer) {
        let LayerData::Tiles(patch) = data else { return };
        let whole = (style.offset + 0.5).floor();
        if !whole.abs_diff_eq(style.offset, 1e-6) && !patch.cells.is_empty() {
            let IVec2 { x, y } = whole.as_ivec2();
            self.diagnostics
                .warning(format!("{place}: its offset is rounded to ({x}, {y}) tiles: make it whole tiles"));
        }
        patch.bounds = patch.bounds.moved(whole.as_ivec2());
        (style.offset, style.parallax) = (DVec2::ZERO, DVec2::ONE);
    }
}

impl Layer {
    /// Whether its marks are most likely those of tiles that are reused as decoration.
    fn is_scenery(&self) -> bool {
        match self.label {
            LayerLabel::Scenery => true,
            LayerLabel::Ground | LayerLabel::Other => self.style.parallax != DVec2::ONE,
            LayerLabel::Collision(_) | LayerLabel::Passable => false,
        }
    }

    /// It stops at as many as a map may draw.
    fn distinct_cells(&self) -> BTreeSet<u32> {
        let mut cells = BTreeSet::new();
        let runs = self.patch().into_iter().flat_map(|patch| patch.cells.chunk_by(PartialEq::eq));
        for cell in runs.map(|run| run[0] & GID).filter(|it| *it != 0) {
            if cells.insert(cell) && cells.len() == SPRITES {
                break;
            }
        }
        cells
    }
}
