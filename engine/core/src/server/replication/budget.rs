//! How many bytes one client is sent: as many as it needs, until its link's delay grows.
//!
//! Loss plays no part, since wireless links lose packets at any rate and sending less would not help.

use crate::Packet;
use crate::wire::{CONGESTED_SECONDS, was_false_alarm};
use std::collections::VecDeque;

/// Bytes a second, headers included. The start fits a 64 kbit/s link.
const START_RATE: f64 = 7_000.0;
/// Below any usable link, so that a queue always drains.
const FLOOR_RATE: f64 = 1_000.0;
/// Growth a second, compounded, which is slower near where the link last filled up.
const FAST_GROWTH: f64 = 0.8;
const CAREFUL_GROWTH: f64 = 0.05;
/// A short budget goes into fewer datagrams of at least this payload, so that headers don't eat it.
const WORTHWHILE_BYTES: f64 = 88.0;
/// That allows for this much that goes in every snapshot, such as one character. So that more does not
/// eat the budget either, they grow by a multiple of the rest, up to a datagram.
const USUAL_FIXED_BYTES: f64 = 40.0;
const WORTHWHILE_FACTOR: f64 = 10.0;
const NARROW_BYTES: f64 = 160.0;
const FULL_BYTES: f64 = 1_000.0;
const LONGEST_DATAGRAM_SECONDS: f64 = 0.033;
/// Rates are measured over this many seconds.
const WINDOW_SECONDS: f64 = 0.5;
/// A client that has acknowledged nothing sent in this long gets the floor rate. Its link is down,
/// or so full that its reports come too late to steer by.
const SILENCE_SECONDS: f64 = 1.0;

/// Bytes a second over the last window.
#[derive(Default)]
struct Throughput {
    /// What went at each time.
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
pub(super) struct Budget {
    most: f64,
    rate: f64,
    /// Bytes that may go now. It is negative after a datagram that overdrew.
    credit: f64,
    credited_at: f64,
    sent: Throughput,
    delivered: Throughput,
    /// What the link carried when it was last full.
    capacity: Option<f64>,
    /// The rate at the last report of an empty queue.
    calm_rate: f64,
    queueing: f64,
    /// The payloads of the last two datagrams that arrived. The client judges by the quicker.
    latest_bytes: [usize; 2],
    /// When the newest datagram that it has acknowledged was sent.
    confirmed_at: f64,
    /// A cut shows in the client's reports only a round trip later.
    steady_until: f64,
}

impl Budget {
    pub fn new(most: u32, now: f64) -> Self {
        let (most, sent, delivered) = (f64::from(most), Throughput::default(), Throughput::default());
        let rate = START_RATE.min(most);
        Self {
            most,
            rate,
            credit: 0.0,
            credited_at: now,
            sent,
            delivered,
            capacity: None,
            calm_rate: rate,
            queueing: 0.0,
            latest_bytes: [0; 2],
            confirmed_at: now,
            steady_until: now,
        }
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

    /// On a narrow link a full datagram is slower than an empty one even with no queue. That is
    /// allowed for sparingly, so as to hide no real queue.
    fn own_time(&self) -> f64 {
        let [before, latest] = self.latest_bytes;
        (before.min(latest) as f64 / (2.0 * self.rate.max(START_RATE))).min(CONGESTED_SECONDS / 2.0)
    }

    /// Takes the client's report of how long snapshots wait in queues.
    pub fn note_queueing(&mut self, queueing: f64, round_trip: f64, now: f64) {
        if was_false_alarm(self.queueing, queueing) {
            (self.rate, self.capacity) = (self.calm_rate, None);
        } else if queueing < CONGESTED_SECONDS / 4.0 {
            self.calm_rate = self.rate;
        }
        let worse = queueing > self.queueing;
        self.queueing = queueing;
        if queueing > CONGESTED_SECONDS + self.own_time() && worse && now >= self.steady_until {
            let capacity = self.delivered.rate(now);
            // A trickle fills no usable link, so then the delay was not its doing.
            self.capacity = Some(capacity).filter(|capacity| *capacity > START_RATE / 2.0);
            // Enough below the link's rate to drain the queue in about half a second.
            let draining = capacity * (1.0 - (2.0 * queueing).clamp(0.1, 0.5));
            self.rate = draining.min(0.9 * self.rate).max(FLOOR_RATE);
            self.steady_until = now + round_trip + 0.15;
        }
    }

    /// The payload bytes for a snapshot at `now`, or `None` to skip it. `fixed_bytes` go in every one.
    pub fn allowance(&mut self, now: f64, snapshot_interval: f64, fixed_bytes: usize) -> Option<usize> {
        let elapsed = now - std::mem::replace(&mut self.credited_at, now);
        let silent = now > self.confirmed_at + SILENCE_SECONDS;
        if silent && self.queueing > CONGESTED_SECONDS {
            // A queue this deep is real, however fast it drains at the floor rate.
            self.calm_rate = self.calm_rate.min(self.rate);
        }
        // Growing far past what is used would prove nothing about the link.
        if !silent
            && self.queueing < CONGESTED_SECONDS / 4.0 + self.own_time()
            && self.rate < 1.5 * self.sent.rate(now)
        {
            let near_full =
                self.capacity.is_some_and(|capacity| (0.8..1.2).contains(&(self.rate / capacity)));
            self.rate *= 1.0 + elapsed * if near_full { CAREFUL_GROWTH } else { FAST_GROWTH };
        }
        self.rate = self.rate.min(self.most);
        let rate = if silent { FLOOR_RATE.min(self.rate) } else { self.rate };
        // A little carries over, since sizes are estimated. More would make bursts.
        self.credit = (self.credit + rate * elapsed).min(1.5 * rate * snapshot_interval);
        let headers =
            (1.0 + self.credit / Packet::MAX_DATAGRAM_BYTES as f64).floor() * Packet::HEADER_BYTES as f64;
        // On a narrow link a large datagram is a queue in itself.
        let most = (rate * LONGEST_DATAGRAM_SECONDS).clamp(NARROW_BYTES, FULL_BYTES);
        let worthwhile = (WORTHWHILE_BYTES
            + WORTHWHILE_FACTOR * (fixed_bytes as f64 - USUAL_FIXED_BYTES).max(0.0))
        .min(most);
        // To a silent client the smallest datagrams go, so that they go often and find the link's return soon.
        let bytes = if silent { 0.0 } else { (self.credit - headers).max(worthwhile) };
        (self.credit > 0.0).then_some(bytes as usize)
    }
}
