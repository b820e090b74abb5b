//! One contact's constraints: non-penetration, friction, rolling resistance and restitution.

use super::SolverBody;
use super::jacobian::Jacobian;
use crate::physics::contacts::Contact;
use crate::tuning::physics::BOUNCE_TILES_PER_S;
use crate::tuning::physics::solver::*;

/// A contact's spring and damper, integrated implicitly over one substep.
pub(super) struct Spring {
    pub substep_s: f32,
    /// The speed at which a tile of overlap comes apart.
    recovery_per_s: f32,
    /// The soft constraint's mass scale: the share of a rigid contact's impulse that it applies.
    mass_scale: f32,
}

impl Spring {
    pub fn new(substep_s: f32) -> Self {
        let phase = SPRING_RADIANS_PER_S * substep_s;
        let damping = 2.0 * DAMPING_RATIO + phase;
        Self {
            substep_s,
            recovery_per_s: SPRING_RADIANS_PER_S / damping,
            mass_scale: 1.0 - 1.0 / (1.0 + phase * damping),
        }
    }

    /// The impulse in each substep of a contact that rests at this gap.
    fn load(&self, gap: f32, mass: f32) -> f32 {
        (-gap).clamp(0.0, LOADED_TILES) * mass * SPRING_RADIANS_PER_S * SPRING_RADIANS_PER_S * self.substep_s
    }
}

#[derive(Clone, Copy, Default)]
struct ConstraintPoint {
    normal: Jacobian,
    tangent: Jacobian,
    /// At the start of the step.
    gap: f32,
    /// Also at the start of the step.
    closing_speed: f32,
    /// The least speed along the normal that this substep allows.
    normal_target: f32,
    /// The speed along the tangent that undoes its slip.
    tangent_target: f32,
    /// 1 while there is a gap, and else the spring's.
    mass_scale: f32,
    /// Along the normal, in one substep.
    max_impulse: f32,
    /// Along the normal, in all substeps so far.
    total_impulse: f32,
}

impl ConstraintPoint {
    #[inline(always)]
    fn bound(&self, impulse: f32) -> f32 {
        impulse.max(0.0).min(self.max_impulse)
    }

    /// The impulse along the normal that would satisfy it if nothing else changed.
    #[inline(always)]
    fn wanted(&self, pair: &[SolverBody; 2]) -> f32 {
        self.mass_scale
            * (self.normal.impulse + (self.normal_target - self.normal.speed(pair)) * self.normal.mass)
    }
}

pub(super) struct Constraint {
    pub bodies: [usize; 2],
    points: [ConstraintPoint; 2],
    count: usize,
    coupling: f32,
    rolling: Jacobian,
    friction: f32,
    bounce: f32,
    rolling_drag_tiles: f32,
}

impl Constraint {
    pub fn new(contact: &Contact, bodies: &[SolverBody], spring: &Spring) -> Self {
        let Contact { other, prop, manifold, friction, bounce, rolling_drag_tiles, .. } = *contact;
        let pair = [bodies[other], bodies[prop]];
        let count = manifold.points.iter().flatten().count();
        let max_impulse = contact.max_force * spring.substep_s / count as f32;
        let mut points = [ConstraintPoint::default(); 2];
        for (point, found) in points.iter_mut().zip(manifold.points.iter().flatten()) {
            point.normal = Jacobian::at_point(found.arms, manifold.normal, &pair);
            point.tangent = Jacobian::at_point(found.arms, manifold.normal.perp(), &pair);
            point.normal.impulse = spring.load(found.gap, point.normal.mass).min(max_impulse);
            point.max_impulse = max_impulse;
            (point.gap, point.closing_speed) = (found.gap, -point.normal.speed(&pair));
        }
        let coupling = points[0].normal.coupling(&points[1].normal, &pair);
        let rolling = Jacobian::angular(&pair);
        Self { bodies: [other, prop], points, count, coupling, rolling, friction, bounce, rolling_drag_tiles }
    }

    pub fn begin_substep(&mut self, pair: &mut [SolverBody; 2], spring: &Spring) {
        for point in &mut self.points[..self.count] {
            let gap = point.gap + point.normal.travel(pair);
            (point.normal_target, point.mass_scale) = if gap > 0.0 {
                (-gap / spring.substep_s, 1.0)
            } else {
                ((-gap * spring.recovery_per_s).min(SEPARATION_TILES_PER_S), spring.mass_scale)
            };
            let slip = point.tangent.travel(pair);
            point.tangent_target = if slip.abs() < GRIP_TILES { -slip * GRIP_PER_S } else { 0.0 };
            point.normal.warm_start(pair);
            point.tangent.warm_start(pair);
        }
        self.rolling.warm_start(pair);
    }

    /// Solves non-penetration. Two points are solved as a block, or a flat landing would spin.
    #[inline(always)]
    pub fn solve_normal(&mut self, pair: &mut [SolverBody; 2]) {
        let [first, second] = &mut self.points;
        if self.count == 1 {
            return first.normal.set_impulse(first.bound(first.wanted(pair)), pair);
        }
        // Each point's impulse if the other had none, and how much it falls for each unit of the other's.
        let first_relief = first.mass_scale * first.normal.mass * self.coupling;
        let second_relief = second.mass_scale * second.normal.mass * self.coupling;
        let first_alone = first.wanted(pair) + first_relief * second.normal.impulse;
        let second_alone = second.wanted(pair) + second_relief * first.normal.impulse;
        let independence = (1.0 - first_relief * second_relief).max(f32::EPSILON);
        let second_share = second.bound((second_alone - second_relief * first_alone) / independence);
        first.normal.set_impulse(first.bound(first_alone - first_relief * second_share), pair);
        second.normal.set_impulse(second.bound(second_alone - second_relief * first.normal.impulse), pair);
    }

    /// Solves non-penetration, friction and rolling resistance.
    #[inline(always)]
    pub fn solve(&mut self, pair: &mut [SolverBody; 2]) {
        self.solve_normal(pair);
        for point in &mut self.points[..self.count] {
            point.tangent.solve_friction(point.tangent_target, self.friction * point.normal.impulse, pair);
        }
        if self.rolling_drag_tiles > 0.0 {
            self.rolling.solve_friction(0.0, self.rolling_drag_tiles * self.points[0].normal.impulse, pair);
        }
    }

    pub fn end_substep(&mut self) {
        for point in &mut self.points {
            point.total_impulse += point.normal.impulse;
        }
    }

    pub fn total_impulse(&self) -> f32 {
        self.points[0].total_impulse + self.points[1].total_impulse
    }

    /// Sets the targets for the restitution pass of [`Self::solve_normal`]. False if the contact does not bounce.
    pub fn begin_bounce(&mut self) -> bool {
        let is_struck =
            |point: &ConstraintPoint| point.total_impulse > 0.0 && point.closing_speed > BOUNCE_TILES_PER_S;
        for point in &mut self.points {
            point.normal_target = self.bounce * point.closing_speed;
            point.max_impulse = if is_struck(point) { f32::INFINITY } else { 0.0 };
            (point.normal.impulse, point.mass_scale) = (0.0, 1.0);
        }
        self.bounce > 0.0 && self.points.iter().any(is_struck)
    }
}
