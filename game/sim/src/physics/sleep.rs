//! Sleeping and waking. A sleeping prop is static like the map, so a heap falls asleep from the bottom up.

use super::broad_phase::Pair;
use super::collider::Collider;
use super::contacts::Contact;
use super::{BodyIndex, PropBody, reset, terrain};
use crate::Map;
use crate::tuning::physics::sleep::*;
use cinderkeep_engine::Vec2;

/// Whether every prop sleeps, and no moving pusher is near one.
pub(super) fn is_undisturbed(props: &[PropBody], pushers: &[Collider]) -> bool {
    let may_wake = |pusher: &Collider| {
        pusher.velocity.length() > WAKE_TILES_PER_S && props.iter().any(|prop| is_near(prop, pusher))
    };
    props.iter().all(|prop| prop.motion.asleep) && !pushers.iter().any(may_wake)
}

fn is_near(prop: &PropBody, pusher: &Collider) -> bool {
    let (least, greatest) = pusher.bounds();
    // A prop's side length bounds its extent from the centre at any angle.
    let (centre, side) = (prop.motion.position, 2.0 * prop.kind.half_size());
    (centre + side).cmpge(least).all() && (centre - side).cmple(greatest).all()
}

/// Wakes props that fell asleep on a pusher, once that moves or is gone.
pub(super) fn wake_on_moved_pushers(props: &mut [PropBody], pushers: &[Collider]) {
    for prop in props.iter_mut().filter(|prop| prop.motion.leans_on_pusher) {
        let near = || pushers.iter().filter(|pusher| is_near(prop, pusher));
        if near().next().is_none() || near().any(|pusher| pusher.velocity != Vec2::ZERO) {
            prop.motion.wake();
        }
    }
}

/// If two props touch, both directions as (from, to, normal toward `to`).
fn touching(pair: &Pair, colliders: &[Collider]) -> Option<[(usize, usize, Vec2); 2]> {
    let BodyIndex::Prop(other) = pair.by else { return None };
    let normal = pair.manifold(colliders).filter(|manifold| manifold.gap() < TOUCH_TILES)?.normal;
    Some([(other, pair.prop, normal), (pair.prop, other, -normal)])
}

/// Whether an awake prop keeps one that it touches awake, by supporting it or by moving.
fn keeps_awake(prop: &PropBody, normal: Vec2) -> bool {
    let rim_speed = prop.motion.velocity.length() + prop.motion.spin.abs() * prop.kind.half_size();
    -normal.y > SUPPORT_SLOPE || rim_speed > WAKE_TILES_PER_S
}

/// Updates a prop's sleep timer, given how fast its edge moved in the step.
pub(super) fn count_calm(prop: &mut PropBody, tiles_per_s: f32) {
    let is_calm = tiles_per_s < CALM_TILES_PER_S && prop.carrier.is_none();
    prop.motion.calm_steps = if is_calm { prop.motion.calm_steps.saturating_add(1) } else { 0 };
}

#[derive(Default)]
pub(super) struct Sleep {
    impacts: Vec<f32>,
    is_supported: Vec<bool>,
    can_sleep: Vec<bool>,
}

fn filled<T: Clone>(list: &mut Vec<T>, count: usize, value: T) -> &mut [T] {
    reset(list, count).resize(count, value);
    list
}

impl Sleep {
    /// Wakes props that are hit, pushed or left without support.
    pub fn wake_disturbed(
        &mut self,
        map: &Map,
        props: &mut [PropBody],
        colliders: &[Collider],
        pairs: &[Pair],
        dt: f32,
    ) {
        if !props.iter().any(|prop| prop.motion.asleep) {
            return;
        }
        self.wake_unsupported(map, props, colliders, pairs);
        // An impact wakes several props deep, since any that stayed asleep would stop it like a wall.
        let impacts = self.impacts(colliders, pairs, dt);
        let mut is_spreading = true;
        while std::mem::take(&mut is_spreading) {
            for (prop, impact) in props.iter_mut().zip(impacts.iter()) {
                if prop.motion.asleep && *impact > WAKE_TILES_PER_S {
                    prop.motion.wake();
                }
            }
            for pair in pairs {
                if props[pair.prop].motion.asleep && props.get(pair.other).is_none_or(|it| it.motion.asleep) {
                    continue;
                }
                for (from, to, normal) in touching(pair, colliders).into_iter().flatten() {
                    let passed_on = impacts[from] * IMPACT_SHARE;
                    if passed_on > impacts[to].max(WAKE_TILES_PER_S) {
                        (impacts[to], is_spreading) = (passed_on, true);
                    }
                    if props[to].motion.asleep && keeps_awake(&props[from], normal) {
                        props[to].motion.wake();
                        is_spreading = true;
                    }
                }
            }
        }
    }

    /// The greatest speed at which each collider is about to be struck.
    fn impacts(&mut self, colliders: &[Collider], pairs: &[Pair], dt: f32) -> &mut [f32] {
        let impacts = filled(&mut self.impacts, colliders.len(), 0.0);
        for pair in pairs {
            let closing = colliders[pair.other].velocity - colliders[pair.prop].velocity;
            if closing.length() > WAKE_TILES_PER_S
                && let Some(manifold) = pair.manifold(colliders)
                && let speed = closing.dot(manifold.normal)
                && speed * dt + TOUCH_TILES > manifold.gap()
            {
                impacts[pair.prop] = impacts[pair.prop].max(speed);
                impacts[pair.other] = impacts[pair.other].max(speed);
            }
        }
        impacts
    }

    /// Wakes props with nothing below them, as when the rules teleport their support away.
    fn wake_unsupported(
        &mut self,
        map: &Map,
        props: &mut [PropBody],
        colliders: &[Collider],
        pairs: &[Pair],
    ) {
        let is_supported = filled(&mut self.is_supported, props.len(), false);
        for pair in pairs.iter().filter(|pair| matches!(pair.by, BodyIndex::Prop(_))) {
            let drop = colliders[pair.other].centre().y - colliders[pair.prop].centre().y;
            if drop.abs() > TOUCH_TILES {
                is_supported[if drop > 0.0 { pair.prop } else { pair.other }] = true;
            }
        }
        let pushers = &colliders[props.len()..];
        for ((prop, collider), is_supported) in props.iter_mut().zip(colliders).zip(is_supported) {
            let is_under =
                |pusher: &Collider| is_near(prop, pusher) && pusher.centre().y > collider.centre().y;
            let is_on_pusher = prop.motion.leans_on_pusher && pushers.iter().any(is_under);
            if prop.motion.asleep && !*is_supported && !is_on_pusher && !terrain::is_near(map, collider) {
                prop.motion.wake();
            }
        }
    }

    /// Puts props to sleep that have been calm for long enough, if their supports sleep too. `pushes` are the
    /// contacts through which an impulse passed.
    pub fn settle(
        &mut self,
        props: &mut [PropBody],
        colliders: &[Collider],
        pairs: &[Pair],
        pushes: &[Contact],
        dt: f32,
    ) {
        let can_sleep = filled(&mut self.can_sleep, colliders.len() + 1, false);
        for index in pushes.iter().flat_map(|contact| [contact.prop, contact.other]) {
            can_sleep[index] =
                props.get(index).is_some_and(|it| f32::from(it.motion.calm_steps) * dt >= CALM_S);
        }
        let by_pushers = || pushes.iter().filter(|contact| matches!(contact.by, Some(BodyIndex::Pusher(_))));
        for contact in by_pushers() {
            can_sleep[contact.prop] &= colliders[contact.other].velocity == Vec2::ZERO;
        }
        let mut is_spreading = true;
        while std::mem::take(&mut is_spreading) {
            for pair in pairs {
                if can_sleep[pair.prop] == can_sleep[pair.other] {
                    continue;
                }
                for (from, to, normal) in touching(pair, colliders).into_iter().flatten() {
                    if can_sleep[to] && !props[from].motion.asleep && keeps_awake(&props[from], normal) {
                        (can_sleep[to], is_spreading) = (false, true);
                    }
                }
            }
        }
        for (prop, _) in
            props.iter_mut().zip(can_sleep).filter(|(prop, can_sleep)| **can_sleep && !prop.motion.asleep)
        {
            prop.motion.fall_asleep();
        }
        for contact in by_pushers() {
            let motion = &mut props[contact.prop].motion;
            motion.leans_on_pusher = motion.asleep;
        }
    }
}
