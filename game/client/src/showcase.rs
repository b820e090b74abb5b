//! The scenery that drifts behind the menus.

use crate::paint::{Canvas, Pane, Projection};
use crate::scenery::Scenery;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::Map;
use macroquad::prelude::get_time;

#[derive(Default)]
pub struct Showcase {
    shown: Option<(Map, Scenery)>,
}

impl Showcase {
    pub fn draw(&mut self, canvas: &mut Canvas, window: Vec2, map_name: &str) {
        if self.shown.as_ref().is_none_or(|(map, _)| map.name() != map_name) {
            self.shown = Map::built_in(map_name).ok().map(|map| {
                let scenery = Scenery::new(&map);
                (map, scenery)
            });
        }
        let Some((map, scenery)) = &self.shown else { return };
        let (seconds, middle) = (get_time() as f32, scenery.size() / 2.0);
        let in_view = window / Projection::new(window, middle).tile_pixels();
        // As far as stays inside the map, and no faster on a large one.
        let reach = (middle - in_view / 2.0).clamp(Vec2::ZERO, Vec2::new(12.0, 8.0));
        let centre = middle + Vec2::new((seconds * 0.07).sin(), (seconds * 0.05).cos()) * reach;
        canvas.frame(Pane::whole(window), Projection::new(window, centre), |canvas| {
            scenery.draw(canvas, map, seconds)
        });
    }
}
