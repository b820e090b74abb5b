//! The tick rate, and exact conversions between ticks and time.

use crate::{ConfigError, Tick};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// Ticks a second, from 20 to 128. The default is 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(u32);

impl TickRate {
    /// The rate of `hz` ticks a second.
    ///
    /// # Errors
    /// If `hz` is outside 20 to 128.
    pub fn new(hz: u32) -> Result<Self, ConfigError> {
        match hz {
            20..=128 => Ok(Self(hz)),
            _ => Err(ConfigError::TickRate(hz)),
        }
    }

    /// Ticks a second.
    pub fn hz(self) -> u32 {
        self.0
    }

    /// The length of a tick in seconds.
    pub fn dt(self) -> f32 {
        1.0 / self.0 as f32
    }

    /// The whole number of ticks nearest to `seconds`.
    pub fn ticks(self, seconds: f32) -> u32 {
        (seconds * self.0 as f32).round() as u32
    }

    /// When `tick` is due. It comes from the tick's number, not from a sum, so it cannot drift.
    pub(crate) fn time_of(self, tick: Tick) -> Duration {
        let nanos = (u128::from(tick.0) * NANOS_PER_SECOND).div_ceil(self.0.into());
        Duration::from_nanos(nanos as u64)
    }

    /// The whole ticks in `duration`.
    pub(crate) fn ticks_in(self, duration: Duration) -> u32 {
        let ticks = duration.as_nanos() * u128::from(self.0) / NANOS_PER_SECOND;
        ticks.try_into().unwrap_or(u32::MAX)
    }

    /// The fewest ticks that last as long as `duration`.
    pub(crate) fn ticks_covering(self, duration: Duration) -> u32 {
        (duration.as_micros() * u128::from(self.0)).div_ceil(1_000_000).try_into().unwrap_or(u32::MAX)
    }

    /// The last tick by `seconds`, and the share of a tick that has passed since.
    pub(crate) fn split(self, seconds: f64) -> (Tick, f32) {
        let ticks = seconds * f64::from(self.0);
        (Tick(ticks as u32), ticks.fract() as f32)
    }

    pub(crate) fn seconds(self, ticks: impl Into<f64>) -> f64 {
        ticks.into() / f64::from(self.0)
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(60)
    }
}

impl TryFrom<u32> for TickRate {
    type Error = ConfigError;

    fn try_from(hz: u32) -> Result<Self, Self::Error> {
        Self::new(hz)
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> u32 {
        rate.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_of_ticks_ends_on_the_second_at_every_rate() {
        let year = Duration::from_secs(365 * 86_400);
        for hz in 20..=128 {
            let rate = TickRate::new(hz).unwrap();
            let last = Tick(365 * 86_400 * hz);
            assert_eq!(rate.time_of(last), year);
            assert_eq!(rate.ticks_in(rate.time_of(last - 1)), last.0 - 1);
        }
    }

    #[test]
    fn rates_outside_20_to_128_are_refused() {
        assert!(TickRate::new(19).is_err());
        assert!(TickRate::new(129).is_err());
    }
}
