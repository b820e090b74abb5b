//! One direction in which two bodies push on each other.

use super::{Body, Twist};
use cinderkeep_engine::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Axis {
    direction: Vec2,
    /// The torque on each body from a unit of force.
    levers: [f32; 2],
    /// The impulse that changes the speed along it by one.
    pub mass: f32,
    /// What it gives in the current substep.
    pub impulse: f32,
}

impl Axis {
    /// Along `direction`, at the end of each body's arm.
    pub fn through(arms: [Vec2; 2], direction: Vec2, pair: &[Body; 2]) -> Self {
        Self::new(direction, [arms[0].perp_dot(direction), arms[1].perp_dot(direction)], pair)
    }

    /// A pure torque.
    pub fn turning(pair: &[Body; 2]) -> Self {
        Self::new(Vec2::ZERO, [1.0; 2], pair)
    }

    fn new(direction: Vec2, levers: [f32; 2], pair: &[Body; 2]) -> Self {
        let axis = Self { direction, levers, ..Self::default() };
        Self { mass: 1.0 / axis.coupling(&axis, pair), ..axis }
    }

    /// How much a unit of impulse along `other` changes the speed along this one.
    pub fn coupling(&self, other: &Self, [first, second]: &[Body; 2]) -> f32 {
        (first.inverse_mass + second.inverse_mass) * self.direction.dot(other.direction)
            + first.inverse_inertia * self.levers[0] * other.levers[0]
            + second.inverse_inertia * self.levers[1] * other.levers[1]
    }

    /// How fast the second body leaves the first.
    #[inline(always)]
    pub fn speed(&self, pair: &[Body; 2]) -> f32 {
        self.measure(pair[0].velocity, pair[1].velocity)
    }

    /// How far the second body has left the first since the start of the step.
    #[inline(always)]
    pub fn travel(&self, pair: &[Body; 2]) -> f32 {
        self.measure(pair[0].travel, pair[1].travel)
    }

    #[inline(always)]
    fn measure(&self, first: Twist, second: Twist) -> f32 {
        (second.linear - first.linear).dot(self.direction) + second.angular * self.levers[1]
            - first.angular * self.levers[0]
    }

    /// Changes the substep's impulse to `impulse`.
    #[inline(always)]
    pub fn give(&mut self, impulse: f32, pair: &mut [Body; 2]) {
        self.apply(impulse - self.impulse, pair);
        self.impulse = impulse;
    }

    /// Gives the last substep's impulse again.
    #[inline(always)]
    pub fn repeat(&self, pair: &mut [Body; 2]) {
        self.apply(self.impulse, pair);
    }

    /// Brings the speed as near to `speed` as an impulse within ±`limit` can.
    #[inline(always)]
    pub fn drag(&mut self, speed: f32, limit: f32, pair: &mut [Body; 2]) {
        self.give((self.impulse + (speed - self.speed(pair)) * self.mass).max(-limit).min(limit), pair);
    }

    #[inline(always)]
    fn apply(&self, impulse: f32, [first, second]: &mut [Body; 2]) {
        first.velocity.linear -= self.direction * (impulse * first.inverse_mass);
        first.velocity.angular -= self.levers[0] * impulse * first.inverse_inertia;
        second.velocity.linear += self.direction * (impulse * second.inverse_mass);
        second.velocity.angular += self.levers[1] * impulse * second.inverse_inertia;
    }
}
