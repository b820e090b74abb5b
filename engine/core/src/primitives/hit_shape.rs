//! Hit shapes, and ray tests against them.

use crate::{Angle, NetId};
use glam::Vec2;
use parry2d::query::RayCast;
use parry2d::shape::{Ball, Capsule, Cuboid};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Geometry {
    Circle { radius: f32 },
    Capsule { half_length: f32, radius: f32 },
    Rectangle { half_size: Vec2 },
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

/// What a raycast struck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The object. [`World::cast`](crate::World::cast) gives it a type.
    pub object: NetId,
    /// How far along the ray.
    pub distance: f32,
    /// Where the ray entered the shape.
    pub point: Vec2,
    /// The shape as it was tested, which with lag compensation is not where the object is now.
    pub shape: HitShape,
}
