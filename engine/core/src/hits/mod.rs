//! Queries against hit shapes, as the shooter saw them.

pub mod bounds;
mod grid;
pub mod query;
#[cfg(feature = "lag-compensation")]
pub mod rewind;
pub mod seen_shape;
pub mod target_index;
pub mod trace;

use crate::primitives::time::SubTick;
use crate::state::schema::TypeIndex;
use crate::{HitShape, NetId, PlayerId, Ray, Tick};
use arrayvec::ArrayVec;
use bounds::HitBounds;
use seen_shape::SeenShape;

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

/// All that a query can touch: what is within `radius` of `ray`.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub ray: Ray,
    pub radius: f32,
}

impl Sweep {
    pub fn distance_to(&self, shape: &HitShape) -> f32 {
        (self.ray.closest_approach(shape.centre()).1 - self.radius).max(0.0)
    }
}

/// Says where a shooter saw the objects that it interpolates.
pub(crate) trait Perspective {
    /// `None` if the shooter could not have seen the target.
    fn as_seen(&mut self, shooter: PlayerId, target: HitTarget, sweep: Sweep) -> Option<SeenShape>;

    /// Where any shooter may see `target`, besides where it is now.
    fn past_bounds(&self, _target: NetId) -> HitBounds {
        HitBounds::EMPTY
    }

    /// Whether `as_seen` must also be called for targets that are far from the queries of `shooter`.
    fn wants_every_target(&self, _shooter: PlayerId) -> bool {
        false
    }
}

/// Tests every target at its present position.
pub(crate) struct NoRewind;

impl Perspective for NoRewind {
    fn as_seen(&mut self, _: PlayerId, target: HitTarget, _: Sweep) -> Option<SeenShape> {
        Some(target.shape.into())
    }
}
