use crate::world::render::{Canvas, Projection, Viewport};
use crate::world::scenery::Scenery;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{DEFAULT_MAP, Map};
use macroquad::prelude::get_time;

#[derive(Default)]
pub struct MenuBackground {
    shown: Option<(Map, Scenery)>,
}

impl MenuBackground {
    /// If `map` is `None`, keeps the last map or shows the default one.
    pub fn draw(&mut self, canvas: &mut Canvas, window: Vec2, map: Option<&Map>) {
        let default = self.shown.is_none().then(|| Map::built_in(DEFAULT_MAP).ok()).flatten();
        if let Some(map) = map.or(default.as_ref()) {
            let kept = self.shown.take().filter(|(shown, _)| shown == map);
            self.shown = Some((map.clone(), kept.map_or_else(|| Scenery::new(map), |(_, scenery)| scenery)));
        }
        let Some((map, scenery)) = &self.shown else { return };
        let (seconds, middle) = (get_time() as f32, scenery.size / 2.0);
        let in_view = Projection::filling(window, middle).tiles();
        // Drift only within the map, and cap the range so that it is no faster on a large one.
        let reach = (middle - in_view / 2.0).clamp(Vec2::ZERO, Vec2::new(12.0, 8.0));
        let centre = middle + Vec2::new((seconds * 0.07).sin(), (seconds * 0.05).cos()) * reach;
        canvas.frame(Viewport::whole(window), Projection::filling(window, centre), |canvas| {
            scenery.draw(canvas, map, seconds);
            scenery.draw_foreground(canvas, map, seconds);
        });
    }
}
