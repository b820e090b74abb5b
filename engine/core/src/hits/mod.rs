//! One raycast, against hit shapes as some player saw them.

#[cfg(feature = "lag-compensation")]
pub mod rewind;
pub mod shape;
pub mod trace;

use crate::state::schema::Kind;
use crate::time::Moment;
use crate::{HitShape, NetId, PlayerId, Ray, RayHit, Tick, World};
use arrayvec::ArrayVec;

pub(crate) const MAX_CLAIMS: usize = 8;

/// What a player was looking at when they made an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sight {
    pub moment: Moment,
    /// Targets near a ray that were not drawn from the two ticks around `moment`, because
    /// snapshots were lost or are sent less often.
    pub claims: ArrayVec<Claim, MAX_CLAIMS>,
}

/// The two ticks that a target was blended from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claim {
    pub object: NetId,
    pub from: Tick,
    pub to: Tick,
}

/// An object that can be hit, as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub id: NetId,
    pub kind: Kind,
    pub shape: HitShape,
}

/// Where the objects that a shooter interpolates appear to that shooter.
pub(crate) trait Perspective {
    /// `None` if the shooter could not have seen the target.
    fn as_seen(&mut self, shooter: PlayerId, target: Target, ray: Ray) -> Option<HitShape>;
}

/// Everything is where it is now.
pub(crate) struct Present;

impl Perspective for Present {
    fn as_seen(&mut self, _: PlayerId, target: Target, _: Ray) -> Option<HitShape> {
        Some(target.shape)
    }
}

/// Only objects that can still be hit are tested, so the dead neither take nor block a rewound shot.
pub(crate) fn raycast(
    world: &World,
    perspective: &mut dyn Perspective,
    shooter: PlayerId,
    ray: Ray,
    accept: &dyn Fn(&World, NetId) -> bool,
) -> Option<RayHit> {
    let hits = world.hit_shapes().filter(|(_, entry, _)| accept(world, entry.id)).filter_map(
        |(kind, entry, now)| {
            // A shooter sees what it predicts at the tick of its input, which is now.
            let shape = if entry.is_predicted_by(shooter) {
                now
            } else {
                perspective.as_seen(shooter, Target { id: entry.id, kind, shape: now }, ray)?
            };
            let distance = shape.cast(ray)?;
            Some(RayHit { object: entry.id, distance, point: ray.point_at(distance), shape })
        },
    );
    hits.min_by(|first, second| first.distance.total_cmp(&second.distance))
}
