//! Sequential impulses, in substeps, on contacts that are stiff and heavily damped springs.
//!
//! A stable heap needs warm starting, which usually takes the last tick's impulses. Here each spring's
//! overlap gives its load, so the positions are enough and no impulses are cached.

mod constraint;
mod jacobian;

use super::collider::Collider;
use super::contacts::Contact;
use super::{CONTACTS_PER_PROP, PropBody, PropKind, reset, step_count};
use crate::tuning::physics::solver::{ITERATIONS, LEAST_PUSH_CRATE_TILES_PER_S2, SUBSTEPS_PER_S};
use crate::tuning::physics::{GRAVITY_TILES_PER_S2, MAX_TILES_PER_S};
use cinderkeep_engine::Vec2;
use constraint::{Constraint, Spring};

/// A linear and an angular part, of a velocity or of a displacement.
#[derive(Clone, Copy, Default)]
pub(super) struct Twist {
    pub linear: Vec2,
    pub angular: f32,
}

impl Twist {
    /// Its greatest magnitude at the edge of a prop.
    pub fn rim(self, kind: PropKind) -> f32 {
        self.linear.length() + self.angular.abs() * kind.half_size()
    }
}

/// The default is a static body.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody {
    pub velocity: Twist,
    /// Since the start of the step.
    pub travel: Twist,
    inverse_mass: f32,
    inverse_inertia: f32,
    gravity: f32,
}

impl SolverBody {
    fn new(collider: &Collider, prop: Option<&PropBody>) -> Self {
        let mut body = Self::default();
        body.velocity.linear = collider.velocity;
        if let Some(prop) = prop.filter(|prop| !prop.motion.asleep) {
            body.velocity.angular = prop.motion.spin;
            (body.inverse_mass, body.inverse_inertia) = (1.0 / prop.kind.mass(), 1.0 / prop.kind.inertia());
            body.gravity = if prop.carrier.is_some() { 0.0 } else { GRAVITY_TILES_PER_S2 };
        }
        body
    }
}

#[derive(Default)]
pub(super) struct Solver {
    bodies: Vec<SolverBody>,
    constraints: Vec<Constraint>,
}

impl Solver {
    /// The body of each collider after `dt` seconds.
    pub fn solve(
        &mut self,
        props: &[PropBody],
        colliders: &[Collider],
        contacts: &mut [Contact],
        dt: f32,
    ) -> &[SolverBody] {
        let movers =
            colliders.iter().enumerate().map(|(index, collider)| SolverBody::new(collider, props.get(index)));
        let bodies = reset(&mut self.bodies, colliders.len() + 1);
        bodies.extend(movers.chain([SolverBody::default()]));
        let substeps = step_count(dt, SUBSTEPS_PER_S);
        let spring = Spring::new(dt / substeps as f32);
        let constraints = reset(&mut self.constraints, props.len() * CONTACTS_PER_PROP);
        constraints.extend(contacts.iter().map(|contact| Constraint::new(contact, bodies, &spring)));

        for _ in 0..substeps {
            for body in &mut bodies[..props.len()] {
                body.velocity.linear.y += body.gravity * spring.substep_s;
            }
            iterate(constraints, bodies, |constraint, pair| constraint.begin_substep(pair, &spring));
            for _ in 0..ITERATIONS {
                iterate(constraints, bodies, Constraint::solve);
            }
            for body in bodies.iter_mut() {
                body.travel.linear +=
                    body.velocity.linear.clamp_length_max(MAX_TILES_PER_S) * spring.substep_s;
                body.travel.angular += body.velocity.angular * spring.substep_s;
            }
            constraints.iter_mut().for_each(Constraint::end_substep);
        }
        for (contact, constraint) in contacts.iter_mut().zip(constraints.iter()) {
            contact.pushed = constraint.total_impulse() > LEAST_PUSH_CRATE_TILES_PER_S2 * dt;
        }
        constraints.retain_mut(Constraint::begin_bounce);
        for _ in 0..ITERATIONS {
            iterate(constraints, bodies, Constraint::solve_normal);
        }
        bodies
    }
}

fn iterate(
    constraints: &mut [Constraint],
    bodies: &mut [SolverBody],
    act: impl Fn(&mut Constraint, &mut [SolverBody; 2]),
) {
    for constraint in constraints {
        let [first, second] = constraint.bodies;
        let mut pair = [bodies[first], bodies[second]];
        act(constraint, &mut pair);
        (bodies[first].velocity, bodies[second].velocity) = (pair[0].velocity, pair[1].velocity);
    }
}
