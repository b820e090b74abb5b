//! An attachment on its way to one client, paced by that client's receipts.
//!
//! Transports need not control congestion, so this does: what is under way is at most what was
//! confirmed in the last two round trips and a bit. That doubles until the link is full, and then
//! holds its queue at about one round trip and that bit. Loss plays no part.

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
}

impl Upload {
    pub fn new(rest: Bytes) -> Self {
        let (sent, confirmed, under_way, recent) = Default::default();
        Self { rest, sent, confirmed, under_way, recent, round_trip: Duration::MAX }
    }

    /// Takes the count of bytes that have arrived. Returns whether that is at least a part more.
    pub fn confirm(&mut self, received: usize, now: Duration) -> bool {
        let before = self.confirmed;
        while let Some((end, sent_at)) = self.under_way.pop_front_if(|(end, _)| *end <= received) {
            self.round_trip = self.round_trip.min(now.saturating_sub(sent_at));
            self.recent.push_back((end - std::mem::replace(&mut self.confirmed, end), now));
        }
        let horizon = self.round_trip.saturating_mul(2).saturating_add(SLACK);
        while self.recent.pop_front_if(|(_, at)| now.saturating_sub(*at) > horizon).is_some() {}
        self.confirmed > before
    }

    pub fn next_part(&mut self, now: Duration) -> Option<Bytes> {
        let recent: usize = self.recent.iter().map(|(bytes, _)| bytes).sum();
        let window = (LEAST_WINDOW_BYTES + recent).min(MOST_WINDOW_BYTES);
        let size = (window / PARTS_PER_WINDOW).min(MAX_CALL_BYTES[1]).min(self.rest.len());
        (size > 0 && self.sent + size <= self.confirmed + window).then(|| {
            self.sent += size;
            self.under_way.push_back((self.sent, now));
            self.rest.split_to(size)
        })
    }
}
