//! The settings that clients are told.

use crate::{Netcode, TickRate};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How the server runs the match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchInfo {
    /// How peers are kept in sync.
    pub netcode: Netcode,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// Snapshots a second.
    pub snapshot_rate: u32,
    /// How far back a raycast may look.
    pub max_rewind: Duration,
}

impl MatchInfo {
    /// The longest time between two snapshots, in seconds.
    pub(crate) fn snapshot_interval(&self) -> f64 {
        self.tick_rate.seconds(self.tick_rate.hz().div_ceil(self.snapshot_rate.max(1)))
    }

    /// Whether the server judges shots by what the shooter saw.
    pub fn lag_compensation(&self) -> bool {
        !self.max_rewind.is_zero()
    }
}
