//! Delay-based congestion control for one client's snapshots. The rate grows with demand until the link starts to
//! queue.
//!
//! Loss is ignored, since wireless links lose packets at any rate and sending less would not help.

use crate::Packet;
use crate::primitives::prefetch::prefetch_queue;
use crate::wire::{CONGESTED_SECONDS, was_false_alarm};
use std::collections::VecDeque;

/// Rates are in bytes a second, headers included. This one fits a 64 kbit/s link.
const START_RATE: f64 = 7_000.0;
/// Below any usable link, so that a queue always drains.
const FLOOR_RATE: f64 = 1_000.0;
/// Compound growth per second. It is slower near the rate at which the link last filled.
const FAST_GROWTH: f64 = 0.8;
const CAREFUL_GROWTH: f64 = 0.05;
/// A small budget is spent on fewer datagrams of at least this payload, so that headers do not use it up.
const MIN_PAYLOAD_BYTES: f64 = 88.0;
/// That minimum assumes this much predicted state, about one character, which is repeated in every snapshot. Each
/// byte beyond it adds `MIN_PAYLOAD_FACTOR` bytes to the minimum.
const USUAL_FIXED_BYTES: f64 = 40.0;
const MIN_PAYLOAD_FACTOR: f64 = 10.0;
/// The minimum is capped at what the link sends in `LONGEST_DATAGRAM_SECONDS`, clamped to these two sizes.
const NARROW_BYTES: f64 = 160.0;
const FULL_BYTES: f64 = 1_000.0;
const LONGEST_DATAGRAM_SECONDS: f64 = 0.033;
/// Rates are measured over this many seconds.
const WINDOW_SECONDS: f64 = 0.5;
/// A client that has acknowledged nothing sent in this time gets the floor rate. Its link is down, or so congested
/// that its reports are too old to use.
const SILENCE_SECONDS: f64 = 1.0;

/// Bytes a second over the last window.
#[derive(Default)]
struct Throughput {
    /// Times, and the bytes at each.
    amounts: VecDeque<(f64, usize)>,
    total: usize,
}

impl Throughput {
    fn add(&mut self, bytes: usize, now: f64) {
        self.rate(now);
        let bytes = bytes + Packet::HEADER_BYTES;
        self.total += bytes;
        match self.amounts.back_mut() {
            Some((at, amount)) if *at == now => *amount += bytes,
            _ => self.amounts.push_back((now, bytes)),
        }
    }

    fn rate(&mut self, now: f64) -> f64 {
        while let Some((_, old)) = self.amounts.pop_front_if(|(at, _)| *at < now - WINDOW_SECONDS) {
            self.total -= old;
        }
        self.total as f64 / WINDOW_SECONDS
    }
}

/// Times are in seconds.
#[derive(Default)]
pub(super) struct Budget {
    max_rate: f64,
    rate: f64,
    /// Bytes that may be sent now. It is negative after a datagram that overdrew.
    credit: f64,
    credited_at: f64,
    sent: Throughput,
    delivered: Throughput,
    /// What the link carried when it was last full.
    capacity: Option<f64>,
    /// The rate at the last report of an empty queue.
    safe_rate: f64,
    queueing: f64,
    /// The payloads of the last two delivered datagrams. The client's queueing report follows the faster of the two.
    latest_bytes: [usize; 2],
    /// When the newest datagram that it has acknowledged was sent.
    confirmed_at: f64,
    /// No further cut until then, since a cut shows in the client's reports only a round trip later.
    next_cut_at: f64,
}

impl Budget {
    pub fn new(max_rate: u32, now: f64) -> Self {
        let max_rate = f64::from(max_rate);
        let (rate, credited_at, confirmed_at, next_cut_at) = (START_RATE.min(max_rate), now, now, now);
        Self { max_rate, rate, safe_rate: rate, credited_at, confirmed_at, next_cut_at, ..Self::default() }
    }

    pub fn prefetch(&self) {
        [&self.sent, &self.delivered].into_iter().for_each(|it| prefetch_queue(&it.amounts, 1));
    }

    pub fn note_sent(&mut self, bytes: usize, now: f64) {
        self.credit -= (bytes + Packet::HEADER_BYTES) as f64;
        self.sent.add(bytes, now);
    }

    pub fn note_delivered(&mut self, bytes: usize, sent_at: f64, now: f64) {
        self.delivered.add(bytes, now);
        self.latest_bytes = [self.latest_bytes[1], bytes];
        self.confirmed_at = self.confirmed_at.max(sent_at);
    }

    /// On a narrow link a large datagram takes longer even with no queue. The estimate is low, so as to hide no real
    /// queue.
    fn serialization_delay(&self) -> f64 {
        let [before, latest] = self.latest_bytes;
        (before.min(latest) as f64 / (2.0 * self.rate.max(START_RATE))).min(CONGESTED_SECONDS / 2.0)
    }

    /// Takes the client's report of how long snapshots wait in queues.
    pub fn note_queueing(&mut self, queueing: f64, round_trip: f64, now: f64) {
        if was_false_alarm(self.queueing, queueing) {
            (self.rate, self.capacity) = (self.safe_rate, None);
        } else if queueing < CONGESTED_SECONDS / 4.0 {
            self.safe_rate = self.rate;
        }
        let worse = queueing > self.queueing;
        self.queueing = queueing;
        if queueing > CONGESTED_SECONDS + self.serialization_delay() && worse && now >= self.next_cut_at {
            let capacity = self.delivered.rate(now);
            // So low a rate fills no usable link, so it says nothing about the capacity.
            self.capacity = Some(capacity).filter(|capacity| *capacity > START_RATE / 2.0);
            // Enough below the link's rate to drain the queue in about half a second.
            let draining = capacity * (1.0 - (2.0 * queueing).clamp(0.1, 0.5));
            self.rate = draining.min(0.9 * self.rate).max(FLOOR_RATE);
            self.next_cut_at = now + round_trip + 0.15;
        }
    }

    /// The payload bytes for a snapshot at `now`, or `None` to skip it. `fixed_bytes` is the size of the predicted
    /// objects.
    pub fn available(&mut self, now: f64, snapshot_interval: f64, fixed_bytes: usize) -> Option<usize> {
        let elapsed = now - std::mem::replace(&mut self.credited_at, now);
        let silent = now > self.confirmed_at + SILENCE_SECONDS;
        if silent && self.queueing > CONGESTED_SECONDS {
            // A queue this deep is real, however fast it drains at the floor rate.
            self.safe_rate = self.safe_rate.min(self.rate);
        }
        // Growing far past what is used would prove nothing about the link.
        if !silent
            && self.queueing < CONGESTED_SECONDS / 4.0 + self.serialization_delay()
            && self.rate < 1.5 * self.sent.rate(now)
        {
            let near_full =
                self.capacity.is_some_and(|capacity| (0.8..1.2).contains(&(self.rate / capacity)));
            self.rate *= 1.0 + elapsed * if near_full { CAREFUL_GROWTH } else { FAST_GROWTH };
        }
        self.rate = self.rate.min(self.max_rate);
        let rate = if silent { FLOOR_RATE.min(self.rate) } else { self.rate };
        // A little credit carries over, since sizes are estimates. More would cause bursts.
        self.credit = (self.credit + rate * elapsed).min(1.5 * rate * snapshot_interval);
        let headers =
            (1.0 + self.credit / Packet::MAX_DATAGRAM_BYTES as f64).floor() * Packet::HEADER_BYTES as f64;
        // On a narrow link a large datagram delays the next one, as a queue would.
        let max_payload = (rate * LONGEST_DATAGRAM_SECONDS).clamp(NARROW_BYTES, FULL_BYTES);
        let min_payload = (MIN_PAYLOAD_BYTES
            + MIN_PAYLOAD_FACTOR * (fixed_bytes as f64 - USUAL_FIXED_BYTES).max(0.0))
        .min(max_payload);
        // A silent client gets minimal datagrams. More of them fit the rate, so the link's recovery is noticed
        // sooner.
        let bytes = if silent { 0.0 } else { (self.credit - headers).max(min_payload) };
        (self.credit > 0.0).then_some(bytes as usize)
    }
}
