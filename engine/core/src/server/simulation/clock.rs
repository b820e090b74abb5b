//! Counts ticks in real time, whether or not the simulation keeps up.

use crate::{Tick, TickRate};
use std::time::Duration;

/// A server further behind than this was suspended or overloaded. It skips the lost time, since a
/// burst of ticks without inputs helps nobody.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// Leaves room for deadlines that are up to days ahead.
pub(in crate::server) const LAST_TICK: Tick = Tick(u32::MAX - (1 << 24));

pub(in crate::server) struct TickClock {
    rate: TickRate,
    pub(super) tick_count: Tick,
    /// A tick and the time at which it was due. It is unset until the first [`Self::advance`].
    anchor: Option<(Tick, Duration)>,
}

impl TickClock {
    pub fn new(rate: TickRate, tick_count: Tick) -> Self {
        Self { rate, tick_count, anchor: None }
    }

    pub fn has_run_out(&self) -> bool {
        self.tick_count == LAST_TICK
    }

    /// When `tick` is or was due.
    pub fn time_of(&self, tick: Tick) -> Duration {
        self.anchor.map_or(Duration::ZERO, |(anchor, at)| {
            (at + self.rate.time_of(tick)).saturating_sub(self.rate.time_of(anchor))
        })
    }

    /// Makes the next tick due one interval after `now`.
    pub fn restart(&mut self, now: Duration) {
        self.anchor = Some((self.tick_count, now));
    }

    /// Moves on by one tick if that is due, and returns whether it did.
    pub fn advance(&mut self, now: Duration) -> bool {
        let next = self.tick_count + 1;
        if self.anchor.is_none() {
            self.restart(now);
        } else if now > self.time_of(next) + MAX_CATCH_UP {
            self.anchor = Some((next, now));
        }
        let is_due = !self.has_run_out() && self.time_of(next) <= now;
        self.tick_count = self.tick_count + u32::from(is_due);
        is_due
    }
}
