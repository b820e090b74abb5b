//! Sequential impulses, in substeps, on contacts that are stiff and heavily damped springs.
//!
//! Such solvers hold a heap up by starting from the last tick's impulses. Here a spring's overlap
//! tells its load, so the positions alone give that start.

mod axis;
mod constraint;

use super::collider::Collider;
use super::contacts::Contact;
use super::{CONTACTS_PER_SOLID, PropKind, Solid, parts, renew};
use crate::tuning::physics::solver::{LEAST_PUSH_CRATE_TILES_PER_S2, SUBSTEPS_PER_S, SWEEPS};
use crate::tuning::physics::{GRAVITY_TILES_PER_S2, MAX_TILES_PER_S};
use cinderkeep_engine::Vec2;
use constraint::{Constraint, Spring};

/// A velocity with its spin, or a shift with its turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Twist {
    pub linear: Vec2,
    pub angular: f32,
}

impl Twist {
    /// The most that it amounts to at the rim of a prop.
    pub fn rim(self, kind: PropKind) -> f32 {
        self.linear.length() + self.angular.abs() * kind.half_size()
    }
}

/// By default, one that nothing moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub velocity: Twist,
    /// Since the start of the step.
    pub travel: Twist,
    inverse_mass: f32,
    inverse_inertia: f32,
    gravity: f32,
}

impl Body {
    fn new(collider: &Collider, solid: Option<&Solid>) -> Self {
        let mut body = Self::default();
        body.velocity.linear = collider.velocity;
        if let Some(solid) = solid.filter(|solid| !solid.motion.asleep) {
            body.velocity.angular = solid.motion.spin;
            (body.inverse_mass, body.inverse_inertia) = (1.0 / solid.kind.mass(), 1.0 / solid.kind.inertia());
            body.gravity = if solid.carrier.is_some() { 0.0 } else { GRAVITY_TILES_PER_S2 };
        }
        body
    }
}

#[derive(Default)]
pub(super) struct Solver {
    bodies: Vec<Body>,
    constraints: Vec<Constraint>,
}

impl Solver {
    /// The body of each collider after `dt` seconds.
    pub fn solve(
        &mut self,
        solids: &[Solid],
        colliders: &[Collider],
        contacts: &mut [Contact],
        dt: f32,
    ) -> &[Body] {
        let movers =
            colliders.iter().enumerate().map(|(index, collider)| Body::new(collider, solids.get(index)));
        let bodies = renew(&mut self.bodies, colliders.len() + 1);
        bodies.extend(movers.chain([Body::default()]));
        let substeps = parts(dt, SUBSTEPS_PER_S);
        let spring = Spring::new(dt / substeps as f32);
        let constraints = renew(&mut self.constraints, solids.len() * CONTACTS_PER_SOLID);
        constraints.extend(contacts.iter().map(|contact| Constraint::new(contact, bodies, &spring)));

        for _ in 0..substeps {
            for body in &mut bodies[..solids.len()] {
                body.velocity.linear.y += body.gravity * spring.substep_s;
            }
            sweep(constraints, bodies, |constraint, pair| constraint.begin_substep(pair, &spring));
            for _ in 0..SWEEPS {
                sweep(constraints, bodies, Constraint::resist);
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
        for _ in 0..SWEEPS {
            sweep(constraints, bodies, Constraint::press);
        }
        bodies
    }
}

fn sweep(constraints: &mut [Constraint], bodies: &mut [Body], act: impl Fn(&mut Constraint, &mut [Body; 2])) {
    for constraint in constraints {
        let [first, second] = constraint.bodies;
        let mut pair = [bodies[first], bodies[second]];
        act(constraint, &mut pair);
        (bodies[first].velocity, bodies[second].velocity) = (pair[0].velocity, pair[1].velocity);
    }
}
