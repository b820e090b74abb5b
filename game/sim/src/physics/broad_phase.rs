//! The broad phase: which solids and pushers are near each other.

use super::collider::{Collider, Manifold};
use super::{CONTACTS_PER_SOLID, Solid, Toucher, renew};
use crate::tuning::physics::BOUNCE_TILES_PER_S;
use std::cell::OnceCell;

/// The height of the strips that are each swept from left to right.
const STRIP_TILES: f32 = 2.0;
/// More than can lie beside one prop in a strip, unless they overlap. It bounds the work when they do.
const MAX_NEIGHBOURS: usize = 24;
/// A contact whose normal points down by more than this is under a pusher's feet.
const UNDERFOOT_SLOPE: f32 = 0.5;

/// A solid and something near it. Colliders are numbered with the solids first, then the pushers.
pub(super) struct Pair {
    pub by: Toucher,
    /// The collider of `by`.
    pub other: usize,
    pub solid: usize,
    /// Most pairs of sleepers never need theirs.
    manifold: OnceCell<Option<Manifold>>,
}

impl Pair {
    /// Its normal points toward `solid`.
    pub fn manifold(&self, colliders: &[Collider]) -> Option<&Manifold> {
        let solid = &colliders[self.solid];
        // Characters stand on props, and would otherwise squeeze them out from under themselves.
        let is_stood_on = |manifold: &Manifold| {
            matches!(self.by, Toucher::Pusher(_))
                && manifold.normal.y > UNDERFOOT_SLOPE
                && solid.velocity.y > -BOUNCE_TILES_PER_S
        };
        self.manifold.get_or_init(|| colliders[self.other].meet(solid).filter(|it| !is_stood_on(it))).as_ref()
    }
}

struct Entry {
    strip: i32,
    first_strip: i32,
    left: f32,
    right: f32,
    collider: usize,
}

#[derive(Default)]
pub(super) struct Pairs {
    entries: Vec<Entry>,
    near: Vec<(usize, usize)>,
    found: Vec<Pair>,
}

impl Pairs {
    /// In the order of their indices, which stays the same from tick to tick: a heap trembles if it does not.
    pub fn find(&mut self, solids: &[Solid], colliders: &[Collider]) -> &[Pair] {
        let entries = renew(&mut self.entries, colliders.len() * 3);
        for (collider, (least, greatest)) in colliders.iter().map(Collider::bounds).enumerate() {
            let [first_strip, last_strip] = [least.y, greatest.y].map(|y| (y / STRIP_TILES) as i32);
            for strip in first_strip..=last_strip {
                entries.push(Entry { strip, first_strip, left: least.x, right: greatest.x, collider });
            }
        }
        entries.sort_unstable_by(|a, b| {
            a.strip.cmp(&b.strip).then_with(|| a.left.total_cmp(&b.left)).then(a.collider.cmp(&b.collider))
        });

        let near = renew(&mut self.near, solids.len() * CONTACTS_PER_SOLID);
        for (index, entry) in entries.iter().enumerate() {
            for next in entries[index + 1..].iter().take(MAX_NEIGHBOURS) {
                if next.strip != entry.strip || next.left > entry.right {
                    break;
                }
                let is_first_shared_strip = entry.strip == entry.first_strip.max(next.first_strip);
                let has_solid = entry.collider.min(next.collider) < solids.len();
                if has_solid
                    && is_first_shared_strip
                    && colliders[entry.collider].is_near(&colliders[next.collider])
                {
                    near.push((entry.collider.min(next.collider), entry.collider.max(next.collider)));
                }
            }
        }
        near.sort_unstable();

        let pair = |&(solid, other): &(usize, usize)| {
            let carrier = solids[solid].carrier.map(Toucher::Pusher);
            let by = other.checked_sub(solids.len()).map_or(Toucher::Solid(other), Toucher::Pusher);
            (carrier != Some(by)).then(|| Pair { by, other, solid, manifold: OnceCell::new() })
        };
        renew(&mut self.found, near.capacity()).extend(near.iter().filter_map(pair));
        &self.found
    }
}
