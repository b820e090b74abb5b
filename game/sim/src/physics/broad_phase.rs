//! The broad phase: sweep and prune in horizontal strips, which finds the props and pushers near each other.

use super::collider::{Collider, Manifold};
use super::{BodyIndex, CONTACTS_PER_PROP, PropBody, reset};
use crate::tuning::physics::BOUNCE_TILES_PER_S;
use std::cell::OnceCell;

/// The height of the strips that are each swept from left to right.
const STRIP_TILES: f32 = 2.0;
/// More than can lie beside one prop in a strip, unless they overlap. It bounds the work when they do.
const MAX_NEIGHBOURS: usize = 24;
/// A contact whose normal points down by more than this is under a pusher's feet.
const UNDERFOOT_SLOPE: f32 = 0.5;

/// A prop and a body near it. Colliders are numbered with the props first, then the pushers.
pub(super) struct Pair {
    pub by: BodyIndex,
    /// The collider of `by`.
    pub other: usize,
    pub prop: usize,
    /// Computed on demand, since most sleeping pairs never need it.
    manifold: OnceCell<Option<Manifold>>,
}

impl Pair {
    /// Its normal points toward `prop`.
    pub fn manifold(&self, colliders: &[Collider]) -> Option<&Manifold> {
        let prop = &colliders[self.prop];
        // Characters stand on props, and would otherwise squeeze them out from under themselves.
        let is_stood_on = |manifold: &Manifold| {
            matches!(self.by, BodyIndex::Pusher(_))
                && manifold.normal.y > UNDERFOOT_SLOPE
                && prop.velocity.y > -BOUNCE_TILES_PER_S
        };
        self.manifold
            .get_or_init(|| colliders[self.other].collide(prop).filter(|it| !is_stood_on(it)))
            .as_ref()
    }
}

struct StripEntry {
    strip: i32,
    first_strip: i32,
    left: f32,
    right: f32,
    collider: usize,
}

#[derive(Default)]
pub(super) struct BroadPhase {
    entries: Vec<StripEntry>,
    near: Vec<(usize, usize)>,
    found: Vec<Pair>,
}

impl BroadPhase {
    /// The pairs are sorted by index, because a heap jitters if their order changes between ticks.
    pub fn find(&mut self, props: &[PropBody], colliders: &[Collider]) -> &[Pair] {
        let entries = reset(&mut self.entries, colliders.len() * 3);
        for (collider, (least, greatest)) in colliders.iter().map(Collider::bounds).enumerate() {
            let [first_strip, last_strip] = [least.y, greatest.y].map(|y| (y / STRIP_TILES) as i32);
            for strip in first_strip..=last_strip {
                entries.push(StripEntry { strip, first_strip, left: least.x, right: greatest.x, collider });
            }
        }
        entries.sort_unstable_by(|a, b| {
            a.strip.cmp(&b.strip).then_with(|| a.left.total_cmp(&b.left)).then(a.collider.cmp(&b.collider))
        });

        let near = reset(&mut self.near, props.len() * CONTACTS_PER_PROP);
        for (index, entry) in entries.iter().enumerate() {
            for next in entries[index + 1..].iter().take(MAX_NEIGHBOURS) {
                if next.strip != entry.strip || next.left > entry.right {
                    break;
                }
                let is_first_shared_strip = entry.strip == entry.first_strip.max(next.first_strip);
                let has_prop = entry.collider.min(next.collider) < props.len();
                if has_prop
                    && is_first_shared_strip
                    && colliders[entry.collider].is_near(&colliders[next.collider])
                {
                    near.push((entry.collider.min(next.collider), entry.collider.max(next.collider)));
                }
            }
        }
        near.sort_unstable();

        let pair = |&(prop, other): &(usize, usize)| {
            let carrier = props[prop].carrier.map(BodyIndex::Pusher);
            let by = other.checked_sub(props.len()).map_or(BodyIndex::Prop(other), BodyIndex::Pusher);
            (carrier != Some(by)).then(|| Pair { by, other, prop, manifold: OnceCell::new() })
        };
        reset(&mut self.found, near.capacity()).extend(near.iter().filter_map(pair));
        &self.found
    }
}
