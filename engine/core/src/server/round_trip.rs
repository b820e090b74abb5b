//! A client's round trip, as the server measures it.

use crate::TickRate;

/// A moving average.
#[derive(Clone, Copy)]
pub(super) struct RoundTrip {
    pub ticks: f32,
}

impl RoundTrip {
    /// Until it is measured, 200 ms.
    pub fn new(rate: TickRate) -> Self {
        Self { ticks: rate.hz() as f32 / 5.0 }
    }

    pub fn note(&mut self, ticks: u32) {
        self.ticks += (ticks as f32 - self.ticks) / 8.0;
    }
}
