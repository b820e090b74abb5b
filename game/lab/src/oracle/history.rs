//! Every object's past states on the server, as hashes.

use cinderkeep_engine::{NetId, Tick, World};
use std::collections::BTreeMap;

/// A state that held without a change from the tick in its key.
struct StateSpan {
    until: Tick,
    hash: u64,
}

/// By object rather than by tick, since a client draws a resting object from a tick of any age.
#[derive(Default)]
pub struct StateHistory(BTreeMap<(NetId, Tick), StateSpan>);

impl StateHistory {
    pub fn add(&mut self, tick: Tick, world: &World) {
        world.visit_states(|state| {
            let hash = state.public_hash();
            match self.0.range_mut((state.id, Tick(0))..=(state.id, tick)).next_back() {
                Some((_, span)) if span.hash == hash && span.until + 1 == tick => span.until = tick,
                _ => _ = self.0.insert((state.id, tick), StateSpan { until: tick, hash }),
            }
        });
    }

    /// `None` if the object did not exist then, or that tick was not recorded or is forgotten.
    pub fn hash_at(&self, id: NetId, tick: Tick) -> Option<u64> {
        let (_, span) = self.0.range((id, Tick(0))..=(id, tick)).next_back()?;
        (tick <= span.until).then_some(span.hash)
    }

    /// The hash of each state that the object has had from `tick` on.
    pub fn hashes_since(&self, id: NetId, tick: Tick) -> impl Iterator<Item = u64> {
        let spans = self.0.range((id, Tick(0))..=(id, Tick(u32::MAX))).rev();
        spans.take_while(move |(_, span)| span.until >= tick).map(|(_, span)| span.hash)
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.0.retain(|_, span| span.until >= tick);
    }
}
