//! The scenery that drifts behind the menus.

use crate::paint::{Canvas, Pane, Projection};
use crate::scenery::Scenery;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{DEFAULT_MAP, Map};
use macroquad::prelude::get_time;

#[derive(Default)]
pub struct Showcase {
    shown: Option<(Map, Scenery)>,
}

impl Showcase {
    /// With no `map` the last one stays, or the default is shown.
    pub fn draw(&mut self, canvas: &mut Canvas, window: Vec2, map: Option<&Map>) {
        let default = self.shown.is_none().then(|| Map::built_in(DEFAULT_MAP).ok()).flatten();
        if let Some(map) = map.or(default.as_ref()) {
            let kept = self.shown.take().filter(|(shown, _)| shown == map);
            self.shown = Some((map.clone(), kept.map_or_else(|| Scenery::new(map), |(_, scenery)| scenery)));
        }
        let Some((map, scenery)) = &self.shown else { return };
        let (seconds, middle) = (get_time() as f32, scenery.size() / 2.0);
        let in_view = Projection::filling(window, middle).tiles();
        // As far as stays inside the map, and no faster on a large one.
        let reach = (middle - in_view / 2.0).clamp(Vec2::ZERO, Vec2::new(12.0, 8.0));
        let centre = middle + Vec2::new((seconds * 0.07).sin(), (seconds * 0.05).cos()) * reach;
        canvas.frame(Pane::whole(window), Projection::filling(window, centre), |canvas| {
            scenery.draw(canvas, map, seconds);
            scenery.draw_foreground(canvas, map, seconds);
        });
    }
}
