//! When ticks are due.

use crate::{Tick, TickRate};
use std::time::Duration;

/// A server further behind than this was suspended or overloaded. It lets the time go, since a
/// burst of ticks without inputs helps nobody.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

pub(super) struct Clock {
    rate: TickRate,
    /// A tick and the time at which it was due. Unset until the first call.
    anchor: Option<(Tick, Duration)>,
}

impl Clock {
    pub fn new(rate: TickRate) -> Self {
        Self { rate, anchor: None }
    }

    pub fn due(&self, tick: Tick) -> Duration {
        self.anchor.map_or(Duration::ZERO, |(anchor, at)| {
            (at + self.rate.time_of(tick)).saturating_sub(self.rate.time_of(anchor))
        })
    }

    pub fn restart(&mut self, tick: Tick, now: Duration) {
        self.anchor = Some((tick, now));
    }

    pub fn is_due(&mut self, tick: Tick, now: Duration) -> bool {
        if self.anchor.is_none() {
            self.restart(tick - 1, now);
        } else if now > self.due(tick) + MAX_CATCH_UP {
            self.restart(tick, now);
        }
        self.due(tick) <= now
    }
}
