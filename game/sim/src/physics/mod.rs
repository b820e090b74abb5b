//! Rigid bodies that remember nothing but their [`Motion`].
//!
//! A step finds the pairs that may meet, wakes the sleepers among them, solves their contacts and
//! lets the calm ones sleep. Its length never depends on how anything moves, so a client that
//! simulates only some props gets what the server gets for them.

mod collider;
mod contacts;
mod motion;
mod pairs;
mod sleep;
mod solver;
mod terrain;
#[cfg(test)]
mod tests;

pub use motion::{Motion, PropKind};

use crate::Map;
use crate::tuning::physics::contact::STEPS_PER_S;
use crate::tuning::physics::sleep::STILL_TILES;
use cinderkeep_engine::{Angle, Vec2};
use collider::Collider;
use contacts::Contacts;
use pairs::Pairs;
use sleep::Sleep;
use solver::Solver;

/// A prop, as the solver sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Solid {
    pub kind: PropKind,
    pub motion: Motion,
    /// The index of the pusher that holds it, if any. It then has no weight, and passes through that
    /// pusher and through platforms.
    pub carrier: Option<usize>,
}

/// A character: an upright box that shoves props and that nothing here moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pusher {
    /// Where it is at the end of the tick.
    pub centre: Vec2,
    pub half_size: Vec2,
    pub velocity: Vec2,
}

/// The index of what pushed on a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Toucher {
    Solid(usize),
    Pusher(usize),
}

/// How many contacts each solid has room for from the start. One in a tidy heap has about three.
const CONTACTS_PER_SOLID: usize = 8;

/// The memory that a step works in, kept so that the next allocates none. It carries nothing over.
#[derive(Default)]
pub(crate) struct Physics {
    pushers: Vec<Collider>,
    /// The solids', then the pushers'.
    colliders: Vec<Collider>,
    pairs: Pairs,
    sleep: Sleep,
    contacts: Contacts,
    solver: Solver,
    touches: Vec<(Toucher, usize)>,
}

/// Empties `list`, with room for at least `count` items.
fn renew<T>(list: &mut Vec<T>, count: usize) -> &mut Vec<T> {
    list.clear();
    list.reserve(count);
    list
}

/// Into how many equal parts `seconds` is cut to have at least `per_s` of them a second.
fn parts(seconds: f32, per_s: f32) -> u32 {
    // The allowance keeps an exact multiple from rounding up.
    ((seconds * per_s - 0.01).ceil() as u32).max(1)
}

impl Physics {
    /// Advances `solids` by a tick of `dt` seconds. Returns, in order, each thing that pushed on a solid
    /// that is still awake, with that solid.
    pub fn step(
        &mut self,
        map: &Map,
        solids: &mut [Solid],
        pushers: &[Pusher],
        dt: f32,
    ) -> &[(Toucher, usize)] {
        for solid in solids.iter_mut().filter(|solid| solid.carrier.is_some()) {
            solid.motion.wake();
        }
        let steps = parts(dt, STEPS_PER_S);
        let step_s = dt / steps as f32;
        renew(&mut self.touches, solids.len() * CONTACTS_PER_SOLID * steps as usize);
        for steps_left in (1..=steps).rev() {
            let collider = |pusher| Collider::of_pusher(pusher, steps_left as f32 * step_s, step_s);
            renew(&mut self.pushers, pushers.len()).extend(pushers.iter().map(collider));
            sleep::wake_leaners(solids, &self.pushers);
            if !sleep::is_undisturbed(solids, &self.pushers) {
                self.advance(map, solids, step_s);
            }
        }
        self.touches.retain(|(_, solid)| !solids[*solid].motion.asleep);
        self.touches.sort_unstable();
        self.touches.dedup();
        &self.touches
    }

    fn advance(&mut self, map: &Map, solids: &mut [Solid], dt: f32) {
        for solid in solids.iter_mut().filter(|solid| !solid.motion.asleep) {
            solid.motion.limit_speed();
            terrain::rescue(map, &mut solid.motion);
        }
        let colliders = renew(&mut self.colliders, solids.len() + self.pushers.len());
        colliders.extend(solids.iter().map(|solid| Collider::of_solid(solid, dt)));
        colliders.extend_from_slice(&self.pushers);
        let pairs = self.pairs.find(solids, colliders);
        self.sleep.wake_disturbed(map, solids, colliders, pairs, dt);

        let contacts = self.contacts.gather(map, solids, colliders, pairs);
        let bodies = self.solver.solve(solids, colliders, contacts, dt);
        for (solid, body) in solids.iter_mut().zip(bodies).filter(|(solid, _)| !solid.motion.asleep) {
            let motion = &mut solid.motion;
            (motion.velocity, motion.spin) = (body.velocity.linear, body.velocity.angular);
            motion.limit_speed();
            let rim_travel = body.travel.rim(solid.kind);
            if rim_travel > STILL_TILES {
                motion.angle = motion.angle + Angle::from_radians(body.travel.angular);
                terrain::slide(map, solid, body.travel.linear);
            }
            sleep::count_calm(solid, rim_travel / dt);
        }

        contacts.retain(|contact| contact.pushed);
        self.sleep.settle(solids, colliders, pairs, contacts, dt);
        for contact in contacts {
            match contact.by {
                Some(by @ Toucher::Solid(other)) => {
                    self.touches.extend([(by, contact.solid), (Toucher::Solid(contact.solid), other)]);
                }
                Some(by) => self.touches.push((by, contact.solid)),
                None => {}
            }
        }
    }
}
