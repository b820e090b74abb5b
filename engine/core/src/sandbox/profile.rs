//! A simulated link's delay, loss and bandwidth.

use crate::ConfigError;
use std::{fmt, str::FromStr, time::Duration};

const MAX_ROUND_TRIP_MS: f32 = 20_000.0;

/// A link's faults, written like `rtt=150,jitter=20,loss=5`. Every key is optional, and the
/// default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkProfile {
    pub(super) rtt_ms: f32,
    /// A uniform ± on each packet's one-way delay.
    pub(super) jitter_ms: f32,
    pub(super) loss_percent: f32,
    pub(super) duplicate_percent: f32,
    /// Each way; zero for no limit.
    pub(super) kbps: f32,
}

impl LinkProfile {
    /// The same faults at another round trip, of at most 20 s.
    #[doc(hidden)]
    #[must_use]
    pub fn with_round_trip(self, round_trip: Duration) -> Self {
        Self { rtt_ms: (round_trip.as_secs_f32() * 1e3).min(MAX_ROUND_TRIP_MS), ..self }
    }

    /// Each key with its value, its unit and its range.
    fn keys(&mut self) -> [(&'static str, &mut f32, &'static str, f32, f32); 5] {
        [
            ("rtt", &mut self.rtt_ms, "milliseconds", 0.0, MAX_ROUND_TRIP_MS),
            ("jitter", &mut self.jitter_ms, "milliseconds", 0.0, 10_000.0),
            ("loss", &mut self.loss_percent, "percent", 0.0, 100.0),
            ("duplicate", &mut self.duplicate_percent, "percent", 0.0, 100.0),
            ("kbps", &mut self.kbps, "kilobits a second", 1.0, 1e7),
        ]
    }
}

impl FromStr for LinkProfile {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let (mut profile, mut given) = (Self::default(), Vec::new());
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            let (key, value) = (key.trim(), value.trim());
            let known = profile.keys().into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(key));
            let (name, slot, unit, min, max) = known.ok_or_else(|| {
                ConfigError::Link(format!(
                    "unknown link key {key:?}: use rtt, jitter, loss, duplicate or kbps, as in rtt=150,loss=5"
                ))
            })?;
            if given.contains(&name) {
                return Err(ConfigError::Link(format!("{name} is given twice")));
            }
            given.push(name);
            *slot = value.parse().ok().filter(|number| (min..=max).contains(number)).ok_or_else(|| {
                ConfigError::Link(format!(
                    "{name} takes a number from {min} to {max}, in {unit}, not {value:?}"
                ))
            })?;
        }
        Ok(profile)
    }
}

impl fmt::Display for LinkProfile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rtt={}", self.rtt_ms)?;
        let mut copy = *self;
        let mut faults = copy.keys().into_iter().skip(1).filter(|(_, value, ..)| **value > 0.0);
        faults.try_for_each(|(name, value, ..)| write!(formatter, ",{name}={value}"))
    }
}
