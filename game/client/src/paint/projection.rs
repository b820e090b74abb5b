//! Between tiles and physical pixels, for drawing and for aiming alike.

use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::sight::WINDOW_HALF_TILES;

/// What a 16:9 window shows. Other shapes show the same area, within `MAX_TILES`.
const USUAL_TILES: Vec2 = Vec2::new(320.0 / 9.0, 20.0);
/// No window shape sees farther than this.
const MAX_TILES: Vec2 = Vec2::new(2.0 * WINDOW_HALF_TILES.x, 2.0 * WINDOW_HALF_TILES.y);

/// A tile is a whole number of pixels and starts on one, so tiles meet without seams and their
/// details do not shimmer as the camera moves.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    window: Vec2,
    tile_pixels: f32,
    /// The pixel of the world's origin.
    origin: Vec2,
}

impl Projection {
    pub fn new(window: Vec2, centre: Vec2) -> Self {
        let for_area = (window.element_product() / USUAL_TILES.element_product()).sqrt().round();
        let tile_pixels = for_area.max((window / MAX_TILES).max_element().ceil()).max(1.0);
        Self { window, tile_pixels, origin: (window / 2.0 - centre * tile_pixels).round() }
    }

    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        self.origin + point * self.tile_pixels
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.tile_pixels
    }

    pub fn tile_pixels(self) -> f32 {
        self.tile_pixels
    }

    pub fn window(self) -> Vec2 {
        self.window
    }

    /// The top left and bottom right corners of what is in view.
    pub fn bounds(self) -> (Vec2, Vec2) {
        (self.to_world(Vec2::ZERO), self.to_world(self.window))
    }

    /// Whether `point` is in view, or within `margin` tiles of it.
    pub fn shows(self, point: Vec2, margin: f32) -> bool {
        let (min, max) = self.bounds();
        point.cmpge(min - margin).all() && point.cmple(max + margin).all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CENTRE: Vec2 = Vec2::new(17.31, 9.77);

    fn odd_windows() -> impl Iterator<Item = Vec2> {
        let lengths = || [1, 97, 333, 601, 719, 1023, 1367, 2561, 5119].into_iter();
        lengths().flat_map(move |width| lengths().map(move |height| Vec2::new(width as f32, height as f32)))
    }

    #[test]
    fn at_odd_window_sizes_tiles_start_on_whole_pixels_and_are_all_as_wide() {
        for window in odd_windows() {
            let projection = Projection::new(window, CENTRE);
            for tile in 0..200 {
                let [start, end] = [tile, tile + 1].map(|at| projection.to_pixels(Vec2::splat(at as f32)));
                assert_eq!(start, start.round(), "{window}");
                assert_eq!(end - start, Vec2::splat(projection.tile_pixels()), "{window}");
            }
        }
    }

    #[test]
    fn no_window_shape_sees_more_than_44_by_26_tiles() {
        for window in odd_windows() {
            let (min, max) = Projection::new(window, CENTRE).bounds();
            assert!((max - min).cmple(Vec2::new(44.001, 26.001)).all(), "{window} shows {}", max - min);
        }
    }

    #[test]
    fn at_every_display_scale_the_same_spot_of_the_window_aims_at_the_same_point() {
        for scale in [1.0, 1.5, 2.0] {
            let projection = Projection::new(Vec2::new(1280.0, 720.0) * scale, CENTRE);
            let aim = projection.to_world(Vec2::new(1000.0, 180.0) * scale);
            assert!(aim.distance(CENTRE + Vec2::new(10.0, -5.0)) < 0.02, "{aim} at scale {scale}");
        }
    }

    #[test]
    fn after_a_resize_a_cursor_on_a_target_aims_at_it() {
        let target = CENTRE + Vec2::new(0.3, -0.2);
        for window in odd_windows() {
            let projection = Projection::new(window, CENTRE);
            assert!(projection.to_world(projection.to_pixels(target)).distance(target) < 1e-3, "{window}");
        }
    }
}
