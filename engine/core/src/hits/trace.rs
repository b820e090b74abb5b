//! Shot traces, for debugging lag compensation.

use super::bounds::HitBounds;
use super::seen_shape::SeenShape;
use super::{HitTarget, Perspective, Sweep};
use crate::{HitShape, NetId, PlayerId, Ray, Tick};

/// The local player's last ray, and the target nearest to it, as the client and the server each tested it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShotTrace {
    /// The tick of the raycast.
    pub tick: Tick,
    /// The ray, as predicted.
    pub ray: Ray,
    /// The target.
    pub object: NetId,
    /// Its shape as the shooter saw it.
    pub seen: HitShape,
    /// Its shape as the server tested it, once the server has reported it. That report can be lost.
    pub tested: Option<HitShape>,
}

/// One shape that a ray was tested against.
#[derive(Clone, Copy)]
pub(crate) struct TestedShape {
    pub shooter: PlayerId,
    pub ray: Ray,
    pub object: NetId,
    pub shape: HitShape,
}

impl TestedShape {
    pub fn miss(&self) -> f32 {
        self.ray.closest_approach(self.shape.centre()).1
    }
}

/// Records the shapes that the rays of `shooters` are tested against.
pub(crate) struct Tracing<'a> {
    pub inner: &'a mut dyn Perspective,
    pub shooters: &'a dyn Fn(PlayerId) -> bool,
    pub tested: &'a mut Vec<TestedShape>,
}

impl Perspective for Tracing<'_> {
    fn as_seen(&mut self, shooter: PlayerId, target: HitTarget, sweep: Sweep) -> Option<SeenShape> {
        let seen = self.inner.as_seen(shooter, target, sweep)?;
        if (self.shooters)(shooter) {
            self.tested.push(TestedShape { shooter, ray: sweep.ray, object: target.id, shape: seen.shape });
        }
        Some(seen)
    }

    fn past_bounds(&self, target: NetId) -> HitBounds {
        self.inner.past_bounds(target)
    }

    fn wants_every_target(&self, shooter: PlayerId) -> bool {
        (self.shooters)(shooter) || self.inner.wants_every_target(shooter)
    }
}
