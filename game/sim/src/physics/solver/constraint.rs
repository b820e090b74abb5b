//! The impulses of one contact: pressure, friction, rolling drag and bounce.

use super::Body;
use super::axis::Axis;
use crate::physics::contacts::Contact;
use crate::tuning::physics::BOUNCE_TILES_PER_S;
use crate::tuning::physics::solver::*;

/// A contact's spring and damper, integrated implicitly over one substep.
pub(super) struct Spring {
    pub substep_s: f32,
    /// The speed at which a tile of overlap comes apart.
    recovery_per_s: f32,
    /// The share of a rigid contact's impulse that an overlapping one gives.
    firmness: f32,
}

impl Spring {
    pub fn new(substep_s: f32) -> Self {
        let phase = SPRING_RADIANS_PER_S * substep_s;
        let damping = 2.0 * DAMPING_RATIO + phase;
        Self {
            substep_s,
            recovery_per_s: SPRING_RADIANS_PER_S / damping,
            firmness: 1.0 - 1.0 / (1.0 + phase * damping),
        }
    }

    /// The impulse in each substep of a contact that rests at this gap.
    fn load(&self, gap: f32, mass: f32) -> f32 {
        (-gap).clamp(0.0, LOADED_TILES) * mass * SPRING_RADIANS_PER_S * SPRING_RADIANS_PER_S * self.substep_s
    }
}

#[derive(Clone, Copy, Default)]
struct Point {
    normal: Axis,
    tangent: Axis,
    /// At the start of the step.
    gap: f32,
    /// Likewise.
    closing_speed: f32,
    /// The least speed along the normal that this substep allows.
    parting_speed: f32,
    /// The speed along the tangent that takes back its slip.
    gripping_speed: f32,
    /// The share of a rigid contact's impulse that it gives.
    firmness: f32,
    /// Along the normal, in one substep.
    max_impulse: f32,
    /// Along the normal, in all substeps so far.
    total_impulse: f32,
}

impl Point {
    #[inline(always)]
    fn bound(&self, impulse: f32) -> f32 {
        impulse.max(0.0).min(self.max_impulse)
    }

    /// The impulse along the normal that would satisfy it if nothing else changed.
    #[inline(always)]
    fn wanted(&self, pair: &[Body; 2]) -> f32 {
        self.firmness
            * (self.normal.impulse + (self.parting_speed - self.normal.speed(pair)) * self.normal.mass)
    }
}

pub(super) struct Constraint {
    pub bodies: [usize; 2],
    points: [Point; 2],
    count: usize,
    coupling: f32,
    rolling: Axis,
    friction: f32,
    bounce: f32,
    rolling_drag_tiles: f32,
}

impl Constraint {
    pub fn new(contact: &Contact, bodies: &[Body], spring: &Spring) -> Self {
        let Contact { other, solid, manifold, friction, bounce, rolling_drag_tiles, .. } = *contact;
        let pair = [bodies[other], bodies[solid]];
        let count = manifold.points.iter().flatten().count();
        let max_impulse = contact.max_force * spring.substep_s / count as f32;
        let mut points = [Point::default(); 2];
        for (point, found) in points.iter_mut().zip(manifold.points.iter().flatten()) {
            point.normal = Axis::through(found.arms, manifold.normal, &pair);
            point.tangent = Axis::through(found.arms, manifold.normal.perp(), &pair);
            point.normal.impulse = spring.load(found.gap, point.normal.mass).min(max_impulse);
            point.max_impulse = max_impulse;
            (point.gap, point.closing_speed) = (found.gap, -point.normal.speed(&pair));
        }
        let coupling = points[0].normal.coupling(&points[1].normal, &pair);
        let rolling = Axis::turning(&pair);
        Self {
            bodies: [other, solid],
            points,
            count,
            coupling,
            rolling,
            friction,
            bounce,
            rolling_drag_tiles,
        }
    }

    pub fn begin_substep(&mut self, pair: &mut [Body; 2], spring: &Spring) {
        for point in &mut self.points[..self.count] {
            let gap = point.gap + point.normal.travel(pair);
            (point.parting_speed, point.firmness) = if gap > 0.0 {
                (-gap / spring.substep_s, 1.0)
            } else {
                ((-gap * spring.recovery_per_s).min(SEPARATION_TILES_PER_S), spring.firmness)
            };
            let slip = point.tangent.travel(pair);
            point.gripping_speed = if slip.abs() < GRIP_TILES { -slip * GRIP_PER_S } else { 0.0 };
            point.normal.repeat(pair);
            point.tangent.repeat(pair);
        }
        self.rolling.repeat(pair);
    }

    /// Keeps the bodies out of each other. Two points are solved as one, or a flat landing would spin.
    #[inline(always)]
    pub fn press(&mut self, pair: &mut [Body; 2]) {
        let [first, second] = &mut self.points;
        if self.count == 1 {
            return first.normal.give(first.bound(first.wanted(pair)), pair);
        }
        // What each would give without the other, and how much less for each unit that the other gives.
        let first_relief = first.firmness * first.normal.mass * self.coupling;
        let second_relief = second.firmness * second.normal.mass * self.coupling;
        let first_alone = first.wanted(pair) + first_relief * second.normal.impulse;
        let second_alone = second.wanted(pair) + second_relief * first.normal.impulse;
        let independence = (1.0 - first_relief * second_relief).max(f32::EPSILON);
        let second_share = second.bound((second_alone - second_relief * first_alone) / independence);
        first.normal.give(first.bound(first_alone - first_relief * second_share), pair);
        second.normal.give(second.bound(second_alone - second_relief * first.normal.impulse), pair);
    }

    /// Keeps the bodies from sinking into, sliding along and rolling over each other.
    #[inline(always)]
    pub fn resist(&mut self, pair: &mut [Body; 2]) {
        self.press(pair);
        for point in &mut self.points[..self.count] {
            point.tangent.drag(point.gripping_speed, self.friction * point.normal.impulse, pair);
        }
        if self.rolling_drag_tiles > 0.0 {
            self.rolling.drag(0.0, self.rolling_drag_tiles * self.points[0].normal.impulse, pair);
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

    /// Makes [`Self::press`] part the bodies at the speed of their bounce. False if there is none.
    pub fn begin_bounce(&mut self) -> bool {
        let is_struck = |point: &Point| point.total_impulse > 0.0 && point.closing_speed > BOUNCE_TILES_PER_S;
        for point in &mut self.points {
            point.parting_speed = self.bounce * point.closing_speed;
            point.max_impulse = if is_struck(point) { f32::INFINITY } else { 0.0 };
            (point.normal.impulse, point.firmness) = (0.0, 1.0);
        }
        self.bounce > 0.0 && self.points.iter().any(is_struck)
    }
}
