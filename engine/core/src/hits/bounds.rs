//! Upright boxes that hit shapes stay within.

use crate::{HitShape, Ray};
use glam::Vec2;

/// Makes up for rounding, which differs between a test of the box and one of the shape.
const SLACK: f32 = 1.01;

/// All that some shapes cover, and any blend of two of them: a box of centres, and a radius round it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    least: Vec2,
    greatest: Vec2,
    radius: f32,
}

impl Bounds {
    pub const EMPTY: Self = Self { least: Vec2::MAX, greatest: Vec2::MIN, radius: 0.0 };

    /// Nothing hits a shape whose centre is no number.
    pub fn of(shape: HitShape) -> Self {
        let (centre, radius) = (shape.centre(), shape.bounding_radius() * SLACK);
        if centre.is_finite() { Self { least: centre, greatest: centre, radius } } else { Self::EMPTY }
    }

    pub fn of_ray(ray: Ray) -> Self {
        // An endless ray along an axis would end at NaN.
        let end = ray.point_at(ray.length.clamp(0.0, f32::MAX));
        Self { least: ray.origin.min(end), greatest: ray.origin.max(end), radius: 0.0 }
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            radius: self.radius.max(other.radius),
        }
    }

    pub fn corners(self) -> (Vec2, Vec2) {
        (self.least - self.radius, self.greatest + self.radius)
    }

    /// Whether the line of `ray` passes through, at any distance.
    pub fn is_in_line_with(self, ray: Ray) -> bool {
        let (least, greatest) = self.corners();
        let across = ray.direction.perp();
        let offset = (self.least.midpoint(self.greatest) - ray.origin).dot(across).abs();
        offset * 2.0 <= (greatest - least).dot(across.abs()) || self.radius.is_infinite()
    }
}
