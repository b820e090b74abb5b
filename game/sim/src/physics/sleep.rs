//! Who sleeps and who wakes. A sleeper is as fixed as the map, so a heap sets from the bottom up.

use super::collider::Collider;
use super::contacts::Contact;
use super::pairs::Pair;
use super::{Solid, Toucher, renew, terrain};
use crate::Map;
use crate::tuning::physics::sleep::*;
use cinderkeep_engine::Vec2;

/// Whether all sleep, with no pusher on the move near any.
pub(super) fn is_undisturbed(solids: &[Solid], pushers: &[Collider]) -> bool {
    let may_wake = |pusher: &Collider| {
        pusher.velocity.length() > WAKE_TILES_PER_S && solids.iter().any(|solid| is_near(solid, pusher))
    };
    solids.iter().all(|solid| solid.motion.asleep) && !pushers.iter().any(may_wake)
}

fn is_near(solid: &Solid, pusher: &Collider) -> bool {
    let (least, greatest) = pusher.bounds();
    // A prop's side is more than it sticks out from its centre at any angle.
    let (centre, side) = (solid.motion.position, 2.0 * solid.kind.half_size());
    (centre + side).cmpge(least).all() && (centre - side).cmple(greatest).all()
}

/// Wakes those who fell asleep on a pusher, once that moves or is gone.
pub(super) fn wake_leaners(solids: &mut [Solid], pushers: &[Collider]) {
    for solid in solids.iter_mut().filter(|solid| solid.motion.leans_on_pusher) {
        let near = || pushers.iter().filter(|pusher| is_near(solid, pusher));
        if near().next().is_none() || near().any(|pusher| pusher.velocity != Vec2::ZERO) {
            solid.motion.wake();
        }
    }
}

/// Each of two solids that touch, then the other, then the normal toward that other.
fn touching(pair: &Pair, colliders: &[Collider]) -> Option<[(usize, usize, Vec2); 2]> {
    let Toucher::Solid(other) = pair.by else { return None };
    let normal = pair.manifold(colliders).filter(|manifold| manifold.gap() < TOUCH_TILES)?.normal;
    Some([(other, pair.solid, normal), (pair.solid, other, -normal)])
}

/// Whether an awake solid keeps one that it touches from sleeping: it holds that one up, or it moves.
fn unsettles(solid: &Solid, normal: Vec2) -> bool {
    let rim_speed = solid.motion.velocity.length() + solid.motion.spin.abs() * solid.kind.half_size();
    -normal.y > SUPPORT_SLOPE || rim_speed > WAKE_TILES_PER_S
}

/// Notes how fast a solid's rim really moved in a step.
pub(super) fn count_calm(solid: &mut Solid, tiles_per_s: f32) {
    let is_calm = tiles_per_s < CALM_TILES_PER_S && solid.carrier.is_none();
    solid.motion.calm_steps = if is_calm { solid.motion.calm_steps.saturating_add(1) } else { 0 };
}

#[derive(Default)]
pub(super) struct Sleep {
    blows: Vec<f32>,
    is_borne: Vec<bool>,
    is_drowsy: Vec<bool>,
}

fn filled<T: Clone>(list: &mut Vec<T>, count: usize, value: T) -> &mut [T] {
    renew(list, count).resize(count, value);
    list
}

impl Sleep {
    /// Wakes those who are struck, pressed or left without support.
    pub fn wake_disturbed(
        &mut self,
        map: &Map,
        solids: &mut [Solid],
        colliders: &[Collider],
        pairs: &[Pair],
        dt: f32,
    ) {
        if !solids.iter().any(|solid| solid.motion.asleep) {
            return;
        }
        self.wake_stranded(map, solids, colliders, pairs);
        // A blow wakes several props deep, since those that it left asleep would take it like a wall.
        let blows = self.blows(colliders, pairs, dt);
        let mut is_spreading = true;
        while std::mem::take(&mut is_spreading) {
            for (solid, blow) in solids.iter_mut().zip(blows.iter()) {
                if solid.motion.asleep && *blow > WAKE_TILES_PER_S {
                    solid.motion.wake();
                }
            }
            for pair in pairs {
                if solids[pair.solid].motion.asleep
                    && solids.get(pair.other).is_none_or(|it| it.motion.asleep)
                {
                    continue;
                }
                for (from, to, normal) in touching(pair, colliders).into_iter().flatten() {
                    let passed_on = blows[from] * BLOW_SHARE;
                    if passed_on > blows[to].max(WAKE_TILES_PER_S) {
                        (blows[to], is_spreading) = (passed_on, true);
                    }
                    if solids[to].motion.asleep && unsettles(&solids[from], normal) {
                        solids[to].motion.wake();
                        is_spreading = true;
                    }
                }
            }
        }
    }

    /// The greatest speed at which each collider is about to be struck.
    fn blows(&mut self, colliders: &[Collider], pairs: &[Pair], dt: f32) -> &mut [f32] {
        let blows = filled(&mut self.blows, colliders.len(), 0.0);
        for pair in pairs {
            let closing = colliders[pair.other].velocity - colliders[pair.solid].velocity;
            if closing.length() > WAKE_TILES_PER_S
                && let Some(manifold) = pair.manifold(colliders)
                && let speed = closing.dot(manifold.normal)
                && speed * dt + TOUCH_TILES > manifold.gap()
            {
                blows[pair.solid] = blows[pair.solid].max(speed);
                blows[pair.other] = blows[pair.other].max(speed);
            }
        }
        blows
    }

    /// Wakes sleepers with nothing near and below them, as when the rules move a prop away in one leap.
    fn wake_stranded(&mut self, map: &Map, solids: &mut [Solid], colliders: &[Collider], pairs: &[Pair]) {
        let is_borne = filled(&mut self.is_borne, solids.len(), false);
        for pair in pairs.iter().filter(|pair| matches!(pair.by, Toucher::Solid(_))) {
            let drop = colliders[pair.other].centre().y - colliders[pair.solid].centre().y;
            if drop.abs() > TOUCH_TILES {
                is_borne[if drop > 0.0 { pair.solid } else { pair.other }] = true;
            }
        }
        for ((solid, collider), is_borne) in solids.iter_mut().zip(colliders).zip(is_borne) {
            if solid.motion.asleep && !*is_borne && !terrain::is_near(map, collider) {
                solid.motion.wake();
            }
        }
    }

    /// Puts to sleep those who have long been calm, if all that holds them up sleeps too. `pushes` are
    /// the contacts through which an impulse passed.
    pub fn settle(
        &mut self,
        solids: &mut [Solid],
        colliders: &[Collider],
        pairs: &[Pair],
        pushes: &[Contact],
        dt: f32,
    ) {
        let is_drowsy = filled(&mut self.is_drowsy, colliders.len() + 1, false);
        for index in pushes.iter().flat_map(|contact| [contact.solid, contact.other]) {
            is_drowsy[index] =
                solids.get(index).is_some_and(|it| f32::from(it.motion.calm_steps) * dt >= CALM_S);
        }
        for contact in pushes.iter().filter(|contact| matches!(contact.by, Some(Toucher::Pusher(_)))) {
            is_drowsy[contact.solid] &= colliders[contact.other].velocity == Vec2::ZERO;
        }
        let mut is_spreading = true;
        while std::mem::take(&mut is_spreading) {
            for pair in pairs {
                if is_drowsy[pair.solid] == is_drowsy[pair.other] {
                    continue;
                }
                for (from, to, normal) in touching(pair, colliders).into_iter().flatten() {
                    if is_drowsy[to] && !solids[from].motion.asleep && unsettles(&solids[from], normal) {
                        (is_drowsy[to], is_spreading) = (false, true);
                    }
                }
            }
        }
        for (solid, _) in
            solids.iter_mut().zip(is_drowsy).filter(|(solid, is_drowsy)| **is_drowsy && !solid.motion.asleep)
        {
            solid.motion.fall_asleep();
        }
        for contact in pushes.iter().filter(|contact| matches!(contact.by, Some(Toucher::Pusher(_)))) {
            let motion = &mut solids[contact.solid].motion;
            motion.leans_on_pusher = motion.asleep;
        }
    }
}
