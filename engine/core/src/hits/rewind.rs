//! Lag compensation: a history of hit shapes, and the blend of them that a shooter saw.

use super::bounds::HitBounds;
use super::seen_shape::SeenShape;
use super::{BlendClaim, ShooterView};
use crate::primitives::prefetch::prefetch_queue;
use crate::primitives::time::SubTick;
use crate::state::history::History;
use crate::{NetId, Tick, World};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct ShapeSample {
    from: Tick,
    until: Tick,
    shape: SeenShape,
}

/// One object's shapes since its last teleport, oldest first. It cannot be hit where it was
/// before that.
struct ShapeTrack {
    object: NetId,
    teleports: i32,
    samples: VecDeque<ShapeSample>,
    /// The bounds of the samples in this period and the previous one. A period is as long as the rewind limit.
    bounds: [HitBounds; 2],
    /// The last tick at which the object was known to exist.
    last_seen: Tick,
}

impl ShapeTrack {
    fn at(&self, tick: Tick) -> Option<SeenShape> {
        let sample = self.samples.get(self.samples.partition_point(|sample| sample.until < tick))?;
        (sample.from <= tick).then_some(sample.shape)
    }
}

pub(crate) struct ShapeHistory {
    /// In id order.
    tracks: Vec<ShapeTrack>,
    /// Buffers from tracks that have ended, for reuse.
    spare_buffers: Vec<VecDeque<ShapeSample>>,
    newest: Tick,
    /// The furthest that a shot is rewound, in ticks.
    limit: u32,
}

impl ShapeHistory {
    pub fn new(limit: u32) -> Self {
        Self { tracks: Vec::new(), spare_buffers: Vec::new(), newest: Tick(0), limit }
    }

    /// The oldest tick that a shot in the next tick may reach.
    fn oldest(&self) -> Tick {
        self.newest + 1 - self.limit
    }

    pub fn record(&mut self, tick: Tick, world: &World, states: &History) {
        self.newest = tick;
        let (oldest, period_begins) = (self.oldest(), tick.0.is_multiple_of(self.limit));
        self.tracks.iter().for_each(|track| prefetch_queue(&track.samples, 1));
        for track in &mut self.tracks {
            while track.samples.pop_front_if(|sample| sample.until < oldest).is_some() {}
            if period_begins {
                track.bounds = [HitBounds::EMPTY, track.bounds[0]];
            }
        }
        for (kind, entry) in world.hittable_entries() {
            let Some(shape) = SeenShape::of(world, kind, entry) else { continue };
            let layout = &world.schema.object_type(kind).layout;
            let teleports = states.words_at(entry.id, tick).map_or(0, |words| layout.teleport_counter(words));
            let track = self.track_mut(entry.id);
            if std::mem::replace(&mut track.teleports, teleports) != teleports {
                track.samples.clear();
                track.bounds = [HitBounds::EMPTY; 2];
            }
            match track.samples.back_mut() {
                Some(last) if last.shape == shape && last.until + 1 == tick => last.until = tick,
                _ => track.samples.push_back(ShapeSample { from: tick, until: tick, shape }),
            }
            (track.bounds[0], track.last_seen) =
                (track.bounds[0].union(HitBounds::of(Some(shape.shape))), tick);
        }
        let has_ended = |track: &mut ShapeTrack| {
            track.last_seen != tick && (track.samples.is_empty() || world.find(track.object).is_none())
        };
        self.spare_buffers.reserve(self.tracks.len());
        self.spare_buffers.extend(self.tracks.extract_if(.., has_ended).map(|track| track.samples));
    }

    fn search(&self, object: NetId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&object, |track| track.object)
    }

    fn track_mut(&mut self, object: NetId) -> &mut ShapeTrack {
        match self.search(object) {
            Ok(index) => &mut self.tracks[index],
            Err(index) => {
                let mut samples = self.spare_buffers.pop().unwrap_or_default();
                samples.clear();
                samples.reserve(self.limit as usize + 1);
                let (bounds, last_seen) = ([HitBounds::EMPTY; 2], self.newest);
                self.tracks.insert_mut(index, ShapeTrack { object, teleports: 0, samples, bounds, last_seen })
            }
        }
    }

    /// Bounds every shape that [`Self::as_seen`] can return for `object`.
    pub fn bounds(&self, object: NetId) -> HitBounds {
        let both = |[newer, older]: [HitBounds; 2]| newer.union(older);
        self.search(object).map_or(HitBounds::EMPTY, |index| both(self.tracks[index].bounds))
    }

    /// The shape of `object` in `view`, clamped to the limit. A claim counts only if it brackets
    /// the moment, is within the limit, and names states whose ticks were `sent`.
    pub fn as_seen(
        &self,
        object: NetId,
        view: &ShooterView,
        sent: impl Fn(Tick) -> bool,
    ) -> Option<SeenShape> {
        let track = &self.tracks[self.search(object).ok()?];
        let moment = view.moment.max(SubTick::of(self.oldest())).min(SubTick::of(self.newest));
        let blend = |from, to| Some(track.at(from)?.blend(track.at(to)?, moment.alpha(from, to)));

        let tick = moment.tick();
        let plausible = |claim: &&BlendClaim| {
            let brackets = claim.from <= tick && (claim.to == claim.from || claim.to > tick);
            claim.object == object && brackets && sent(claim.from) && sent(claim.to)
        };
        let claimed = view.claims.iter().find(plausible).filter(|_| moment == view.moment);
        claimed
            .and_then(|claim| blend(claim.from, claim.to))
            .or_else(|| blend(tick, (tick + 1).min(self.newest)))
    }
}
