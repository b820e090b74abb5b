//! What happens to props, worked out from how they are drawn, since only the client that predicts one
//! is told its velocity. The view and the sound each keep their own.

use crate::scenery::tile_under;
use cinderkeep_engine::{PlayerId, Ref, Vec2, World};
use cinderkeep_sim::{Map, Prop, PropKind, Tile};
use std::collections::BTreeMap;

/// The least change of velocity that is a knock, and the one that is the hardest.
const KNOCK_TILES_PER_S: [f32; 2] = [4.5, 24.0];
/// A bounce is spread over a few frames, whose changes add up and fade over this long.
const JOLT_S: f32 = 0.04;
/// After anything else has happened to a prop, it does not knock for this long.
const QUIET_S: f32 = 0.1;
/// A heap that collapses has hundreds, of which the hardest are kept.
pub const KNOCKS_PER_SECOND: f32 = 20.0;
pub const KNOCKS_AT_ONCE: f32 = 4.0;
/// From a prop's centre to a little beyond its corners.
const TOUCH_TILES: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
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
pub struct Happening {
    pub deed: Deed,
    pub kind: PropKind,
    pub position: Vec2,
}

struct Track {
    last: Prop,
    velocity: Vec2,
    /// The recent change of velocity, and where it grew to a knock.
    jolt: Vec2,
    struck_at: Vec2,
    quiet_s: f32,
}

#[derive(Default)]
pub struct PropTracks {
    tracks: BTreeMap<Ref<Prop>, Track>,
    knocks_allowed: f32,
}

impl PropTracks {
    /// As drawn, in tiles a second.
    pub fn velocity(&self, prop: Ref<Prop>) -> Vec2 {
        self.tracks.get(&prop).map_or(Vec2::ZERO, |track| track.velocity)
    }

    /// What has happened in the `dt` seconds since the last call.
    pub fn follow(&mut self, world: &World, map: &Map, dt: f32) -> Vec<Happening> {
        let (mut happenings, mut knocks) = (Vec::new(), Vec::new());
        if dt <= 0.0 {
            return happenings;
        }
        self.tracks.retain(|&id, _| world.get(id).is_some());
        for (id, prop) in world.iter::<Prop>() {
            let track = self.tracks.entry(id).or_insert_with(|| Track::new(prop));
            let Some(deed) = track.follow(prop, dt) else { continue };
            let happening = |position| Happening { deed, kind: prop.kind, position };
            match deed {
                Deed::Knocked { force, away } => knocks.push((force, id, away, happening(track.struck_at))),
                _ => happenings.push(happening(prop.motion.position)),
            }
        }
        self.knocks_allowed = (self.knocks_allowed + KNOCKS_PER_SECOND * dt).min(KNOCKS_AT_ONCE);
        knocks.sort_by(|one, other| other.0.total_cmp(&one.0));
        // A prop also stops in mid-air, while its snapshots are late.
        let real = knocks.into_iter().filter(|&(_, id, away, Happening { position, .. })| {
            let reach = (TOUCH_TILES + KNOCK_TILES_PER_S[1] * dt).min(3.0 * TOUCH_TILES);
            let is_near = |other: &Prop| other.motion.position.distance(position) < reach + TOUCH_TILES;
            [0.3, 0.6, 1.0]
                .iter()
                .any(|share| tile_under(map, position - away * reach * *share) != Tile::Empty)
                || world.iter::<Prop>().any(|(other, it)| other != id && is_near(it))
        });
        for (.., knock) in real.take(self.knocks_allowed as usize) {
            self.knocks_allowed -= 1.0;
            happenings.push(knock);
        }
        happenings
    }
}

impl Track {
    fn new(prop: &Prop) -> Self {
        Self { last: *prop, velocity: Vec2::ZERO, jolt: Vec2::ZERO, struck_at: Vec2::ZERO, quiet_s: QUIET_S }
    }

    fn follow(&mut self, prop: &Prop, dt: f32) -> Option<Deed> {
        let last = std::mem::replace(&mut self.last, *prop);
        if prop.returns != last.returns {
            *self = Self::new(prop);
            return Some(Deed::Returned { from: last.motion.position });
        }
        let was = std::mem::replace(&mut self.velocity, (prop.motion.position - last.motion.position) / dt);
        self.quiet_s -= dt;
        let peak = self.jolt;
        self.jolt =
            if self.quiet_s > 0.0 { Vec2::ZERO } else { peak * (-dt / JOLT_S).exp() + self.velocity - was };
        if peak.length() <= KNOCK_TILES_PER_S[0] {
            self.struck_at = last.motion.position;
        }
        let deed = match (last.custody.holder(), prop.custody.holder()) {
            (before, Some(holder)) if before != Some(holder) => Deed::Grabbed(holder),
            (Some(holder), None) => Deed::Released(holder),
            (None, None) if self.jolt.length() < peak.length() => knock(was - peak, was)?,
            _ => return None,
        };
        (self.quiet_s, self.jolt) = (QUIET_S, Vec2::ZERO);
        Some(deed)
    }
}

/// Only what is slowed has struck something. What it struck is the other half of the same knock.
fn knock(before: Vec2, after: Vec2) -> Option<Deed> {
    let ([least, hardest], (away, change)) = (KNOCK_TILES_PER_S, (after - before).normalize_and_length());
    let force = ((change - least) / (hardest - least)).min(1.0);
    (force > 0.0 && before.dot(away) < -least / 2.0).then_some(Deed::Knocked { force, away })
}
