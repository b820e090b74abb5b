//! Tells a queue that is building from a link that is merely long or jittery.

use crate::wire::{CONGESTED_SECONDS, was_false_alarm};
use std::collections::VecDeque;

const BUCKET_SECONDS: f64 = 0.5;
/// The link's own delay is the least seen in this many buckets.
const BUCKETS: usize = 20;
/// Senders back off until a queue drains, so a delay that stays this level for three buckets is a
/// longer route, not a queue.
const LEVEL_SECONDS: f64 = 0.006;

/// Jitter is averaged over this many delays, and nothing is judged before `MAX_LATEST` are in.
const ROUGHNESS_STEPS: u32 = 48;
const MAX_LATEST: usize = 12;

/// Watches one direction's delays, in seconds, which may all be off by the same amount.
#[derive(Default)]
pub(super) struct QueueMeter {
    /// Each bucket's start and least delay, newest last.
    buckets: VecDeque<(f64, f64)>,
    latest: VecDeque<f64>,
    /// The mean step between delays. Jitter raises it, and a steadily growing queue hardly does.
    roughness: f64,
    steps: u32,
}

impl QueueMeter {
    pub fn add(&mut self, delay: f64, now: f64) {
        if let Some(last) = self.latest.back() {
            self.steps = (self.steps + 1).min(ROUGHNESS_STEPS);
            self.roughness += ((delay - last).abs().min(0.1) - self.roughness) / f64::from(self.steps);
        }
        self.latest.push_back(delay);
        self.latest.drain(..self.latest.len().saturating_sub(MAX_LATEST));
        match self.buckets.back_mut() {
            Some((start, least)) if now < *start + BUCKET_SECONDS => *least = least.min(delay),
            _ => {
                let recent = || self.buckets.iter().rev().take(3).map(|(_, least)| *least);
                let (low, high) = (recent().fold(f64::MAX, f64::min), recent().fold(f64::MIN, f64::max));
                let rerouted =
                    high - low < LEVEL_SECONDS + self.roughness && low - self.base() > CONGESTED_SECONDS;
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
        // The least of the latest few: the rougher the link, the more it takes to rule out chance.
        let count = 2 + (self.roughness / 0.003) as usize;
        let least = self
            .latest
            .iter()
            .rev()
            .take(count)
            .copied()
            .reduce(f64::min)
            .filter(|_| self.latest.len() == MAX_LATEST);
        least.map_or(0.0, |least| (least - self.base() - 2.0 * self.roughness).max(0.0))
    }
}

/// How many ticks' inputs share a datagram. Headers outweigh inputs, so sending less often is
/// what relieves a narrow link.
pub(super) struct SendPace {
    pub ticks: u32,
    changed_at: f64,
    queueing: f64,
    /// The pace at which the link last began to fill, or 0.
    too_fast: u32,
}

impl SendPace {
    const MAX_TICKS: u32 = 8;
    /// The calm before a faster pace is tried. Trying one that has failed costs a hiccup if it fails again.
    const CALM_SECONDS: f64 = 2.0;
    const RETRY_SECONDS: f64 = 60.0;

    pub fn new() -> Self {
        Self { ticks: 1, changed_at: 0.0, queueing: 0.0, too_fast: 0 }
    }

    pub fn adapt(&mut self, queueing: f64, round_trip: f64, now: f64) {
        let before = std::mem::replace(&mut self.queueing, queueing);
        let patience = if self.ticks - 1 > self.too_fast { Self::CALM_SECONDS } else { Self::RETRY_SECONDS };
        if queueing > CONGESTED_SECONDS && before <= CONGESTED_SECONDS {
            self.too_fast = self.ticks;
        }
        let ticks = if was_false_alarm(before, queueing) {
            1
        } else if queueing > CONGESTED_SECONDS.max(before) && now > self.changed_at + round_trip.min(0.5) {
            self.ticks * 2
        } else if self.ticks > 1 && queueing < CONGESTED_SECONDS && now > self.changed_at + patience {
            self.too_fast = self.too_fast.min(self.ticks - 2);
            self.ticks - 1
        } else {
            return;
        };
        (self.ticks, self.changed_at) = (ticks.min(Self::MAX_TICKS), now);
    }
}
