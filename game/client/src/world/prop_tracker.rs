//! Infers grabs, throws and knocks from how props move on screen, because only the client that predicts a prop is told
//! its velocity. The world view and the sounds each have their own tracker.

use crate::world::scenery::tile_under;
use cinderkeep_engine::{PlayerId, Ref, Vec2, World};
use cinderkeep_sim::{Map, Prop, PropKind, Tile};
use std::collections::BTreeMap;

/// The change of velocity of the softest knock, and of the hardest.
const KNOCK_TILES_PER_S: [f32; 2] = [4.5, 24.0];
/// A bounce is spread over a few frames, whose changes add up and fade over this long.
const JOLT_S: f32 = 0.04;
/// After anything else has happened to a prop, it does not knock for this long.
const QUIET_S: f32 = 0.1;
/// The rate limit on knocks. A collapsing heap makes hundreds, of which the hardest are kept.
pub const KNOCKS_PER_SECOND: f32 = 20.0;
pub const KNOCKS_AT_ONCE: f32 = 4.0;
/// From a prop's centre to a little beyond its corners.
const TOUCH_TILES: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropAction {
    Grabbed(PlayerId),
    /// Thrown, or dropped.
    Released(PlayerId),
    /// `force` runs from 0 to 1, and `away` is the unit vector from what was struck.
    Knocked {
        force: f32,
        away: Vec2,
    },
    Returned {
        from: Vec2,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct PropEvent {
    pub action: PropAction,
    pub kind: PropKind,
    pub position: Vec2,
}

struct PropHistory {
    last: Prop,
    velocity: Vec2,
    /// The recent change of velocity, and where it grew to a knock.
    jolt: Vec2,
    struck_at: Vec2,
    quiet_s: f32,
}

#[derive(Default)]
pub struct PropTracker {
    tracks: BTreeMap<Ref<Prop>, PropHistory>,
    knocks_allowed: f32,
}

impl PropTracker {
    /// As drawn, in tiles a second.
    pub fn velocity(&self, prop: Ref<Prop>) -> Vec2 {
        self.tracks.get(&prop).map_or(Vec2::ZERO, |track| track.velocity)
    }

    /// What has happened in the `dt` seconds since the last call.
    pub fn update(&mut self, world: &World, map: &Map, dt: f32) -> Vec<PropEvent> {
        let (mut events, mut knocks) = (Vec::new(), Vec::new());
        if dt <= 0.0 {
            return events;
        }
        self.tracks.retain(|&id, _| world.get(id).is_some());
        for (id, prop) in world.iter::<Prop>() {
            let track = self.tracks.entry(id).or_insert_with(|| PropHistory::new(prop));
            let Some(action) = track.update(prop, dt) else { continue };
            let event = |position| PropEvent { action, kind: prop.kind, position };
            match action {
                PropAction::Knocked { force, away } => knocks.push((force, id, away, event(track.struck_at))),
                _ => events.push(event(prop.motion.position)),
            }
        }
        self.knocks_allowed = (self.knocks_allowed + KNOCKS_PER_SECOND * dt).min(KNOCKS_AT_ONCE);
        knocks.sort_by(|one, other| other.0.total_cmp(&one.0));
        // A prop also stops in mid-air when its snapshots are late, so a knock must be next to a tile or a prop.
        let real = knocks.into_iter().filter(|&(_, id, away, PropEvent { position, .. })| {
            let reach = (TOUCH_TILES + KNOCK_TILES_PER_S[1] * dt).min(3.0 * TOUCH_TILES);
            let is_near = |other: &Prop| other.motion.position.distance(position) < reach + TOUCH_TILES;
            [0.3, 0.6, 1.0]
                .iter()
                .any(|share| tile_under(map, position - away * reach * *share) != Tile::Empty)
                || world.iter::<Prop>().any(|(other, it)| other != id && is_near(it))
        });
        for (.., knock) in real.take(self.knocks_allowed as usize) {
            self.knocks_allowed -= 1.0;
            events.push(knock);
        }
        events
    }
}

impl PropHistory {
    fn new(prop: &Prop) -> Self {
        Self { last: *prop, velocity: Vec2::ZERO, jolt: Vec2::ZERO, struck_at: Vec2::ZERO, quiet_s: QUIET_S }
    }

    fn update(&mut self, prop: &Prop, dt: f32) -> Option<PropAction> {
        let last = std::mem::replace(&mut self.last, *prop);
        if prop.returns != last.returns {
            *self = Self::new(prop);
            return Some(PropAction::Returned { from: last.motion.position });
        }
        let was = std::mem::replace(&mut self.velocity, (prop.motion.position - last.motion.position) / dt);
        self.quiet_s -= dt;
        let peak = self.jolt;
        self.jolt =
            if self.quiet_s > 0.0 { Vec2::ZERO } else { peak * (-dt / JOLT_S).exp() + self.velocity - was };
        if peak.length() <= KNOCK_TILES_PER_S[0] {
            self.struck_at = last.motion.position;
        }
        let action = match (last.custody.holder(), prop.custody.holder()) {
            (before, Some(holder)) if before != Some(holder) => PropAction::Grabbed(holder),
            (Some(holder), None) => PropAction::Released(holder),
            (None, None) if self.jolt.length() < peak.length() => knock(was - peak, was)?,
            _ => return None,
        };
        (self.quiet_s, self.jolt) = (QUIET_S, Vec2::ZERO);
        Some(action)
    }
}

/// Only the prop that slows down knocks. Counting the prop that it pushed would double the knock.
fn knock(before: Vec2, after: Vec2) -> Option<PropAction> {
    let ([least, hardest], (away, change)) = (KNOCK_TILES_PER_S, (after - before).normalize_and_length());
    let force = ((change - least) / (hardest - least)).min(1.0);
    (force > 0.0 && before.dot(away) < -least / 2.0).then_some(PropAction::Knocked { force, away })
}
