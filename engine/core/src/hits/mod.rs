//! Raycasts against hit shapes, as the shooter saw them.

pub mod bounds;
mod grid;
#[cfg(feature = "lag-compensation")]
pub mod rewind;
pub mod target_index;
pub mod trace;

use crate::primitives::time::SubTick;
use crate::state::schema::TypeIndex;
use crate::state::table::TableEntry;
use crate::{HitShape, NetId, PlayerId, Ray, RayHit, Tick, World};
use arrayvec::ArrayVec;
use bounds::HitBounds;
use target_index::TargetIndex;

pub(crate) const MAX_CLAIMS: usize = 8;

/// What a player was looking at when they made an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShooterView {
    pub moment: SubTick,
    /// Targets near a ray that were not drawn from the two ticks around `moment`, because
    /// snapshots were lost or are sent less often.
    pub claims: ArrayVec<BlendClaim, MAX_CLAIMS>,
}

/// The two ticks that a target was blended from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BlendClaim {
    pub object: NetId,
    pub from: Tick,
    pub to: Tick,
}

/// An object that can be hit, as it is now.
#[derive(Clone, Copy)]
pub(crate) struct HitTarget {
    pub id: NetId,
    pub kind: TypeIndex,
    pub shape: HitShape,
}

/// Says where a shooter saw the objects that it interpolates.
pub(crate) trait Perspective {
    /// `None` if the shooter could not have seen the target.
    fn as_seen(&mut self, shooter: PlayerId, target: HitTarget, ray: Ray) -> Option<HitShape>;

    /// Where any shooter may see `target`, besides where it is now.
    fn past_bounds(&self, _target: NetId) -> HitBounds {
        HitBounds::EMPTY
    }

    /// Whether `as_seen` must also be called for targets that are far from the rays of `shooter`.
    fn wants_every_target(&self, _shooter: PlayerId) -> bool {
        false
    }
}

/// Tests every target at its present position.
pub(crate) struct NoRewind;

impl Perspective for NoRewind {
    fn as_seen(&mut self, _: PlayerId, target: HitTarget, _: Ray) -> Option<HitShape> {
        Some(target.shape)
    }
}

/// Only objects that can still be hit are tested, so the dead neither take nor block a rewound shot.
pub(crate) fn raycast(
    world: &World,
    targets: &mut TargetIndex,
    perspective: &mut dyn Perspective,
    shooter: PlayerId,
    ray: Ray,
    accept: &dyn Fn(&World, NetId) -> bool,
) -> Option<RayHit> {
    let tests_all = perspective.wants_every_target(shooter);
    if !tests_all {
        targets.refresh(world, perspective);
    }
    let test = |(kind, entry): (TypeIndex, &TableEntry)| {
        let now = world.hit_shape(kind, entry).filter(|_| accept(world, entry.id))?;
        // A shooter sees what it predicts at the tick of its input, which is now.
        let shape = if entry.is_predicted_by(shooter) {
            now
        } else {
            perspective.as_seen(shooter, HitTarget { id: entry.id, kind, shape: now }, ray)?
        };
        let distance = shape.cast(ray)?;
        Some(RayHit { object: entry.id, distance, point: ray.point_at(distance), shape })
    };
    let nearer = |first: &RayHit, second: &RayHit| first.distance.total_cmp(&second.distance);
    if tests_all {
        let all = world.hittable().flat_map(|(kind, table)| table.entries.iter().map(move |it| (kind, it)));
        all.filter_map(test).min_by(nearer)
    } else {
        targets.along(world, ray).filter_map(test).min_by(nearer)
    }
}
