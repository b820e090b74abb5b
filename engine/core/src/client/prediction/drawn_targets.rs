//! Predicted rays are tested against hit shapes as they were drawn when the input was made.

use crate::hits::seen_shape::SeenShape;
use crate::hits::{BlendClaim, HitTarget, Perspective, ShooterView, Sweep};
use crate::primitives::time::SubTick;
use crate::state::schema::TypeIndex;
use crate::{NetId, PlayerId, Scene, Tick};

/// A shape, and the two ticks that it was blended from.
type Drawn = (SeenShape, (Tick, Tick));

pub(crate) trait DrawnShapes {
    fn drawn(&self, id: NetId, kind: TypeIndex) -> Option<Drawn>;
}

impl DrawnShapes for Scene {
    fn drawn(&self, id: NetId, kind: TypeIndex) -> Option<Drawn> {
        let ticks = self.drawn_from(id, kind)?;
        let (kind, entry) = self.world().find(id)?;
        Some((SeenShape::of(self.world(), kind, entry)?, ticks))
    }
}

/// A copy of a scene's shapes, for a press that has to wait for a tick while further frames are drawn.
pub(crate) struct DrawnTargets {
    pub moment: SubTick,
    /// Sorted by type and id.
    targets: Vec<((TypeIndex, NetId), Drawn)>,
}

impl DrawnTargets {
    pub fn copy(scene: &Scene, moment: SubTick) -> Self {
        let keys = scene.world().hittable_entries().map(|(kind, entry)| (kind, entry.id));
        let targets = keys.filter_map(|(kind, id)| Some(((kind, id), scene.drawn(id, kind)?))).collect();
        Self { moment, targets }
    }
}

impl DrawnShapes for DrawnTargets {
    fn drawn(&self, id: NetId, kind: TypeIndex) -> Option<Drawn> {
        Some(self.targets[self.targets.binary_search_by_key(&(kind, id), |(key, _)| *key).ok()?].1)
    }
}

/// Gives rays the drawn shapes, and records for the server which ticks each was blended from.
pub(crate) struct DrawnPerspective<'a> {
    shapes: &'a dyn DrawnShapes,
    pub shooter_view: ShooterView,
    /// Each claimed target's distance from its ray. Claims are limited, so the nearest are kept.
    misses: Vec<f32>,
}

impl<'a> DrawnPerspective<'a> {
    pub fn new(shapes: &'a dyn DrawnShapes, moment: SubTick) -> Self {
        Self { shapes, shooter_view: ShooterView { moment, ..ShooterView::default() }, misses: Vec::new() }
    }
}

impl Perspective for DrawnPerspective<'_> {
    fn as_seen(&mut self, _: PlayerId, target: HitTarget, sweep: Sweep) -> Option<SeenShape> {
        /// In bounding radii. Beyond this the ray also misses the server's own blend, so no claim is needed.
        const NEAR: f32 = 5.0;
        let (seen, (from, to)) = self.shapes.drawn(target.id, target.kind)?;

        let (tick, claims) = (self.shooter_view.moment.tick(), &mut self.shooter_view.claims);
        let miss = sweep.distance_to(&seen.shape) / seen.shape.bounding_radius();
        if miss <= NEAR && (from, to) != (tick, tick + 1) && claims.iter().all(|it| it.object != target.id) {
            let at = self.misses.partition_point(|nearer| *nearer <= miss);
            if at < claims.capacity() {
                claims.truncate(claims.capacity() - 1);
                claims.insert(at, BlendClaim { object: target.id, from, to });
                self.misses.insert(at, miss);
            }
        }
        Some(seen)
    }

    /// A client casts few rays, and targets that they only pass near are claimed too.
    fn wants_every_target(&self, _: PlayerId) -> bool {
        true
    }
}
