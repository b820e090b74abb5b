//! Hit shapes, and tests of rays and other shapes against them.

use crate::{Angle, NetId};
use glam::Vec2;
use parry2d::math::{Pose, Rotation};
use parry2d::query::{RayCast, ShapeCastOptions, cast_shapes, intersection_test};
use parry2d::shape::{Ball, Capsule, Cuboid, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Geometry {
    Circle { radius: f32 },
    Capsule { half_length: f32, radius: f32 },
    Rectangle { half_size: Vec2 },
}

impl Geometry {
    fn with_parry<T>(self, test: impl FnOnce(&dyn Shape) -> T) -> T {
        match self {
            Self::Circle { radius } => test(&Ball::new(radius)),
            Self::Capsule { half_length, radius } => test(&Capsule::new_y(half_length, radius)),
            Self::Rectangle { half_size } => test(&Cuboid::new(half_size)),
        }
    }
}

/// Where an object can be hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitShape {
    centre: Vec2,
    rotation: Angle,
    geometry: Geometry,
}

impl HitShape {
    fn new(centre: Vec2, geometry: Geometry) -> Self {
        Self { centre, rotation: Angle::default(), geometry }
    }

    /// A disc.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::new(centre, Geometry::Circle { radius })
    }

    /// An upright capsule, `half_height` from its centre to its tip.
    pub fn capsule(centre: Vec2, half_height: f32, radius: f32) -> Self {
        Self::new(centre, Geometry::Capsule { half_length: (half_height - radius).max(0.0), radius })
    }

    /// An upright rectangle.
    pub fn rectangle(centre: Vec2, half_size: Vec2) -> Self {
        Self::new(centre, Geometry::Rectangle { half_size })
    }

    /// The same shape, turned about its centre.
    #[must_use]
    pub fn rotated(self, rotation: Angle) -> Self {
        Self { rotation: self.rotation + rotation, ..self }
    }

    /// The shape's centre.
    pub fn centre(&self) -> Vec2 {
        self.centre
    }

    /// The point of the shape that lies furthest in `direction`. Sweep that to draw the outline.
    pub fn furthest_point(&self, direction: Angle) -> Vec2 {
        let local = (direction - self.rotation).direction();
        let point = match self.geometry {
            Geometry::Circle { radius } => local * radius,
            Geometry::Capsule { half_length, radius } => {
                Vec2::Y * half_length.copysign(local.y) + local * radius
            }
            Geometry::Rectangle { half_size } => half_size.copysign(local),
        };
        self.centre + self.rotation.direction().rotate(point)
    }

    /// How far along `ray` it enters the shape: 0 from inside, `None` for a miss.
    pub fn cast(&self, ray: Ray) -> Option<f32> {
        let (bound, (along, across)) = (self.bounding_radius(), ray.closest_approach(self.centre));
        // Written so that NaN anywhere is a miss.
        let may_hit = across <= bound && along - bound <= ray.length;
        if !may_hit {
            return None;
        }
        // Starting near the shape keeps parry's iterative casts precise at any range.
        let skipped = (along - bound).max(0.0);
        let inverse_rotation = (Angle::default() - self.rotation).direction();
        let local = parry2d::query::Ray::new(
            inverse_rotation.rotate(ray.point_at(skipped) - self.centre),
            inverse_rotation.rotate(ray.direction),
        );
        let rest = ray.length - skipped;
        let distance = match self.geometry {
            Geometry::Circle { radius } => Ball::new(radius).cast_local_ray(&local, rest, true),
            Geometry::Capsule { half_length, radius } => {
                Capsule::new_y(half_length, radius).cast_local_ray(&local, rest, true)
            }
            Geometry::Rectangle { half_size } => Cuboid::new(half_size).cast_local_ray(&local, rest, true),
        };
        distance.map(|distance| skipped + distance)
    }

    /// Whether the two touch.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.may_meet(other, Ray::new(other.centre, Vec2::X, 0.0))
            && self
                .with_parry(other, |[own, other]| intersection_test(&own.0, own.1, &other.0, other.1))
                .is_ok_and(|it| it.intersecting)
    }

    /// How far `moving` gets along `motion` before it touches this shape, and where they touch. The distance is 0
    /// if they overlap from the start.
    pub fn cast_shape(&self, moving: &Self, motion: Vec2) -> Option<(f32, Vec2)> {
        let ray = Ray::new(moving.centre, motion, motion.length());
        if !self.may_meet(moving, ray) {
            return None;
        }
        let reach = self.bounding_radius() + moving.bounding_radius();
        let skipped = (ray.closest_approach(self.centre).0 - reach).max(0.0);
        let options = ShapeCastOptions::with_max_time_of_impact(ray.length - skipped);
        let hit = self.with_parry(&moving.moved(ray.direction * skipped), |[own, moving]| {
            cast_shapes(&own.0, Vec2::ZERO, own.1, &moving.0, ray.direction, moving.1, options)
        });
        let hit = hit.ok()??;
        Some((skipped + hit.time_of_impact, self.centre + self.rotation.direction().rotate(hit.witness1)))
    }

    /// Compares bounding circles, as that of `other` moves along `ray`. NaN or an infinite size anywhere is a miss.
    fn may_meet(&self, other: &Self, ray: Ray) -> bool {
        let reach = self.bounding_radius() + other.bounding_radius();
        reach.is_finite() && ray.length >= 0.0 && ray.closest_approach(self.centre).1 <= reach
    }

    /// Gives both to parry with this one at the origin, which keeps its tests precise anywhere on a map.
    fn with_parry<T>(&self, other: &Self, test: impl FnOnce([(Pose, &dyn Shape); 2]) -> T) -> T {
        let pose = |shape: &Self| {
            let Vec2 { x: cos, y: sin } = shape.rotation.direction();
            Pose::from_parts(shape.centre - self.centre, Rotation::from_cos_sin_unchecked(cos, sin))
        };
        self.geometry.with_parry(|own| {
            other.geometry.with_parry(|theirs| test([(pose(self), own), (pose(other), theirs)]))
        })
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    pub(crate) fn to_numbers(self) -> [f32; 6] {
        let [tag, first, second] = match self.geometry {
            Geometry::Circle { radius } => [0.0, radius, 0.0],
            Geometry::Capsule { half_length, radius } => [1.0, radius, half_length],
            Geometry::Rectangle { half_size } => [2.0, half_size.x, half_size.y],
        };
        [self.centre.x, self.centre.y, self.rotation.radians(), tag, first, second]
    }

    pub(crate) fn from_numbers([x, y, radians, tag, first, second]: [f32; 6]) -> Self {
        let geometry = match tag as u8 {
            0 => Geometry::Circle { radius: first },
            1 => Geometry::Capsule { half_length: second, radius: first },
            _ => Geometry::Rectangle { half_size: Vec2::new(first, second) },
        };
        Self { centre: Vec2::new(x, y), rotation: Angle::from_radians(radians), geometry }
    }

    pub(crate) fn bounding_radius(&self) -> f32 {
        match self.geometry {
            Geometry::Circle { radius } => radius,
            Geometry::Capsule { half_length, radius } => half_length + radius,
            Geometry::Rectangle { half_size } => half_size.length(),
        }
    }

    /// Interpolates the position and rotation, like smooth fields, and keeps the earlier geometry, like others.
    #[cfg(feature = "lag-compensation")]
    pub(crate) fn blend(self, to: Self, alpha: f32) -> Self {
        Self {
            centre: self.centre.lerp(to.centre, alpha),
            rotation: self.rotation.lerp(to.rotation, alpha),
            ..self
        }
    }
}

/// A straight line of limited length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    /// How far it reaches. Shorten it to the first wall before testing hit shapes.
    pub length: f32,
}

impl Ray {
    /// The ray from `origin` along `direction`, which need not be a unit vector. Zero means +x.
    pub fn new(origin: Vec2, direction: Vec2, length: f32) -> Self {
        Self { origin, direction: direction.normalize_or(Vec2::X), length }
    }

    /// The point `distance` along the ray.
    pub fn point_at(&self, distance: f32) -> Vec2 {
        self.origin + self.direction * distance
    }

    /// How far along the ray it comes closest to `point`, and how close.
    pub(crate) fn closest_approach(&self, point: Vec2) -> (f32, f32) {
        let along = (point - self.origin).dot(self.direction).min(self.length).max(0.0);
        (along, self.point_at(along).distance(point))
    }
}

/// What a raycast or a shape cast struck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The object. [`World::cast`](crate::World::cast) gives it a type.
    pub object: NetId,
    /// How far along the ray.
    pub distance: f32,
    /// Where the ray entered the shape, or the cast shape touched it.
    pub point: Vec2,
    /// The shape as it was tested, which with lag compensation is not where the object is now.
    pub shape: HitShape,
}

/// An object that [`Context::overlap`](crate::Context::overlap) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The object. [`World::cast`](crate::World::cast) gives it a type.
    pub object: NetId,
    /// The shape as it was tested, which with lag compensation is not where the object is now.
    pub shape: HitShape,
}
