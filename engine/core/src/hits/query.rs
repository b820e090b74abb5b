//! Raycasts, shape casts and overlaps.

use super::target_index::TargetIndex;
use super::{HitTarget, Perspective, Sweep};
use crate::state::schema::TypeIndex;
use crate::state::table::TableEntry;
use crate::{HitShape, NetId, Overlap, PlayerId, Ray, RayHit, World};
use glam::Vec2;

pub(crate) struct Query<'a> {
    pub world: &'a World,
    pub targets: &'a mut TargetIndex,
    pub perspective: &'a mut dyn Perspective,
    pub shooter: PlayerId,
    pub accept: &'a dyn Fn(&World, NetId) -> bool,
}

impl Query<'_> {
    pub fn raycast(self, ray: Ray) -> Option<RayHit> {
        self.nearest(Sweep { ray, radius: 0.0 }, |shape| shape.cast(ray).map(|it| (it, ray.point_at(it))))
    }

    pub fn shape_cast(self, moving: HitShape, motion: Vec2) -> Option<RayHit> {
        let ray = Ray::new(moving.centre(), motion, motion.length());
        self.nearest(Sweep { ray, radius: moving.bounding_radius() }, |shape| {
            shape.cast_shape(&moving, motion)
        })
    }

    /// In no particular order.
    pub fn for_each_overlap(self, area: HitShape, mut found: impl FnMut(Overlap)) {
        let sweep = Sweep { ray: Ray::new(area.centre(), Vec2::X, 0.0), radius: area.bounding_radius() };
        self.visit(sweep, |_, object, shape| {
            if shape.overlaps(&area) {
                found(Overlap { object, shape });
            }
        });
    }

    /// A tie goes to the first in the world's order, however the targets were found.
    fn nearest(self, sweep: Sweep, cast: impl Fn(&HitShape) -> Option<(f32, Vec2)>) -> Option<RayHit> {
        let mut nearest: Option<(TypeIndex, RayHit)> = None;
        self.visit(sweep, |kind, object, shape| {
            let Some((distance, point)) = cast(&shape) else { return };
            if nearest
                .is_none_or(|(its_kind, it)| (distance, kind, object) < (it.distance, its_kind, it.object))
            {
                nearest = Some((kind, RayHit { object, distance, point, shape }));
            }
        });
        nearest.map(|(_, hit)| hit)
    }

    /// Gives the shape of each target that `sweep` may touch. Only objects that can still be hit count, so the dead
    /// neither take nor block a rewound shot.
    fn visit(self, sweep: Sweep, mut visit: impl FnMut(TypeIndex, NetId, HitShape)) {
        let Self { world, targets, perspective, shooter, accept } = self;
        let tests_all = perspective.wants_every_target(shooter);
        if !tests_all {
            targets.refresh(world, perspective);
        }
        let mut test = |kind: TypeIndex, entry: &TableEntry| {
            let now = world.hit_shape(kind, entry).filter(|_| accept(world, entry.id))?;
            // A shooter sees what it predicts at the tick of its input, which is now.
            let shape = match entry.is_predicted_by(shooter) {
                true => now,
                false => perspective
                    .as_seen(shooter, HitTarget { id: entry.id, kind, shape: now }, sweep)?
                    .carried(world, kind, shooter),
            };
            visit(kind, entry.id, shape);
            Some(())
        };
        // The index does not know how far a base has carried an object.
        let is_indexed = |kind| !tests_all && world.schema.object_type(kind).relative.is_none();
        if !tests_all {
            let near = targets.along(world, sweep).filter(|it| is_indexed(it.0));
            near.for_each(|(kind, entry)| _ = test(kind, entry));
        }
        for (kind, table) in world.hittable().filter(|it| !is_indexed(it.0)) {
            table.entries.iter().for_each(|entry| _ = test(kind, entry));
        }
    }
}
