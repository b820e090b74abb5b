//! One raycast, against hit shapes as some player saw them.

pub mod bounds;
mod grid;
#[cfg(feature = "lag-compensation")]
pub mod rewind;
pub mod shape;
pub mod targets;
pub mod trace;

use crate::state::schema::Kind;
use crate::state::table::Entry;
use crate::time::Moment;
use crate::{HitShape, NetId, PlayerId, Ray, RayHit, Tick, World};
use arrayvec::ArrayVec;
use bounds::Bounds;
use targets::Targets;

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

    /// Where any shooter may see `target`, besides where it is now.
    fn past_bounds(&self, _target: NetId) -> Bounds {
        Bounds::EMPTY
    }

    /// Whether it has to be asked about targets that are nowhere near the rays of `shooter`.
    fn wants_every_target(&self, _shooter: PlayerId) -> bool {
        false
    }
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
    targets: &mut Targets,
    perspective: &mut dyn Perspective,
    shooter: PlayerId,
    ray: Ray,
    accept: &dyn Fn(&World, NetId) -> bool,
) -> Option<RayHit> {
    let tests_all = perspective.wants_every_target(shooter);
    if !tests_all {
        targets.refresh(world, perspective);
    }
    let test = |(kind, entry): (Kind, &Entry)| {
        let now = world.hit_shape(kind, entry).filter(|_| accept(world, entry.id))?;
        // A shooter sees what it predicts at the tick of its input, which is now.
        let shape = if entry.is_predicted_by(shooter) {
            now
        } else {
            perspective.as_seen(shooter, Target { id: entry.id, kind, shape: now }, ray)?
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
