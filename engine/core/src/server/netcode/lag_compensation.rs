//! The past that each shooter saw.

use super::{Seat, replication::Catalog};
use crate::hits::{Perspective, Target, bounds::Bounds, rewind::ShapeHistory};
use crate::{HitShape, NetId, PlayerId, Ray};
use std::collections::BTreeMap;

/// Each person's view, from the input that is being simulated. Bots see the present.
pub(super) struct Rewound<'a> {
    pub shapes: &'a ShapeHistory,
    pub seats: &'a BTreeMap<PlayerId, Seat>,
    pub catalog: &'a Catalog,
}

impl Perspective for Rewound<'_> {
    fn as_seen(&mut self, shooter: PlayerId, target: Target, _: Ray) -> Option<HitShape> {
        let Some(seat) = self.seats.get(&shooter) else { return Some(target.shape) };
        let was_sent =
            |tick| seat.replica().is_some_and(|replica| replica.was_sent(target.id, tick, self.catalog));
        self.shapes.as_seen(target.id, &seat.inputs.current.sight, was_sent)
    }

    fn past_bounds(&self, target: NetId) -> Bounds {
        self.shapes.bounds(target)
    }
}
