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

/// Advances `solids` by a tick of `dt` seconds, then calls `touched` once for each thing that pushed
/// on a solid that is still awake, in the order of [`Toucher`].
pub(crate) fn step(
    map: &Map,
    solids: &mut [Solid],
    pushers: &[Pusher],
    dt: f32,
    mut touched: impl FnMut(Toucher, usize),
) {
    for solid in solids.iter_mut().filter(|solid| solid.carrier.is_some()) {
        solid.motion.wake();
    }
    let steps = parts(dt, STEPS_PER_S);
    let step_s = dt / steps as f32;
    let mut touches = Vec::new();
    for steps_left in (1..=steps).rev() {
        let pushers: Vec<_> = pushers
            .iter()
            .map(|pusher| Collider::of_pusher(pusher, steps_left as f32 * step_s, step_s))
            .collect();
        sleep::wake_leaners(solids, &pushers);
        if !sleep::is_undisturbed(solids, &pushers) {
            advance(map, solids, &pushers, step_s, &mut touches);
        }
    }
    touches.sort_unstable();
    touches.dedup();
    for (by, solid) in touches {
        if !solids[solid].motion.asleep {
            touched(by, solid);
        }
    }
}

/// Into how many equal parts `seconds` is cut to have at least `per_s` of them a second.
fn parts(seconds: f32, per_s: f32) -> u32 {
    // The allowance keeps an exact multiple from rounding up.
    ((seconds * per_s - 0.01).ceil() as u32).max(1)
}

fn advance(
    map: &Map,
    solids: &mut [Solid],
    pushers: &[Collider],
    dt: f32,
    touches: &mut Vec<(Toucher, usize)>,
) {
    for solid in solids.iter_mut().filter(|solid| !solid.motion.asleep) {
        solid.motion.limit_speed();
        terrain::rescue(map, &mut solid.motion);
    }
    let mut colliders: Vec<_> = solids.iter().map(|solid| Collider::of_solid(solid, dt)).collect();
    colliders.extend_from_slice(pushers);
    let pairs = pairs::find(solids, &colliders);
    sleep::wake_disturbed(map, solids, &colliders, &pairs, dt);

    let mut contacts = contacts::gather(map, solids, &colliders, &pairs);
    let bodies = solver::solve(solids, &colliders, &mut contacts, dt);
    for (solid, body) in solids.iter_mut().zip(&bodies).filter(|(solid, _)| !solid.motion.asleep) {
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
    sleep::settle(solids, &colliders, &pairs, &contacts, dt);
    for contact in &contacts {
        match contact.by {
            Some(by @ Toucher::Solid(other)) => {
                touches.extend([(by, contact.solid), (Toucher::Solid(contact.solid), other)]);
            }
            Some(by) => touches.push((by, contact.solid)),
            None => {}
        }
    }
}
