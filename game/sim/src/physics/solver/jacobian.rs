//! One row of a constraint: a direction in which two bodies push on each other.

use super::{SolverBody, Twist};
use cinderkeep_engine::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Jacobian {
    direction: Vec2,
    /// The torque on each body from a unit of force.
    lever_arms: [f32; 2],
    /// The effective mass: the impulse that changes the relative speed by one.
    pub mass: f32,
    /// The accumulated impulse of the current substep.
    pub impulse: f32,
}

impl Jacobian {
    /// Along `direction`, at the end of each body's arm.
    pub fn at_point(arms: [Vec2; 2], direction: Vec2, pair: &[SolverBody; 2]) -> Self {
        Self::new(direction, [arms[0].perp_dot(direction), arms[1].perp_dot(direction)], pair)
    }

    pub fn angular(pair: &[SolverBody; 2]) -> Self {
        Self::new(Vec2::ZERO, [1.0; 2], pair)
    }

    fn new(direction: Vec2, lever_arms: [f32; 2], pair: &[SolverBody; 2]) -> Self {
        let axis = Self { direction, lever_arms, ..Self::default() };
        Self { mass: 1.0 / axis.coupling(&axis, pair), ..axis }
    }

    /// How much a unit of impulse along `other` changes the speed along this one.
    pub fn coupling(&self, other: &Self, [first, second]: &[SolverBody; 2]) -> f32 {
        (first.inverse_mass + second.inverse_mass) * self.direction.dot(other.direction)
            + first.inverse_inertia * self.lever_arms[0] * other.lever_arms[0]
            + second.inverse_inertia * self.lever_arms[1] * other.lever_arms[1]
    }

    /// The relative speed along it. Positive if the bodies separate.
    #[inline(always)]
    pub fn speed(&self, pair: &[SolverBody; 2]) -> f32 {
        self.measure(pair[0].velocity, pair[1].velocity)
    }

    /// The relative displacement along it since the start of the step.
    #[inline(always)]
    pub fn travel(&self, pair: &[SolverBody; 2]) -> f32 {
        self.measure(pair[0].travel, pair[1].travel)
    }

    #[inline(always)]
    fn measure(&self, first: Twist, second: Twist) -> f32 {
        (second.linear - first.linear).dot(self.direction) + second.angular * self.lever_arms[1]
            - first.angular * self.lever_arms[0]
    }

    /// Changes the substep's impulse to `impulse`.
    #[inline(always)]
    pub fn set_impulse(&mut self, impulse: f32, pair: &mut [SolverBody; 2]) {
        self.apply(impulse - self.impulse, pair);
        self.impulse = impulse;
    }

    /// Applies the last substep's impulse again.
    #[inline(always)]
    pub fn warm_start(&self, pair: &mut [SolverBody; 2]) {
        self.apply(self.impulse, pair);
    }

    /// Brings the speed as near to `speed` as an impulse within ±`limit` can.
    #[inline(always)]
    pub fn solve_friction(&mut self, speed: f32, limit: f32, pair: &mut [SolverBody; 2]) {
        let wanted = self.impulse + (speed - self.speed(pair)) * self.mass;
        self.set_impulse(wanted.max(-limit).min(limit), pair);
    }

    #[inline(always)]
    fn apply(&self, impulse: f32, [first, second]: &mut [SolverBody; 2]) {
        first.velocity.linear -= self.direction * (impulse * first.inverse_mass);
        first.velocity.angular -= self.lever_arms[0] * impulse * first.inverse_inertia;
        second.velocity.linear += self.direction * (impulse * second.inverse_mass);
        second.velocity.angular += self.lever_arms[1] * impulse * second.inverse_inertia;
    }
}
