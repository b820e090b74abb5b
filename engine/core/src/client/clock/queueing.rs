//! Detects queueing delay, as distinct from a link that is merely long or jittery.

use crate::wire::{CONGESTED_SECONDS, was_false_alarm};
use std::collections::VecDeque;

const BUCKET_SECONDS: f64 = 0.5;
/// The base delay is the minimum over this many buckets.
const BUCKETS: usize = 20;
/// Senders back off until a queue drains, so a delay that varies by less than this over three buckets is a longer
/// route.
const LEVEL_SECONDS: f64 = 0.006;

/// Jitter is averaged over this many delays. No queueing is reported until there are `MAX_LATEST`.
const JITTER_SAMPLES: u32 = 48;
const MAX_LATEST: usize = 12;

/// Watches one direction's one-way delays, in seconds. They may all include the same clock offset.
#[derive(Default)]
pub(crate) struct QueueDetector {
    /// Each bucket's start and least delay, newest last.
    buckets: VecDeque<(f64, f64)>,
    latest: VecDeque<f64>,
    /// The mean difference between consecutive delays. A steadily growing queue hardly raises it.
    jitter: f64,
    steps: u32,
}

impl QueueDetector {
    pub fn add(&mut self, delay: f64, now: f64) {
        if let Some(last) = self.latest.back() {
            self.steps = (self.steps + 1).min(JITTER_SAMPLES);
            self.jitter += ((delay - last).abs().min(0.1) - self.jitter) / f64::from(self.steps);
        }
        self.latest.push_back(delay);
        self.latest.drain(..self.latest.len().saturating_sub(MAX_LATEST));
        match self.buckets.back_mut() {
            Some((start, least)) if now < *start + BUCKET_SECONDS => *least = least.min(delay),
            _ => {
                let recent = || self.buckets.iter().rev().take(3).map(|(_, least)| *least);
                let (low, high) = (recent().fold(f64::MAX, f64::min), recent().fold(f64::MIN, f64::max));
                let rerouted =
                    high - low < LEVEL_SECONDS + self.jitter && low - self.base() > CONGESTED_SECONDS;
                self.buckets.drain(..self.buckets.len().saturating_sub(if rerouted { 3 } else { BUCKETS }));
                self.buckets.push_back((now, delay));
            }
        }
    }

    fn base(&self) -> f64 {
        self.buckets.iter().map(|(_, least)| *least).fold(f64::MAX, f64::min)
    }

    /// How long packets wait in queues, as far as jitter cannot explain it.
    pub fn queueing(&self) -> f64 {
        // The minimum of the latest few. With more jitter it takes more of them to rule out chance.
        let count = 2 + (self.jitter / 0.003) as usize;
        let least = self.latest.iter().rev().take(count).copied().reduce(f64::min);
        let least = least.filter(|_| self.latest.len() == MAX_LATEST);
        least.map_or(0.0, |least| (least - self.base() - 2.0 * self.jitter).max(0.0))
    }
}

/// The ticks between datagrams. Headers outweigh inputs, so sending less often is what relieves a narrow link.
pub(crate) struct SendInterval {
    pub ticks: u32,
    changed_at: f64,
    queueing: f64,
    /// The interval at which the link last became congested, or 0.
    congested_ticks: u32,
}

impl Default for SendInterval {
    fn default() -> Self {
        Self { ticks: 1, changed_at: 0.0, queueing: 0.0, congested_ticks: 0 }
    }
}

impl SendInterval {
    const MAX_TICKS: u32 = 8;
    /// The time without congestion before a shorter interval is tried. Retrying one that failed risks a stall, so
    /// waits longer.
    const CALM_SECONDS: f64 = 2.0;
    const RETRY_SECONDS: f64 = 60.0;

    pub fn adapt(&mut self, queueing: f64, round_trip: f64, now: f64) {
        let before = std::mem::replace(&mut self.queueing, queueing);
        let patience =
            if self.ticks - 1 > self.congested_ticks { Self::CALM_SECONDS } else { Self::RETRY_SECONDS };
        if queueing > CONGESTED_SECONDS && before <= CONGESTED_SECONDS {
            self.congested_ticks = self.ticks;
        }
        let ticks = if was_false_alarm(before, queueing) {
            1
        } else if queueing > CONGESTED_SECONDS.max(before) && now > self.changed_at + round_trip.min(0.5) {
            self.ticks * 2
        } else if self.ticks > 1 && queueing < CONGESTED_SECONDS && now > self.changed_at + patience {
            self.congested_ticks = self.congested_ticks.min(self.ticks - 2);
            self.ticks - 1
        } else {
            return;
        };
        (self.ticks, self.changed_at) = (ticks.min(Self::MAX_TICKS), now);
    }
}
