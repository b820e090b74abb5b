#[cfg(test)]
mod fairness_tests;
#[cfg(test)]
mod tests;

use crate::world::render::Projection;
use cinderkeep_engine::glam::{BVec2, Vec2};
use cinderkeep_sim::PlayerCharacter;
use cinderkeep_sim::tuning::view::{ATTACKER_TILES, CAMERA_PLAY_TILES};

/// How far the view leads with the cursor at the window's edge.
const LEAD_TILES: Vec2 = Vec2::new(2.3, 1.2);
/// Slower up and down, so that jumps do not rock the view.
const CATCH_UP_PER_SECOND: Vec2 = Vec2::new(11.0, 7.0);
const SHAKE_DECAY_PER_SECOND: f32 = 10.0;
const KICK_DECAY_PER_SECOND: f32 = 20.0;
/// Different on each axis, so that the view rattles instead of circling.
const SHAKE_RADIANS_PER_SECOND: Vec2 = Vec2::new(61.0, 83.0);
const MAX_SHAKE_TILES: f32 = 0.4;
const BLAST_FELT_TILES: f32 = 14.0;
/// More than one rounding to whole pixels can add.
const ROUNDING_TILES: f32 = 0.04;
/// Three times the running speed.
const FLIGHT_TILES_PER_S: f32 = 30.0;
const FLIGHT_DAMPING_PER_SECOND: f32 = 12.0;

#[derive(Clone, Copy)]
struct Tracking {
    character: Vec2,
    goal: Vec2,
    focus: Vec2,
    /// The axes along which the view moves more with the character than against it.
    moves_with: BVec2,
}

impl Tracking {
    fn resting_at(place: Vec2) -> Self {
        Self { character: place, goal: place, focus: place, moves_with: BVec2::FALSE }
    }
}

#[derive(Default)]
pub struct Camera {
    map_size: Vec2,
    /// Whether characters can leave the map.
    is_open: bool,
    /// `None` until there has been a character to follow.
    track: Option<Tracking>,
    /// The next character that is followed is shown at once, with no pan.
    is_cut: bool,
    flight_tiles_per_s: Vec2,
    shake_tiles: f32,
    shake_phase: Vec2,
    kick_tiles: Vec2,
}

impl Camera {
    pub fn new(map_size: Vec2) -> Self {
        Self { map_size, ..Self::default() }
    }

    /// On an open map it follows a character out, but never downward.
    pub fn with_open_edges(self, is_open: bool) -> Self {
        Self { is_open, ..self }
    }

    /// `cursor` runs from 0 to 1 across the window. Leading toward the world point under it
    /// instead would move that point, and chase it.
    pub fn follow(&mut self, character: Option<Vec2>, cursor: Vec2, dt: f32) {
        if let Some(character) = character {
            let goal = character + (cursor.clamp(Vec2::ZERO, Vec2::ONE) * 2.0 - 1.0) * LEAD_TILES;
            let was = self
                .track
                .filter(|_| !self.is_cut)
                .unwrap_or(Tracking { character, ..Tracking::resting_at(goal) });
            // Exact for a goal that moves evenly through the frame, so that uneven frames leave
            // a runner at one place in the window.
            let rate = (CATCH_UP_PER_SECOND * dt).max(Vec2::splat(1e-3));
            let kept = (-rate).exp();
            let behind = (was.focus - was.goal) * kept - (goal - was.goal) * (1.0 - kept) / rate;
            // Limit the lag, or the view would no longer show every place that the character can be shot from.
            let max_offset = CAMERA_PLAY_TILES - 2.0 * ROUNDING_TILES;
            let focus = (goal + behind).clamp(character - max_offset, character + max_offset);
            let panned = focus - was.focus;
            let moves_with = (panned - (character - was.character)).abs().cmple(panned.abs());
            self.track = Some(Tracking { character, goal, focus, moves_with });
        }
        (self.is_cut, self.flight_tiles_per_s) = (false, Vec2::ZERO);
        self.decay_shake(dt);
    }

    /// Moves the free camera. It stops at the map's edge without overshooting, so that reversing responds at once.
    pub fn fly(&mut self, way: Vec2, window: Vec2, dt: f32) {
        let wanted = way.normalize_or_zero() * FLIGHT_TILES_PER_S;
        let (excess, kept) = (self.flight_tiles_per_s - wanted, (-FLIGHT_DAMPING_PER_SECOND * dt).exp());
        let from = self.within_map(self.track.map_or(self.map_size / 2.0, |track| track.focus), window);
        let to = from + wanted * dt + excess * (1.0 - kept) / FLIGHT_DAMPING_PER_SECOND;
        let focus = self.within_map(to, window);
        self.flight_tiles_per_s = Vec2::select(focus.cmpeq(to), wanted + excess * kept, Vec2::ZERO);
        (self.track, self.is_cut) = (Some(Tracking::resting_at(focus)), false);
        self.decay_shake(dt);
    }

    /// Makes the next `follow` snap instead of panning, as after a seek.
    pub fn cut(&mut self) {
        self.is_cut = true;
        self.stop_shaking();
    }

    fn decay_shake(&mut self, dt: f32) {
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

    /// Offsets the view, which then springs back.
    pub fn kick(&mut self, tiles: Vec2) {
        self.kick_tiles = tiles;
    }

    pub fn stop_shaking(&mut self) {
        (self.shake_tiles, self.kick_tiles) = (0.0, Vec2::ZERO);
    }

    /// Stays within the map, and centres one that is smaller than the view.
    pub fn projection(&self, window: Vec2) -> Projection {
        let middle = self.map_size / 2.0;
        let centred = Projection::new(window, middle);
        // The view and the character are each rounded to a pixel. While they travel together they
        // must round alike, or the character would tremble.
        let focus = self.track.map_or(middle, |Tracking { character, focus, moves_with, .. }| {
            Vec2::select(moves_with, focus + (centred.on_pixel(character) - character), focus)
        });
        let jolt = self.shake_phase.map(f32::sin) * self.shake_tiles + self.kick_tiles;
        let strayed = self.track.map_or(Vec2::ZERO, |track| focus - track.character);
        let play = CAMERA_PLAY_TILES - ROUNDING_TILES;
        let jolt = jolt.clamp_length_max(MAX_SHAKE_TILES).clamp(-play - strayed, play - strayed);
        let centre = self.within_map(focus, window) + jolt;
        Projection::new(window, self.showing_attackers(centre, centred.tiles() / 2.0))
    }

    /// The nearest to `centre` that shows every place from which the character can be shot. A jolt could
    /// otherwise hide someone at the map's edge.
    fn showing_attackers(&self, centre: Vec2, half_view: Vec2) -> Vec2 {
        let Some(Tracking { character, .. }) = self.track else { return centre };
        let (mut first, mut last) = (PlayerCharacter::HALF_SIZE, self.map_size - PlayerCharacter::HALF_SIZE);
        if self.is_open {
            (first, last.x) = (Vec2::NEG_INFINITY, f32::INFINITY);
        }
        let [min, max] =
            [character - ATTACKER_TILES, character + ATTACKER_TILES].map(|it| it.max(first).min(last));
        let shown = half_view - ROUNDING_TILES;
        centre.max(max - shown).min(min + shown)
    }

    fn within_map(&self, centre: Vec2, window: Vec2) -> Vec2 {
        let (mut min, mut max) = (Vec2::ZERO, self.map_size);
        let view = Projection::new(window, centre);
        let half_view = view.tiles() / 2.0;
        if self.is_open {
            // The view ends where the map does, so that what falls out is not seen to vanish.
            min.y = min.y.min(max.y - 2.0 * half_view.y);
            if let Some(Tracking { character, .. }) = self.track {
                // Shots can come from beyond the top and the sides.
                let (character, sky) = (view.on_pixel(character), ATTACKER_TILES + 2.0 * ROUNDING_TILES);
                min = min.min(character - sky);
                max.x = max.x.max(character.x + sky.x);
            }
        }
        let (middle, freedom) = (min.midpoint(max), ((max - min) / 2.0 - half_view).max(Vec2::ZERO));
        centre.clamp(middle - freedom, middle + freedom)
    }
}
