//! A client's round trip, as the server measures it.

use crate::TickRate;
use std::time::Duration;

/// An exponential moving average, which starts at 200 ms.
#[derive(Clone, Copy)]
pub(super) struct RoundTrip {
    pub ticks: f32,
}

impl RoundTrip {
    pub fn new(rate: TickRate) -> Self {
        Self { ticks: rate.hz() as f32 / 5.0 }
    }

    pub fn note(&mut self, ticks: u32) {
        self.ticks += (ticks as f32 - self.ticks) / 8.0;
    }

    pub fn duration(self, rate: TickRate) -> Duration {
        (Duration::from_secs(1) / rate.hz()).mul_f32(self.ticks)
    }
}
