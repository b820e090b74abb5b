//! Notices a dead path long before the transport's idle timeout does.

use crate::{ClientTransport, TransportStats};
use std::time::Duration;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// A new socket helps after a change of network, and gets a new mapping from a NAT that has lost the old one.
const REBIND_AFTER: Duration = Duration::from_secs(1);
const SILENT_AFTER: Duration = Duration::from_secs(3);
/// A longer gap between samples counts as this, since a suspended process has not been listening.
const MAX_SAMPLE_GAP: Duration = Duration::from_millis(250);
/// Fewer packets may all be acknowledgements, which get no answer.
const MIN_UNANSWERED_PACKETS: u64 = 4;

#[derive(Default)]
pub(super) struct Liveness {
    sampled_at: Duration,
    /// As of the last sample in which something had arrived.
    last_heard: TransportStats,
    quiet_for: Duration,
    has_rebound: bool,
    /// Whether the server has not answered for so long that the connection may be dead.
    pub is_silent: bool,
}

impl Liveness {
    pub fn update(&mut self, transport: &mut impl ClientTransport, now: Duration) {
        let gap = now.saturating_sub(self.sampled_at);
        if gap < SAMPLE_INTERVAL {
            return;
        }
        let stats = transport.stats();
        // A connection that is still being made has its transport's own timeout.
        if stats.frames_received == 0 || stats.frames_received > self.last_heard.frames_received {
            *self = Self { sampled_at: now, last_heard: stats, ..Self::default() };
            return;
        }
        (self.sampled_at, self.quiet_for) = (now, self.quiet_for + gap.min(MAX_SAMPLE_GAP));
        let is_unanswered = stats.packets_sent >= self.last_heard.packets_sent + MIN_UNANSWERED_PACKETS;
        self.is_silent = is_unanswered && self.quiet_for >= SILENT_AFTER;
        if is_unanswered && self.quiet_for >= REBIND_AFTER && !self.has_rebound {
            self.has_rebound = true;
            transport.rebind();
        }
    }
}
