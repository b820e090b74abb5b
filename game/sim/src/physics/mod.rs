//! Rigid-body physics for props. Its only state between ticks is each prop's [`Motion`].
//!
//! A step runs the broad phase, wakes disturbed props, solves the contacts and puts calm props to sleep. The
//! step's length never depends on how anything moves, so a client that simulates only some props gets the
//! server's result for them.

mod broad_phase;
mod collider;
mod contacts;
mod motion;
mod outline;
mod sleep;
mod solver;
mod terrain;
#[cfg(test)]
mod tests;

pub use motion::{Motion, PropKind};

use crate::Map;
use crate::tuning::physics::contact::STEPS_PER_S;
use crate::tuning::physics::sleep::STILL_TILES;
use broad_phase::BroadPhase;
use cinderkeep_engine::{Angle, Vec2};
use collider::Collider;
use contacts::Contacts;
use sleep::Sleep;
use solver::Solver;

/// A prop, as the solver sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PropBody {
    pub kind: PropKind,
    pub motion: Motion,
    /// The index of the pusher that holds it, if any. It then has no weight, and passes through that
    /// pusher and through platforms.
    pub carrier: Option<usize>,
}

/// A character, as a kinematic box: it pushes props, and nothing here moves it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pusher {
    /// Where it is at the end of the tick.
    pub centre: Vec2,
    pub half_size: Vec2,
    pub velocity: Vec2,
}

/// An index into the props or the pushers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BodyIndex {
    Prop(usize),
    Pusher(usize),
}

/// The contacts reserved for each prop. One in a tidy heap has about three.
const CONTACTS_PER_PROP: usize = 8;

/// Buffers that are reused to avoid allocation. They carry no state between steps.
#[derive(Default)]
pub(crate) struct Physics {
    pushers: Vec<Collider>,
    /// The props' colliders, then the pushers'.
    colliders: Vec<Collider>,
    broad_phase: BroadPhase,
    sleep: Sleep,
    contacts: Contacts,
    solver: Solver,
    touches: Vec<(BodyIndex, usize)>,
}

/// Empties `list`, with room for at least `count` items.
fn reset<T>(list: &mut Vec<T>, count: usize) -> &mut Vec<T> {
    list.clear();
    list.reserve(count);
    list
}

/// The number of equal steps in `seconds` that gives at least `per_s` steps a second.
fn step_count(seconds: f32, per_s: f32) -> u32 {
    // The 0.01 keeps an exact multiple from rounding up.
    ((seconds * per_s - 0.01).ceil() as u32).max(1)
}

impl Physics {
    /// Advances `props` by a tick of `dt` seconds. Returns the sorted pairs of a body and a prop that it
    /// pushed, for the props that are still awake.
    pub fn step(
        &mut self,
        map: &Map,
        props: &mut [PropBody],
        pushers: &[Pusher],
        dt: f32,
    ) -> &[(BodyIndex, usize)] {
        for prop in props.iter_mut().filter(|prop| prop.carrier.is_some()) {
            prop.motion.wake();
        }
        let steps = step_count(dt, STEPS_PER_S);
        let step_s = dt / steps as f32;
        reset(&mut self.touches, props.len() * CONTACTS_PER_PROP * steps as usize);
        for steps_left in (1..=steps).rev() {
            let collider = |pusher| Collider::of_pusher(pusher, steps_left as f32 * step_s, step_s);
            reset(&mut self.pushers, pushers.len()).extend(pushers.iter().map(collider));
            sleep::wake_on_moved_pushers(props, &self.pushers);
            if !sleep::is_undisturbed(props, &self.pushers) {
                self.advance(map, props, step_s);
            }
        }
        self.touches.retain(|(_, prop)| !props[*prop].motion.asleep);
        self.touches.sort_unstable();
        self.touches.dedup();
        &self.touches
    }

    fn advance(&mut self, map: &Map, props: &mut [PropBody], dt: f32) {
        for prop in props.iter_mut().filter(|prop| !prop.motion.asleep) {
            prop.motion.limit_speed();
            terrain::depenetrate(map, &mut prop.motion);
        }
        let colliders = reset(&mut self.colliders, props.len() + self.pushers.len());
        colliders.extend(props.iter().map(|prop| Collider::of_prop(prop, dt)));
        colliders.extend_from_slice(&self.pushers);
        let pairs = self.broad_phase.find(props, colliders);
        self.sleep.wake_disturbed(map, props, colliders, pairs, dt);

        let contacts = self.contacts.gather(map, props, colliders, pairs);
        let bodies = self.solver.solve(props, colliders, contacts, dt);
        for (prop, body) in props.iter_mut().zip(bodies).filter(|(prop, _)| !prop.motion.asleep) {
            let motion = &mut prop.motion;
            (motion.velocity, motion.spin) = (body.velocity.linear, body.velocity.angular);
            motion.limit_speed();
            let rim_travel = body.travel.rim(prop.kind);
            if rim_travel > STILL_TILES {
                motion.angle = motion.angle + Angle::from_radians(body.travel.angular);
                terrain::slide(map, prop, body.travel.linear);
            }
            sleep::count_calm(prop, rim_travel / dt);
        }

        contacts.retain(|contact| contact.pushed);
        self.sleep.settle(props, colliders, pairs, contacts, dt);
        for contact in contacts {
            match contact.by {
                Some(by @ BodyIndex::Prop(other)) => {
                    self.touches.extend([(by, contact.prop), (BodyIndex::Prop(contact.prop), other)]);
                }
                Some(by) => self.touches.push((by, contact.prop)),
                None => {}
            }
        }
    }
}
