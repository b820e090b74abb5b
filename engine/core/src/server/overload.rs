//! How a server copes with ticks that take long. It has no clock or threads, so its driver decides.

use crate::primitives::parallel::Workers;
use std::sync::Arc;
use std::time::Duration;

/// What a driver tells its server.
#[derive(Clone, Default)]
pub struct OverloadMeasures {
    /// Threads to write snapshots on. Each client is sent the same bytes with or without them.
    pub workers: Option<Arc<dyn Workers>>,
    /// How much of the snapshots to leave out, from 0 to [`Self::MAX_SHEDDING`].
    pub shedding: u32,
    /// How long a tick takes until its last packet has left.
    pub send_delay: Duration,
}

impl OverloadMeasures {
    /// At this level one snapshot in five is sent, but at least twelve a second.
    pub const MAX_SHEDDING: u32 = 6;

    /// How many threads work.
    pub fn threads(&self) -> usize {
        self.workers.as_ref().map_or(1, |workers| workers.threads().max(1))
    }
}
