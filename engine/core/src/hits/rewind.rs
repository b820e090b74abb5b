//! Lag compensation: a history of hit shapes, and the blend of them that a shooter saw.

use super::bounds::Bounds;
use super::{Claim, Sight};
use crate::state::history::History;
use crate::time::Moment;
use crate::{HitShape, NetId, Tick, World};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct Pose {
    from: Tick,
    until: Tick,
    shape: HitShape,
}

/// One object's shapes since its last teleport, oldest first. Where it was before that is no
/// place to hit it.
struct Trail {
    object: NetId,
    teleport_stamp: i32,
    poses: VecDeque<Pose>,
    /// Of the poses in this period of the limit's length, and in the one before.
    bounds: [Bounds; 2],
    /// The last tick at which the object was known to exist.
    seen: Tick,
}

impl Trail {
    fn at(&self, tick: Tick) -> Option<HitShape> {
        let pose = self.poses.get(self.poses.partition_point(|pose| pose.until < tick))?;
        (pose.from <= tick).then_some(pose.shape)
    }
}

pub(crate) struct ShapeHistory {
    /// In id order.
    trails: Vec<Trail>,
    /// From trails that have ended, for the next ones.
    spare_poses: Vec<VecDeque<Pose>>,
    newest: Tick,
    /// The furthest that a shot is rewound, in ticks.
    limit: u32,
}

impl ShapeHistory {
    pub fn new(limit: u32) -> Self {
        Self { trails: Vec::new(), spare_poses: Vec::new(), newest: Tick(0), limit }
    }

    /// The oldest tick that a shot in the next tick may reach.
    fn oldest(&self) -> Tick {
        self.newest + 1 - self.limit
    }

    pub fn record(&mut self, tick: Tick, world: &World, states: &History) {
        self.newest = tick;
        let (oldest, period_begins) = (self.oldest(), tick.0.is_multiple_of(self.limit));
        for trail in &mut self.trails {
            while trail.poses.pop_front_if(|pose| pose.until < oldest).is_some() {}
            if period_begins {
                trail.bounds = [Bounds::EMPTY, trail.bounds[0]];
            }
        }
        for (kind, entry, shape) in world.hit_shapes() {
            let layout = &world.schema.object_type(kind).layout;
            let teleport_stamp =
                states.words_at(entry.id, tick).map_or(0, |words| layout.teleport_stamp(words));
            let trail = self.trail_mut(entry.id);
            if std::mem::replace(&mut trail.teleport_stamp, teleport_stamp) != teleport_stamp {
                trail.poses.clear();
                trail.bounds = [Bounds::EMPTY; 2];
            }
            match trail.poses.back_mut() {
                Some(last) if last.shape == shape && last.until + 1 == tick => last.until = tick,
                _ => trail.poses.push_back(Pose { from: tick, until: tick, shape }),
            }
            (trail.bounds[0], trail.seen) = (trail.bounds[0].and(Bounds::of(shape)), tick);
        }
        let has_ended = |trail: &mut Trail| {
            trail.seen != tick && (trail.poses.is_empty() || world.find(trail.object).is_none())
        };
        self.spare_poses.reserve(self.trails.len());
        self.spare_poses.extend(self.trails.extract_if(.., has_ended).map(|trail| trail.poses));
    }

    fn search(&self, object: NetId) -> Result<usize, usize> {
        self.trails.binary_search_by_key(&object, |trail| trail.object)
    }

    fn trail_mut(&mut self, object: NetId) -> &mut Trail {
        match self.search(object) {
            Ok(index) => &mut self.trails[index],
            Err(index) => {
                let mut poses = self.spare_poses.pop().unwrap_or_default();
                poses.clear();
                poses.reserve(self.limit as usize + 1);
                let (bounds, seen) = ([Bounds::EMPTY; 2], self.newest);
                self.trails.insert_mut(index, Trail { object, teleport_stamp: 0, poses, bounds, seen })
            }
        }
    }

    /// Around all that [`Self::as_seen`] can give for `object`.
    pub fn bounds(&self, object: NetId) -> Bounds {
        let both = |[newer, older]: [Bounds; 2]| newer.and(older);
        self.search(object).map_or(Bounds::EMPTY, |index| both(self.trails[index].bounds))
    }

    /// The shape of `object` in `sight`, clamped to the limit. A claim counts only if it brackets
    /// the moment, is within the limit, and names states for which `was_sent` holds.
    pub fn as_seen(&self, object: NetId, sight: &Sight, was_sent: impl Fn(Tick) -> bool) -> Option<HitShape> {
        let trail = &self.trails[self.search(object).ok()?];
        let moment = sight.moment.max(Moment::of(self.oldest())).min(Moment::of(self.newest));
        let blend = |from, to| Some(trail.at(from)?.blend(trail.at(to)?, moment.alpha(from, to)));

        let tick = moment.tick();
        let plausible = |claim: &&Claim| {
            let brackets = claim.from <= tick && (claim.to == claim.from || claim.to > tick);
            claim.object == object && brackets && was_sent(claim.from) && was_sent(claim.to)
        };
        let claimed = sight.claims.iter().find(plausible).filter(|_| moment == sight.moment);
        claimed
            .and_then(|claim| blend(claim.from, claim.to))
            .or_else(|| blend(tick, (tick + 1).min(self.newest)))
    }
}
