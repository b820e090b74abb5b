//! Angles that are the same on every platform.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

const STEPS_PER_TURN: f32 = 65_536.0;

/// A direction, in 65,536ths of a turn from +x toward +y.
///
/// As a `smooth` field it interpolates the short way round. `precision`, in turns, makes it
/// coarser, to the nearest power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub(crate) u16);

impl Angle {
    /// The angle nearest to `turns`, of any size or sign.
    pub fn from_turns(turns: f32) -> Self {
        Self((turns * STEPS_PER_TURN).round() as i64 as u16)
    }

    /// The angle nearest to `radians`.
    pub fn from_radians(radians: f32) -> Self {
        Self::from_turns(radians / TAU)
    }

    /// The angle nearest to `degrees`.
    pub fn from_degrees(degrees: f32) -> Self {
        Self::from_turns(degrees / 360.0)
    }

    /// The direction of `vector`; +x for the zero vector.
    pub fn of(vector: Vec2) -> Self {
        // Adding zero turns −0 into +0, which `atan2` would otherwise take for left.
        Self::from_radians(libm::atan2f(vector.y, vector.x + 0.0))
    }

    /// From −π up to π.
    pub fn radians(self) -> f32 {
        f32::from(self.0 as i16) / STEPS_PER_TURN * TAU
    }

    /// From −180 up to 180.
    pub fn degrees(self) -> f32 {
        f32::from(self.0 as i16) / STEPS_PER_TURN * 360.0
    }

    /// The unit vector in this direction.
    pub fn direction(self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.radians());
        Vec2::new(cos, sin)
    }

    /// The angle a share `alpha` of the short way from this one to `to`.
    pub fn lerp(self, to: Angle, alpha: f32) -> Angle {
        let steps = f32::from((to - self).0 as i16) * alpha;
        self + Angle(steps.round() as i32 as u16)
    }
}

impl std::ops::Add for Angle {
    type Output = Angle;

    fn add(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_add(other.0))
    }
}

impl std::ops::Sub for Angle {
    type Output = Angle;

    fn sub(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zero_vector_points_right_whatever_its_signs() {
        assert_eq!([Vec2::ZERO, -Vec2::ZERO].map(Angle::of), [Angle::default(); 2]);
    }
}
