//! Where the view is centred.

use crate::paint::Projection;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::tuning::sight::CAMERA_PLAY_TILES;

/// How far the view leads with the cursor at the window's edge.
const LEAD_TILES: Vec2 = Vec2::new(2.4, 1.6);
/// Slower up and down, so that jumps do not rock the view.
const CATCH_UP_PER_SECOND: Vec2 = Vec2::new(11.0, 7.0);
const SHAKE_DECAY_PER_SECOND: f32 = 12.0;
const MAX_SHAKE_TILES: f32 = 0.4;
/// What rounding to whole pixels can add.
const ROUNDING_TILES: f32 = 0.1;

pub struct Camera {
    map_size: Vec2,
    /// `None` until there has been a character to follow.
    focus: Option<Vec2>,
    shake_tiles: f32,
    shake_phase: f32,
}

impl Camera {
    pub fn new(map_size: Vec2) -> Self {
        Self { map_size, focus: None, shake_tiles: 0.0, shake_phase: 0.0 }
    }

    /// `cursor` runs from 0 to 1 across the window. Leading toward the world point under it
    /// instead would move that point, and chase it.
    pub fn follow(&mut self, character: Option<Vec2>, cursor: Vec2, dt: f32) {
        if let Some(position) = character {
            let goal = position + (cursor.clamp(Vec2::ZERO, Vec2::ONE) * 2.0 - 1.0) * LEAD_TILES;
            let remaining = (self.focus.unwrap_or(goal) - goal) * (-CATCH_UP_PER_SECOND * dt).exp();
            // Any further, and the view would take in places of which the server sends nothing.
            let leash = CAMERA_PLAY_TILES - MAX_SHAKE_TILES - ROUNDING_TILES;
            self.focus = Some((goal + remaining).clamp(position - leash, position + leash));
        }
        self.shake_tiles *= (-SHAKE_DECAY_PER_SECOND * dt).exp();
        self.shake_phase = (self.shake_phase + 70.0 * dt) % std::f32::consts::TAU;
    }

    pub fn shake(&mut self, tiles: f32) {
        self.shake_tiles = self.shake_tiles.max(tiles).min(MAX_SHAKE_TILES);
    }

    /// Stays within the map, and centres one that is smaller than the view.
    pub fn projection(&self, window: Vec2) -> Projection {
        let middle = self.map_size / 2.0;
        let half_view = window / Projection::new(window, middle).tile_pixels() / 2.0;
        let freedom = (middle - half_view).max(Vec2::ZERO);
        let centre = self.focus.unwrap_or(middle).clamp(middle - freedom, middle + freedom);
        Projection::new(window, centre + Vec2::from_angle(self.shake_phase) * self.shake_tiles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::Random;
    use cinderkeep_sim::tuning::sight::SCREEN_HALF_TILES;

    const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
    const MIDDLE: Vec2 = Vec2::splat(0.5);

    fn centre(camera: &Camera) -> Vec2 {
        camera.projection(WINDOW).to_world(WINDOW / 2.0)
    }

    #[test]
    fn the_camera_follows_alike_at_any_frame_rate() {
        let after_a_fifth_of_a_second = |frames: u8| {
            let mut camera = Camera::new(Vec2::splat(200.0));
            camera.follow(Some(Vec2::splat(50.0)), MIDDLE, 0.0);
            (0..frames).for_each(|_| camera.follow(Some(Vec2::splat(53.0)), MIDDLE, 0.2 / f32::from(frames)));
            centre(&camera)
        };
        let (slow, fast) = (after_a_fifth_of_a_second(2), after_a_fifth_of_a_second(48));
        assert!(slow.distance(fast) < 0.05 && (51.5..52.9).contains(&slow.x), "{slow} and {fast}");
    }

    #[test]
    fn away_from_the_edges_nothing_beyond_the_screen_that_the_server_assumes_is_ever_shown() {
        let mut random = Random::new(1);
        let mut within =
            |range: std::ops::Range<f32>| Vec2::new(random.range(range.clone()), random.range(range));
        let (mut camera, mut position) = (Camera::new(Vec2::splat(2000.0)), Vec2::ZERO);
        for frame in 0..20_000 {
            let respawns = frame % 50 == 0;
            position = if respawns { within(900.0..1100.0) } else { position + within(-1.0..1.0) };
            camera.shake(within(0.0..2.0).x);
            camera.follow(Some(position), within(-1.0..2.0), within(0.0..0.05).x);
            let window = within(300.0..4000.0).round();
            let (min, max) = camera.projection(window).bounds();
            let reach = (position - min).max(max - position);
            assert!(reach.cmple(SCREEN_HALF_TILES).all(), "{reach} in a window of {window}");
        }
    }

    #[test]
    fn the_view_stays_within_the_map_and_centres_a_small_one() {
        let mut camera = Camera::new(Vec2::new(60.0, 10.0));
        camera.follow(Some(Vec2::ONE), MIDDLE, 0.0);
        assert_eq!(camera.projection(WINDOW).bounds().0.x, 0.0);
        assert_eq!(centre(&camera).y, 5.0);
    }
}
