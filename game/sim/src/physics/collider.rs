//! Colliders, and the narrow phase.

use super::{PropBody, PropKind, Pusher};
use crate::tuning::physics::MAX_TILES_PER_S;
use crate::tuning::physics::contact::{MARGIN_TILES, SLIVER_TILES};
use cinderkeep_engine::Vec2;
use parry2d::math::{Pose, Rotation};
use parry2d::query::ContactManifold;
use parry2d::query::details::{
    contact_manifold_ball_ball, contact_manifold_convex_ball, contact_manifold_cuboid_cuboid,
};
use parry2d::shape::{Ball, Cuboid};

#[derive(Clone, Copy)]
enum ColliderShape {
    Box(Cuboid),
    Disc(Ball),
}

/// A prop, a pusher or a piece of the map, at the start of a step.
#[derive(Clone, Copy)]
pub(super) struct Collider {
    shape: ColliderShape,
    pose: Pose,
    /// Half its axis-aligned bounding box.
    extent: Vec2,
    pub velocity: Vec2,
    /// The speculative margin: anything this near may be hit in this step.
    pub reach: f32,
}

/// The contact points of two shapes that touch, or may within the step.
#[derive(Clone, Copy)]
pub(super) struct Manifold {
    /// From the first shape toward the second.
    pub normal: Vec2,
    pub points: [Option<ContactPoint>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct ContactPoint {
    /// From the centre of each shape to its surface.
    pub arms: [Vec2; 2],
    /// Negative where they overlap.
    pub gap: f32,
}

impl Manifold {
    pub fn gap(&self) -> f32 {
        self.points.iter().flatten().fold(f32::MAX, |least, point| least.min(point.gap))
    }
}

impl Collider {
    pub fn fixed(centre: Vec2, half_size: Vec2) -> Self {
        let (shape, pose) = (ColliderShape::Box(Cuboid::new(half_size)), Pose::from_translation(centre));
        Self { shape, pose, extent: half_size, velocity: Vec2::ZERO, reach: 0.0 }
    }

    /// A fixed line, as a box with no thickness.
    pub fn segment(from: Vec2, to: Vec2) -> Self {
        let (along, length) = (to - from).normalize_and_length();
        let level = Self::fixed(from.midpoint(to), Vec2::X * length / 2.0);
        let pose = Pose::from_parts(level.centre(), Rotation::from_cos_sin_unchecked(along.x, along.y));
        Self { pose, extent: (to - from).abs() / 2.0, ..level }
    }

    /// Where the pusher was `earlier_s` before the end of the tick.
    pub fn of_pusher(pusher: &Pusher, earlier_s: f32, dt: f32) -> Self {
        let velocity = pusher.velocity.clamp_length_max(MAX_TILES_PER_S);
        let still = Self::fixed(pusher.centre - velocity * earlier_s, pusher.half_size);
        Self { velocity, reach: velocity.length() * dt, ..still }
    }

    pub fn of_prop(prop: &PropBody, dt: f32) -> Self {
        let (motion, half_size) = (&prop.motion, prop.kind.half_size());
        let (velocity, spin) = if motion.asleep { (Vec2::ZERO, 0.0) } else { (motion.velocity, motion.spin) };
        let square = Cuboid::new(Vec2::splat(half_size));
        let (shape, facing, corner_speed) = match prop.kind {
            PropKind::Crate | PropKind::Keg => {
                (ColliderShape::Box(square), motion.angle.direction(), spin.abs() * half_size)
            }
            PropKind::Orb => (ColliderShape::Disc(Ball::new(half_size)), Vec2::X, 0.0),
        };
        Self {
            shape,
            pose: Pose::from_parts(motion.position, Rotation::from_cos_sin_unchecked(facing.x, facing.y)),
            extent: Vec2::splat(half_size * facing.abs().element_sum()),
            velocity,
            reach: MARGIN_TILES + (velocity.length() + corner_speed) * dt,
        }
    }

    pub fn centre(&self) -> Vec2 {
        self.pose.translation
    }

    /// Its bounding box, grown by its reach.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        (self.centre() - self.extent - self.reach, self.centre() + self.extent + self.reach)
    }

    pub fn is_near(&self, other: &Self) -> bool {
        let apart = (self.centre() - other.centre()).abs() - self.extent - other.extent;
        apart.x.max(apart.y) <= self.reach + other.reach
    }

    /// `None` if they are out of each other's reach.
    pub fn collide(&self, other: &Self) -> Option<Manifold> {
        let (relative, reach) = (self.pose.inv_mul(&other.pose), self.reach + other.reach);
        let mut found = ContactManifold::<(), ()>::new();
        match (&self.shape, &other.shape) {
            (ColliderShape::Box(first), ColliderShape::Box(second)) => {
                contact_manifold_cuboid_cuboid(&relative, first, second, reach, &mut found);
            }
            (ColliderShape::Box(first), ColliderShape::Disc(second)) => {
                contact_manifold_convex_ball(&relative, first, second, None, None, reach, &mut found, false);
            }
            (ColliderShape::Disc(first), ColliderShape::Box(second)) => {
                let inverse = relative.inverse();
                contact_manifold_convex_ball(&inverse, second, first, None, None, reach, &mut found, true);
            }
            (ColliderShape::Disc(first), ColliderShape::Disc(second)) => {
                contact_manifold_ball_ball(&relative, first, second, reach, &mut found);
            }
        }
        let is_sliver = matches!(&found.points[..], [first, second]
            if (first.local_p1 - second.local_p1).perp_dot(found.local_n1).abs() < SLIVER_TILES);
        // The end of a segment is a face of no length, which a box must not pass.
        let is_at_tip = matches!(self.shape, ColliderShape::Box(it) if it.half_extents.y == 0.0)
            && found.local_n1.x.abs() > 0.5;
        if found.points.is_empty() || is_sliver && !is_at_tip {
            return None;
        }
        let point = |index: usize| {
            let point = found.points.get(index)?;
            let arms = [self.pose.rotation * point.local_p1, other.pose.rotation * point.local_p2];
            Some(ContactPoint { arms, gap: point.dist })
        };
        Some(Manifold { normal: self.pose.rotation * found.local_n1, points: [point(0), point(1)] })
    }
}
