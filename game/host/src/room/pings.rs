//! Sends every player's ping to all clients.

use cinderkeep_engine::{PlayerId, Stage};
use cinderkeep_sim::{Cinderkeep, Pings};
use std::time::Duration;

const INTERVAL_S: u32 = 2;
/// As many as fit an unreliable RPC, at up to 8 bytes each.
const MAX_PER_RPC: usize = 120;

/// Pings are RPCs and not state, or the simulation would depend on the network.
pub(super) struct PingBroadcaster {
    round_trips: Vec<(PlayerId, u16)>,
    rpc: Pings,
}

impl PingBroadcaster {
    pub fn new() -> Self {
        Self { round_trips: Vec::new(), rpc: Pings(Vec::new()) }
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        if !stage.tick().0.is_multiple_of(INTERVAL_S * stage.rate().hz()) {
            return;
        }
        let in_ms = |(player, time): (_, Duration)| (player, time.as_millis().try_into().unwrap_or(u16::MAX));
        self.round_trips.clear();
        self.round_trips.extend(stage.round_trips().map(in_ms));
        for chunk in self.round_trips.chunks(MAX_PER_RPC) {
            chunk.clone_into(&mut self.rpc.0);
            stage.broadcast(&self.rpc).expect("that many fit");
        }
    }
}
