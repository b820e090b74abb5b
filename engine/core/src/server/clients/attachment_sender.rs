//! An attachment on its way to one client, paced by that client's receipts.
//!
//! Transports need not control congestion, so this does: what is under way is at most what was
//! confirmed in the last two round trips and a bit. That doubles until the link is full, and then
//! holds its queue at about one round trip and that bit. That protects the client's link. The server's own is
//! protected by the rate that its host [sets](super::Server::limit_downloads).

use crate::wire::aside::MAX_CALL_BYTES;
use bytes::Bytes;
use std::collections::VecDeque;
use std::time::Duration;

/// A quarter of a second of a 64 kbit/s link. More would queue, and pass for part of the round trip.
const LEAST_WINDOW_BYTES: usize = 2_000;
/// Bounds what a transport holds for one client.
const MOST_WINDOW_BYTES: usize = 512 << 10;
/// Covers a client that answers once a frame, and a packet that is sent again.
const SLACK: Duration = Duration::from_millis(100);
/// On a narrow link parts are small, so that progress shows and a loss holds up little.
const PARTS_PER_WINDOW: usize = 4;
/// For a client that plays meanwhile, whose snapshots share the queue.
const PREFETCH_SLACK: Duration = Duration::from_millis(30);
/// Under a rate, about one packet goes at a time, or what is due in this long if that is more.
const BURST_SECONDS: f64 = 0.008;
const LEAST_BURST_BYTES: f64 = 1_000.0;

pub(super) struct Upload {
    /// What has not been sent.
    rest: Bytes,
    sent: usize,
    confirmed: usize,
    /// Where each part under way ends, and when it was sent.
    under_way: VecDeque<(usize, Duration)>,
    /// The sizes of the parts that were confirmed lately, and when.
    recent: VecDeque<(usize, Duration)>,
    round_trip: Duration,
    is_prefetch: bool,
    /// The bytes that the rate allows now, as of `credited_at`.
    credit: f64,
    credited_at: Duration,
}

impl Upload {
    pub fn new(rest: Bytes, is_prefetch: bool, now: Duration) -> Self {
        let (sent, confirmed, under_way, recent, credit) = Default::default();
        Self {
            rest,
            sent,
            confirmed,
            under_way,
            recent,
            round_trip: Duration::MAX,
            is_prefetch,
            credit,
            credited_at: now,
        }
    }

    /// What was confirmed within this long may be under way.
    fn horizon(&self) -> Duration {
        match self.is_prefetch {
            true => self.round_trip.saturating_add(self.round_trip / 4).saturating_add(PREFETCH_SLACK),
            false => self.round_trip.saturating_mul(2).saturating_add(SLACK),
        }
    }

    pub fn unsent(&self) -> usize {
        self.rest.len()
    }

    /// The bytes a second that have been confirmed lately.
    pub fn throughput(&self, now: Duration) -> f64 {
        let horizon = self.horizon();
        let recent = self.recent.iter().filter(|(_, at)| now.saturating_sub(*at) <= horizon);
        recent.map(|(bytes, _)| *bytes as f64).sum::<f64>() / horizon.as_secs_f64()
    }

    /// Takes the count of bytes that have arrived. Returns whether that is at least a part more.
    pub fn confirm(&mut self, received: usize, now: Duration) -> bool {
        let before = self.confirmed;
        while let Some((end, sent_at)) = self.under_way.pop_front_if(|(end, _)| *end <= received) {
            self.round_trip = self.round_trip.min(now.saturating_sub(sent_at));
            self.recent.push_back((end - std::mem::replace(&mut self.confirmed, end), now));
        }
        let horizon = self.horizon();
        while self.recent.pop_front_if(|(_, at)| now.saturating_sub(*at) > horizon).is_some() {}
        self.confirmed > before
    }

    /// `rate` is the most bytes a second.
    pub fn next_part(&mut self, now: Duration, rate: Option<f64>) -> Option<Bytes> {
        let recent: usize = self.recent.iter().map(|(bytes, _)| bytes).sum();
        let window = (LEAST_WINDOW_BYTES + recent).min(MOST_WINDOW_BYTES);
        let mut size = (window / PARTS_PER_WINDOW).min(MAX_CALL_BYTES[1]).min(self.rest.len());
        if let Some(rate) = rate {
            let earned = rate * now.saturating_sub(self.credited_at).as_secs_f64();
            let most = LEAST_BURST_BYTES + rate * BURST_SECONDS;
            (self.credit, self.credited_at) = ((self.credit + earned).min(most), self.credited_at.max(now));
            if self.credit < LEAST_BURST_BYTES.min(size as f64) {
                return None;
            }
            size = size.min(self.credit as usize);
        }
        (size > 0 && self.sent + size <= self.confirmed + window).then(|| {
            self.sent += size;
            self.credit = (self.credit - size as f64).max(0.0);
            self.under_way.push_back((self.sent, now));
            self.rest.split_to(size)
        })
    }
}
