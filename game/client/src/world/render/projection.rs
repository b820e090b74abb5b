//! Converts between tiles and physical pixels, for both drawing and aiming.

use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::view::{MIN_WINDOW_HALF_TILES, WINDOW_HALF_TILES};

pub const ART_PIXELS_PER_TILE: f32 = 16.0;
/// In tiles.
pub const ART_PIXEL: f32 = 1.0 / ART_PIXELS_PER_TILE;

/// The world is rendered at a whole scale, so that tiles meet without seams and their details do not shimmer
/// as the camera moves. Where the window needs a scale in between, the finished picture is resampled.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// In rendered pixels, as the next two are.
    size: Vec2,
    tile_pixels: f32,
    /// The pixel of the world's origin.
    origin: Vec2,
    /// Window pixels per rendered pixel.
    pub(super) zoom: f32,
    /// Where the picture starts in the window, past any bars.
    pub(super) corner: Vec2,
}

impl Projection {
    /// Every window shows the same height of the world, and a wider one more of its width. One that is
    /// narrower or wider than the rules allow for gets bars.
    pub fn new(window: Vec2, centre: Vec2) -> Self {
        Self::at_scale(window, (window / art_pixels(MIN_WINDOW_HALF_TILES)).min_element(), centre)
    }

    /// Crops instead of letterboxing, for the menu's background.
    pub fn filling(window: Vec2, centre: Vec2) -> Self {
        Self::at_scale(window, (window / art_pixels(WINDOW_HALF_TILES)).max_element(), centre)
    }

    fn at_scale(window: Vec2, scale: f32, centre: Vec2) -> Self {
        // Rounding down is cheaper, but a scale of 1 would lose too much of a map's own art and of slow motion.
        let whole_scale = if scale < 2.0 { scale.ceil() } else { scale.floor() };
        let (zoom, tile_pixels) = (scale / whole_scale, whole_scale * ART_PIXELS_PER_TILE);
        let size = (window / zoom).min(art_pixels(WINDOW_HALF_TILES) * whole_scale);
        let corner = ((window - (size * zoom).round()) / 2.0).floor();
        Self { size, tile_pixels, origin: (size / 2.0 - centre * tile_pixels).round(), zoom, corner }
    }

    /// The projection of the rendered picture, before resampling and letterboxing.
    pub(super) fn rendered(self) -> Self {
        Self { size: self.size.round().max(Vec2::ONE), zoom: 1.0, corner: Vec2::ZERO, ..self }
    }

    /// One pixel for each art pixel, from `corner` to the end of this view.
    pub(super) fn of_art(self, corner: Vec2) -> Self {
        let size = ((self.bounds().1 - corner) * ART_PIXELS_PER_TILE).ceil();
        Self {
            size,
            tile_pixels: ART_PIXELS_PER_TILE,
            origin: -corner * ART_PIXELS_PER_TILE,
            ..self.rendered()
        }
    }

    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        self.corner + (self.origin + point * self.tile_pixels) * self.zoom
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        ((pixel - self.corner) / self.zoom - self.origin) / self.tile_pixels
    }

    /// The nearest point that lies on a whole rendered pixel.
    pub fn on_pixel(self, point: Vec2) -> Vec2 {
        (point * self.tile_pixels).round() / self.tile_pixels
    }

    pub fn tile_pixels(self) -> f32 {
        self.tile_pixels * self.zoom
    }

    /// Pixels per art pixel.
    pub fn scale(self) -> f32 {
        self.tile_pixels() * ART_PIXEL
    }

    /// The picture's size in pixels, which is the window's less any bars.
    pub fn window(self) -> Vec2 {
        (self.size * self.zoom).round()
    }

    pub fn tiles(self) -> Vec2 {
        self.size / self.tile_pixels
    }

    /// The top left and bottom right corners of what is in view.
    pub fn bounds(self) -> (Vec2, Vec2) {
        (-self.origin / self.tile_pixels, (self.size - self.origin) / self.tile_pixels)
    }

    /// Whether `point` is in view, or within `margin` tiles of it.
    pub fn shows(self, point: Vec2, margin: f32) -> bool {
        let (min, max) = self.bounds();
        point.cmpge(min - margin).all() && point.cmple(max + margin).all()
    }
}

fn art_pixels(half_tiles: Vec2) -> Vec2 {
    2.0 * half_tiles * ART_PIXELS_PER_TILE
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
    fn at_odd_window_sizes_tiles_are_rendered_on_whole_pixels_and_are_all_as_wide() {
        for window in odd_windows() {
            let projection = Projection::new(window, CENTRE).rendered();
            for tile in 0..200 {
                let [start, end] = [tile, tile + 1].map(|at| projection.to_pixels(Vec2::splat(at as f32)));
                assert_eq!(start, start.round(), "{window}");
                assert_eq!(end - start, Vec2::splat(projection.tile_pixels()), "{window}");
            }
        }
    }

    #[test]
    fn art_is_rendered_at_a_whole_scale_and_the_usual_displays_need_no_resampling() {
        assert!(
            odd_windows().all(|window| Projection::new(window, CENTRE).rendered().scale().fract() == 0.0)
        );
        for (width, height, scale) in [
            (1280, 720, 2),
            (1920, 1080, 3),
            (1920, 1200, 3),
            (2560, 1080, 3),
            (3440, 1440, 4),
            (3840, 2160, 6),
        ] {
            let projection = Projection::new(Vec2::new(width as f32, height as f32), CENTRE);
            assert_eq!((projection.scale(), projection.zoom), (scale as f32, 1.0));
        }
    }

    /// From the first and last pixel that show the world.
    fn tiles_in(width: f32, height: f32) -> Vec2 {
        let projection = Projection::new(Vec2::new(width, height), CENTRE);
        projection.to_world(projection.corner + projection.window()) - projection.to_world(projection.corner)
    }

    #[test]
    fn windows_of_one_shape_show_the_same_tiles() {
        for (shape, tiles) in
            [([16.0, 9.0], 40.0), ([64.0, 27.0], 53.33), ([4.0, 3.0], 40.0), ([32.0, 9.0], 54.0)]
        {
            for times in 20..=240 {
                let [width, height] = shape.map(|side| side * times as f32);
                let pixel = Projection::new(Vec2::new(width, height), CENTRE).tile_pixels().recip();
                let shown = tiles_in(width, height);
                assert!(shown.abs_diff_eq(Vec2::new(tiles, 22.5), pixel), "{width}x{height} shows {shown}");
            }
        }
        assert_eq!([tiles_in(1280.0, 720.0), tiles_in(1600.0, 900.0)], [Vec2::new(40.0, 22.5); 2]);
    }

    #[test]
    fn a_wider_window_never_shows_less_either_way() {
        let mut windows = Vec::from_iter(odd_windows());
        windows
            .extend([(1280.0, 720.0), (1600.0, 900.0), (2560.0, 1080.0), (1080.0, 1920.0)].map(Vec2::from));
        windows.sort_by(|one, other| (one.x / one.y).total_cmp(&(other.x / other.y)));
        let tiles = Vec::from_iter(windows.iter().map(|&window| Projection::new(window, CENTRE).tiles()));
        assert!(tiles.is_sorted_by(|narrower, wider| narrower.cmple(wider + 1e-3).all()), "{tiles:?}");
        assert!(tiles[0].abs_diff_eq(2.0 * MIN_WINDOW_HALF_TILES, 1e-3));
        assert!(tiles[tiles.len() - 1].abs_diff_eq(2.0 * WINDOW_HALF_TILES, 1e-3));
    }

    #[test]
    fn the_picture_is_centred_between_its_bars_and_the_one_behind_menus_has_none() {
        for window in odd_windows() {
            let projection = Projection::new(window, CENTRE);
            let bars = window - projection.window();
            assert!(bars.min_element() == 0.0 && projection.corner == (bars / 2.0).floor(), "{window}");
            assert_eq!(Projection::filling(window, CENTRE).window(), window);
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
            let missed_tiles = projection.to_world(projection.to_pixels(target)).distance(target);
            assert!(missed_tiles * projection.tile_pixels() < 0.01, "{window}");
        }
    }
}
