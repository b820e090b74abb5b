//! Axis-aligned bounding boxes for hit shapes.

use super::Sweep;
use crate::HitShape;
use glam::Vec2;

/// A margin for rounding errors, which differ between testing the box and testing the shape.
const SLACK: f32 = 1.01;

/// Bounds some shapes and any blend of two of them: a box around their centres, grown by a radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HitBounds {
    min: Vec2,
    max: Vec2,
    radius: f32,
}

impl HitBounds {
    pub const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN, radius: 0.0 };

    /// Nothing hits a shape whose centre is not finite.
    pub fn of(shape: Option<HitShape>) -> Self {
        let Some(shape) = shape.filter(|it| it.centre().is_finite()) else { return Self::EMPTY };
        Self { min: shape.centre(), max: shape.centre(), radius: shape.bounding_radius() * SLACK }
    }

    pub fn of_sweep(Sweep { ray, radius }: Sweep) -> Self {
        // An infinite ray along an axis would end at NaN.
        let end = ray.point_at(ray.length.clamp(0.0, f32::MAX));
        Self { min: ray.origin.min(end), max: ray.origin.max(end), radius }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            radius: self.radius.max(other.radius),
        }
    }

    pub fn corners(self) -> (Vec2, Vec2) {
        (self.min - self.radius, self.max + self.radius)
    }

    /// Whether the sweep passes through, if its ray goes on for ever both ways.
    pub fn is_in_line_with(self, Sweep { ray, radius }: Sweep) -> bool {
        let (min, max) = Self { radius: self.radius + radius, ..self }.corners();
        let across = ray.direction.perp();
        let offset = (self.min.midpoint(self.max) - ray.origin).dot(across).abs();
        offset * 2.0 <= (max - min).dot(across.abs()) || self.radius.is_infinite()
    }
}
