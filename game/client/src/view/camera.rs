//! Where the view is centred.

use crate::paint::Projection;
use cinderkeep_engine::glam::{BVec2, Vec2};
use cinderkeep_sim::tuning::sight::CAMERA_PLAY_TILES;

/// How far the view leads with the cursor at the window's edge.
const LEAD_TILES: Vec2 = Vec2::new(3.2, 2.2);
/// Slower up and down, so that jumps do not rock the view.
const CATCH_UP_PER_SECOND: Vec2 = Vec2::new(11.0, 7.0);
const SHAKE_DECAY_PER_SECOND: f32 = 10.0;
const KICK_DECAY_PER_SECOND: f32 = 20.0;
/// Unlike, so that the view rattles and does not circle.
const SHAKE_RADIANS_PER_SECOND: Vec2 = Vec2::new(61.0, 83.0);
const MAX_SHAKE_TILES: f32 = 0.4;
/// Beyond this a blast is not felt.
const BLAST_FELT_TILES: f32 = 14.0;
/// What rounding to whole pixels can add.
const ROUNDING_TILES: f32 = 0.1;

#[derive(Clone, Copy)]
struct Track {
    character: Vec2,
    goal: Vec2,
    focus: Vec2,
    /// The axes along which the view moves more with the character than against it.
    riding: BVec2,
}

pub struct Camera {
    map_size: Vec2,
    /// `None` until there has been a character to follow.
    track: Option<Track>,
    shake_tiles: f32,
    shake_phase: Vec2,
    kick_tiles: Vec2,
}

impl Camera {
    pub fn new(map_size: Vec2) -> Self {
        Self { map_size, track: None, shake_tiles: 0.0, shake_phase: Vec2::ZERO, kick_tiles: Vec2::ZERO }
    }

    /// `cursor` runs from 0 to 1 across the window. Leading toward the world point under it
    /// instead would move that point, and chase it.
    pub fn follow(&mut self, character: Option<Vec2>, cursor: Vec2, dt: f32) {
        if let Some(character) = character {
            let goal = character + (cursor.clamp(Vec2::ZERO, Vec2::ONE) * 2.0 - 1.0) * LEAD_TILES;
            let was = self.track.unwrap_or(Track { character, goal, focus: goal, riding: BVec2::FALSE });
            // Exact for a goal that moves evenly through the frame, so that uneven frames leave
            // a runner at one place in the window.
            let rate = (CATCH_UP_PER_SECOND * dt).max(Vec2::splat(1e-3));
            let kept = (-rate).exp();
            let behind = (was.focus - was.goal) * kept - (goal - was.goal) * (1.0 - kept) / rate;
            // Any further, and the view would take in places of which the server sends nothing.
            let leash = CAMERA_PLAY_TILES - MAX_SHAKE_TILES - ROUNDING_TILES;
            let focus = (goal + behind).clamp(character - leash, character + leash);
            let panned = focus - was.focus;
            let riding = (panned - (character - was.character)).abs().cmple(panned.abs());
            self.track = Some(Track { character, goal, focus, riding });
        }
        self.shake_tiles *= (-SHAKE_DECAY_PER_SECOND * dt).exp();
        self.kick_tiles *= (-KICK_DECAY_PER_SECOND * dt).exp();
        self.shake_phase = (self.shake_phase + SHAKE_RADIANS_PER_SECOND * dt) % std::f32::consts::TAU;
    }

    pub fn shake(&mut self, tiles: f32) {
        self.shake_tiles = self.shake_tiles.max(tiles).min(MAX_SHAKE_TILES);
    }

    pub fn shake_from(&mut self, blast: Vec2) {
        if let Some(track) = self.track {
            self.shake(MAX_SHAKE_TILES * (1.0 - track.character.distance(blast) / BLAST_FELT_TILES));
        }
    }

    /// Throws the view one way, from where it springs back.
    pub fn kick(&mut self, tiles: Vec2) {
        self.kick_tiles = tiles;
    }

    /// Ends every shake and kick.
    pub fn steady(&mut self) {
        (self.shake_tiles, self.kick_tiles) = (0.0, Vec2::ZERO);
    }

    /// Stays within the map, and centres one that is smaller than the view.
    pub fn projection(&self, window: Vec2) -> Projection {
        let middle = self.map_size / 2.0;
        let centred = Projection::new(window, middle);
        // The view and the character are each rounded to a pixel. While they travel together they
        // must round alike, or the character would tremble.
        let focus = self.track.map_or(middle, |Track { character, focus, riding, .. }| {
            Vec2::select(riding, focus + (centred.on_pixel(character) - character), focus)
        });
        let freedom = (middle - window / centred.tile_pixels() / 2.0).max(Vec2::ZERO);
        let jolt = self.shake_phase.map(f32::sin) * self.shake_tiles + self.kick_tiles;
        let centre = focus.clamp(middle - freedom, middle + freedom);
        Projection::new(window, centre + jolt.clamp_length_max(MAX_SHAKE_TILES))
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
            camera.follow(Some(Vec2::splat(53.0)), MIDDLE, 0.0);
            (0..frames).for_each(|_| camera.follow(Some(Vec2::splat(53.0)), MIDDLE, 0.2 / f32::from(frames)));
            centre(&camera)
        };
        let (slow, fast) = (after_a_fifth_of_a_second(2), after_a_fifth_of_a_second(48));
        assert!(slow.distance(fast) < 0.05 && (51.5..52.9).contains(&slow.x), "{slow} and {fast}");
    }

    #[test]
    fn a_runner_stays_on_one_pixel_of_the_window_however_uneven_the_frames() {
        let (mut camera, mut random) = (Camera::new(Vec2::splat(400.0)), Random::new(1));
        let mut position = Vec2::splat(50.0);
        let pixels = Vec::from_iter((0..400).map(|_| {
            let dt = random.range(0.004..0.04);
            position.x += 10.0 * dt;
            camera.follow(Some(position), Vec2::new(0.8, 0.4), dt);
            camera.projection(WINDOW).to_pixels(position).round()
        }));
        assert!(pixels[100..].iter().all(|pixel| *pixel == pixels[100]), "{pixels:?}");
    }

    #[test]
    fn the_view_leads_toward_the_cursor() {
        let mut camera = Camera::new(Vec2::splat(200.0));
        camera.follow(Some(Vec2::splat(50.0)), Vec2::X, 0.0);
        let lead = centre(&camera) - 50.0;
        assert!(lead.x > 2.0 && lead.y < -1.0, "{lead}");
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
            camera.kick(within(-2.0..2.0));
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
