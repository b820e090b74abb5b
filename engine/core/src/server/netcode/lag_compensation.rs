//! Rewinds targets to where each shooter saw them.

use crate::hits::seen_shape::SeenShape;
use crate::hits::{HitTarget, Perspective, Sweep, bounds::HitBounds, rewind::ShapeHistory};
use crate::server::clients::ConnectedClient;
use crate::server::replication::{Replication, SnapshotSender};
use crate::{NetId, PlayerId};
use std::collections::BTreeMap;

/// Each person's view, from the input that is being simulated. Bots see the present.
pub(super) struct Rewound<'a> {
    pub shapes: &'a ShapeHistory,
    pub clients: &'a BTreeMap<PlayerId, ConnectedClient>,
    pub senders: &'a BTreeMap<PlayerId, Box<SnapshotSender>>,
    pub replication: &'a Replication,
}

impl Perspective for Rewound<'_> {
    fn as_seen(&mut self, shooter: PlayerId, target: HitTarget, _: Sweep) -> Option<SeenShape> {
        let Some(client) = self.clients.get(&shooter) else { return Some(target.shape.into()) };
        let was_sent = |tick| {
            self.senders
                .get(&shooter)
                .is_some_and(|it| it.was_sent(target.id, tick, self.replication.objects_of(it)))
        };
        self.shapes.as_seen(target.id, &client.inputs.current.shooter_view, was_sent)
    }

    fn past_bounds(&self, target: NetId) -> HitBounds {
        self.shapes.bounds(target)
    }
}
