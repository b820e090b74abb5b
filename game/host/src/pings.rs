//! Tells everyone everyone's round trip.

use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::{Cinderkeep, Pings};
use std::time::Duration;

const INTERVAL_S: u32 = 2;
/// What fits an unreliable call, at 8 bytes each at worst.
const PER_CALL: usize = 120;

/// They are no part of the state, which would make it depend on the network.
pub(crate) struct PingTeller {
    trips: Vec<(PlayerId, u16)>,
    call: Pings,
}

impl PingTeller {
    pub fn new() -> Self {
        Self { trips: Vec::new(), call: Pings(Vec::new()) }
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        if !stage.tick().0.is_multiple_of(INTERVAL_S * stage.rate().hz()) {
            return;
        }
        let in_ms = |(player, time): (_, Duration)| (player, time.as_millis().try_into().unwrap_or(u16::MAX));
        self.trips.clear();
        self.trips.extend(stage.round_trips().map(in_ms));
        for some in self.trips.chunks(PER_CALL) {
            some.clone_into(&mut self.call.0);
            stage.broadcast(&self.call).expect("that many fit");
        }
    }
}
