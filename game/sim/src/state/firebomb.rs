//! A projectile whose position is computed from its launch.

use crate::map::snap;
use crate::tuning::PRECISION;
use crate::tuning::weapons::{RANGE_BOX_TILES, firebomb::*};
use crate::{Map, Team};
use cinderkeep_engine::{Area, Networked, PlayerId, Ray, Tick, Vec2};

/// The precision of `flight_s`.
const STEP_S: f32 = 1.0 / 1024.0;
/// The arc is tested against the map in chords of this length, whatever the tick rate.
const CHORD_S: f32 = 16.0 * STEP_S;

/// A firebomb in the air. No field changes, so only its spawn and its despawn are sent. Its owner predicts
/// it. [`FirebombTracker`](crate::FirebombTracker) says where to draw it.
#[derive(Clone, Copy, Debug, PartialEq, Networked)]
pub struct Firebomb {
    #[net(owner)]
    pub owner: PlayerId,
    /// The owner's side, which it passes through.
    pub team: Team,
    /// When it was at `origin`.
    pub launched: Tick,
    #[net(precision = PRECISION)]
    pub origin: Vec2,
    /// At the muzzle, in tiles a second.
    #[net(precision = PRECISION)]
    pub velocity: Vec2,
    /// How long it flies if it meets nobody.
    #[net(precision = STEP_S as f64)]
    pub flight_s: f32,
}

impl Firebomb {
    /// The bomb that `owner` would fire from `origin` toward `aim`.
    pub fn launch(
        map: &Map,
        (owner, team): (PlayerId, Team),
        launched: Tick,
        origin: Vec2,
        aim: Vec2,
    ) -> Self {
        let velocity = snap((aim - origin).normalize_or(Vec2::X) * SPEED_TILES_PER_S);
        let unhindered = Self { owner, team, launched, origin, velocity, flight_s: FUSE_S };
        let landing = (0..(FUSE_S / CHORD_S) as u32).find_map(|chord| {
            let start_s = chord as f32 * CHORD_S;
            let share =
                map.landing(unhindered.position_at(start_s), unhindered.position_at(start_s + CHORD_S))?;
            Some(start_s + share * CHORD_S)
        });
        // Two steps short, so that it bursts outside the wall although a chord is not quite the arc.
        let flight_s = landing.map_or(FUSE_S, |seconds| ((seconds / STEP_S).floor() - 2.0).max(0.0) * STEP_S);
        let in_range_s = (unhindered.seconds_in_range() / STEP_S).floor() * STEP_S;
        Self { flight_s: flight_s.min(in_range_s), ..unhindered }
    }

    /// The time until it reaches a side or the bottom of the range box. It may arc over the top.
    fn seconds_in_range(&self) -> f32 {
        let Vec2 { x: across, y: down } = self.velocity;
        let at_bottom = (down * down + 2.0 * GRAVITY_TILES_PER_S2 * RANGE_BOX_TILES.y).sqrt();
        (RANGE_BOX_TILES.x / across.abs()).min((at_bottom - down) / GRAVITY_TILES_PER_S2)
    }

    /// Its position `seconds` after the launch, clamped to the flight's start and end.
    pub fn position_at(&self, seconds: f32) -> Vec2 {
        self.position_under(GRAVITY_TILES_PER_S2, seconds)
    }

    /// The chord that it flies along in the tick `now`.
    pub(crate) fn step_at(&self, now: Tick, dt: f32) -> Ray {
        let age_s = now.since(self.launched) as f32 * dt;
        let (from, to) = (self.position_at(age_s - dt), self.position_at(age_s));
        Ray::new(from, to - from, from.distance(to))
    }

    /// As [`Self::position_at`], under another `gravity`, such as a replay's.
    pub(crate) fn position_under(&self, gravity: f32, seconds: f32) -> Vec2 {
        let seconds = seconds.min(self.flight_s).max(0.0);
        self.origin + (self.velocity + self.velocity_under(gravity, seconds)) / 2.0 * seconds
    }

    pub(crate) fn velocity_under(&self, gravity: f32, seconds: f32) -> Vec2 {
        self.velocity + Vec2::Y * gravity * seconds
    }

    /// The bounding box of its arc.
    pub(crate) fn area(&self) -> Area {
        let (end, top) =
            (self.position_at(self.flight_s), self.position_at(-self.velocity.y / GRAVITY_TILES_PER_S2));
        Area::spanning(self.origin.min(end).min(top), self.origin.max(end))
    }
}
