//! Sends one attachment to one client, with its own congestion window, since a transport need not have one.
//!
//! The window is what was acknowledged in the last two round trips plus some slack. It doubles until the link is
//! full, and then keeps the link's queue at about one round trip plus the slack. That protects the client's link.
//! The server's is protected by the [rate limit](crate::Server::limit_downloads) that its host sets.

use crate::rpc::MAX_RELIABLE_BYTES;
use bytes::Bytes;
use std::collections::VecDeque;
use std::time::Duration;

/// A quarter of a second of a 64 kbit/s link. More would queue, and inflate the measured round trip.
const MIN_WINDOW_BYTES: usize = 2_000;
/// Bounds what a transport buffers for one client.
const MAX_WINDOW_BYTES: usize = 512 << 10;
/// Covers a client that answers once a frame, and a retransmitted packet.
const SLACK: Duration = Duration::from_millis(100);
/// Less slack for a client that plays meanwhile, since its snapshots share the queue.
const PRELOAD_SLACK: Duration = Duration::from_millis(30);
/// On a narrow link parts are small, so that progress shows and a loss holds up little.
const PARTS_PER_WINDOW: usize = 4;
/// Under a rate limit, a burst is about one packet plus what the limit allows in this time.
const BURST_SECONDS: f64 = 0.008;
const MIN_BURST_BYTES: f64 = 1_000.0;

#[derive(Default)]
pub(in crate::server) struct AttachmentSender {
    unsent: Bytes,
    sent: usize,
    acknowledged: usize,
    /// Where each unacknowledged part ends, and when it was sent.
    in_flight: VecDeque<(usize, Duration)>,
    /// The sizes of the parts that were acknowledged lately, and when.
    recent: VecDeque<(usize, Duration)>,
    min_rtt: Duration,
    is_preload: bool,
    /// The bytes that the rate limit allows, as of `credited_at`.
    credit: f64,
    credited_at: Duration,
}

impl AttachmentSender {
    pub fn new(unsent: Bytes, is_preload: bool, now: Duration) -> Self {
        Self { unsent, min_rtt: Duration::MAX, is_preload, credited_at: now, ..Self::default() }
    }

    /// The window is the bytes that were acknowledged within this time.
    fn window_time(&self) -> Duration {
        match self.is_preload {
            true => self.min_rtt.saturating_add(self.min_rtt / 4).saturating_add(PRELOAD_SLACK),
            false => self.min_rtt.saturating_mul(2).saturating_add(SLACK),
        }
    }

    pub fn unsent_bytes(&self) -> usize {
        self.unsent.len()
    }

    /// The bytes a second that have been acknowledged lately.
    pub fn throughput(&self, now: Duration) -> f64 {
        let window_time = self.window_time();
        let recent = self.recent.iter().filter(|(_, at)| now.saturating_sub(*at) <= window_time);
        recent.map(|(bytes, _)| *bytes as f64).sum::<f64>() / window_time.as_secs_f64()
    }

    /// Takes the count of bytes that have arrived. Returns whether that completes another part.
    pub fn acknowledge(&mut self, received: usize, now: Duration) -> bool {
        let before = self.acknowledged;
        while let Some((end, sent_at)) = self.in_flight.pop_front_if(|(end, _)| *end <= received) {
            self.min_rtt = self.min_rtt.min(now.saturating_sub(sent_at));
            self.recent.push_back((end - std::mem::replace(&mut self.acknowledged, end), now));
        }
        let window_time = self.window_time();
        while self.recent.pop_front_if(|(_, at)| now.saturating_sub(*at) > window_time).is_some() {}
        self.acknowledged > before
    }

    /// `rate_limit` is in bytes a second.
    pub fn next_part(&mut self, now: Duration, rate_limit: Option<f64>) -> Option<Bytes> {
        let recent: usize = self.recent.iter().map(|(bytes, _)| bytes).sum();
        let window = (MIN_WINDOW_BYTES + recent).min(MAX_WINDOW_BYTES);
        let mut size = (window / PARTS_PER_WINDOW).min(MAX_RELIABLE_BYTES).min(self.unsent.len());
        if let Some(rate) = rate_limit {
            let earned = rate * now.saturating_sub(self.credited_at).as_secs_f64();
            let burst = MIN_BURST_BYTES + rate * BURST_SECONDS;
            (self.credit, self.credited_at) = ((self.credit + earned).min(burst), self.credited_at.max(now));
            if self.credit < MIN_BURST_BYTES.min(size as f64) {
                return None;
            }
            size = size.min(self.credit as usize);
        }
        (size > 0 && self.sent + size <= self.acknowledged + window).then(|| {
            self.sent += size;
            self.credit = (self.credit - size as f64).max(0.0);
            self.in_flight.push_back((self.sent, now));
            self.unsent.split_to(size)
        })
    }
}
