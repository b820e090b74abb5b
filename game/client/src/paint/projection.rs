//! Between tiles and physical pixels, for drawing and for aiming alike.

use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::sight::WINDOW_HALF_TILES;

pub const ART_PIXELS_PER_TILE: f32 = 16.0;
/// In tiles.
pub const ART_PIXEL: f32 = 1.0 / ART_PIXELS_PER_TILE;
/// No window shape sees farther than this.
pub(super) const MAX_TILES: Vec2 = Vec2::new(2.0 * WINDOW_HALF_TILES.x, 2.0 * WINDOW_HALF_TILES.y);

/// An art pixel is a whole number of pixels and starts on one, so tiles meet without seams and
/// their details do not shimmer as the camera moves.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    window: Vec2,
    tile_pixels: f32,
    /// The pixel of the world's origin.
    origin: Vec2,
}

impl Projection {
    /// Shows as much as is allowed.
    pub fn new(window: Vec2, centre: Vec2) -> Self {
        let scale = (window / (MAX_TILES * ART_PIXELS_PER_TILE)).max_element().ceil().max(1.0);
        let tile_pixels = scale * ART_PIXELS_PER_TILE;
        Self { window, tile_pixels, origin: (window / 2.0 - centre * tile_pixels).round() }
    }

    /// One pixel for each art pixel, from `corner` to the end of this view.
    pub(super) fn of_art(self, corner: Vec2) -> Self {
        let window = ((self.bounds().1 - corner) * ART_PIXELS_PER_TILE).ceil();
        Self { window, tile_pixels: ART_PIXELS_PER_TILE, origin: -corner * ART_PIXELS_PER_TILE }
    }

    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        self.origin + point * self.tile_pixels
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.tile_pixels
    }

    /// The nearest point that lies on a whole pixel.
    pub fn on_pixel(self, point: Vec2) -> Vec2 {
        (point * self.tile_pixels).round() / self.tile_pixels
    }

    pub fn tile_pixels(self) -> f32 {
        self.tile_pixels
    }

    /// Pixels for each art pixel.
    pub fn scale(self) -> f32 {
        self.tile_pixels * ART_PIXEL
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
    fn art_is_enlarged_by_a_whole_number_at_any_window_size() {
        assert!(odd_windows().all(|window| Projection::new(window, CENTRE).scale().fract() == 0.0));
        let scale = |width, height| Projection::new(Vec2::new(width, height), CENTRE).scale();
        assert_eq!([scale(1280.0, 720.0), scale(1920.0, 1080.0), scale(3840.0, 2160.0)], [2.0, 3.0, 6.0]);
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
            assert!(aim.distance(CENTRE + Vec2::new(11.25, -5.625)) < 0.02, "{aim} at scale {scale}");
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
