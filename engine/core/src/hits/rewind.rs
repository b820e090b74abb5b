//! Lag compensation: a history of hit shapes, and the blend of them that a shooter saw.

use super::{Claim, Sight};
use crate::state::history::History;
use crate::time::Moment;
use crate::{HitShape, NetId, Tick, World};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy)]
struct Pose {
    from: Tick,
    until: Tick,
    shape: HitShape,
}

/// One object's shapes since its last teleport, oldest first. Where it was before that is no
/// place to hit it.
struct Trail {
    teleport_stamp: i32,
    poses: VecDeque<Pose>,
}

impl Trail {
    fn at(&self, tick: Tick) -> Option<HitShape> {
        let pose = self.poses.get(self.poses.partition_point(|pose| pose.until < tick))?;
        (pose.from <= tick).then_some(pose.shape)
    }
}

pub(crate) struct ShapeHistory {
    trails: BTreeMap<NetId, Trail>,
    newest: Tick,
    /// The furthest that a shot is rewound, in ticks.
    limit: u32,
}

impl ShapeHistory {
    pub fn new(limit: u32) -> Self {
        Self { trails: BTreeMap::new(), newest: Tick(0), limit }
    }

    /// The oldest tick that a shot in the next tick may reach.
    fn oldest(&self) -> Tick {
        self.newest + 1 - self.limit
    }

    pub fn record(&mut self, tick: Tick, world: &World, states: &History) {
        self.newest = tick;
        for (kind, entry, shape) in world.hit_shapes() {
            let layout = &world.schema.object_type(kind).layout;
            let teleport_stamp =
                states.words_at(entry.id, tick).map_or(0, |words| layout.teleport_stamp(words));
            let trail = self
                .trails
                .entry(entry.id)
                .or_insert_with(|| Trail { teleport_stamp, poses: VecDeque::new() });
            if std::mem::replace(&mut trail.teleport_stamp, teleport_stamp) != teleport_stamp {
                trail.poses.clear();
            }
            match trail.poses.back_mut() {
                Some(last) if last.shape == shape && last.until + 1 == tick => last.until = tick,
                _ => trail.poses.push_back(Pose { from: tick, until: tick, shape }),
            }
        }
        let oldest = self.oldest();
        self.trails.retain(|_, trail| {
            while trail.poses.pop_front_if(|pose| pose.until < oldest).is_some() {}
            !trail.poses.is_empty()
        });
    }

    /// The shape of `object` in `sight`, clamped to the limit. A claim counts only if it brackets
    /// the moment, is within the limit, and names states for which `was_sent` holds.
    pub fn as_seen(&self, object: NetId, sight: &Sight, was_sent: impl Fn(Tick) -> bool) -> Option<HitShape> {
        let trail = self.trails.get(&object)?;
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
