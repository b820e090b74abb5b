//! The five ways to keep peers in step.

use crate::ConfigError;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr, time::Duration};

/// What is sent, and who waits for whom. A game's rules are the same under each.
///
/// Under all but `Snapshots`, clients receive everyone's inputs and run the whole simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Netcode {
    /// Clients receive state, predict their own objects and interpolate the rest.
    #[default]
    Snapshots,
    /// Every input applies after one fixed delay, and everyone waits for a late one.
    #[non_exhaustive]
    Lockstep {
        /// Up to 1 s, rounded up to ticks.
        delay: Duration,
    },
    /// Lockstep in which each player's delay follows their own link.
    Adaptive,
    /// The server puts whatever has arrived on its next tick, and never waits.
    Paced,
    /// Own input applies at once. The others' is guessed, and ticks are resimulated when it arrives.
    #[non_exhaustive]
    Rollback {
        /// How late an input may arrive and still count on its tick, up to 500 ms.
        window: Duration,
        /// The share of a guessed `#[net(decays)]` field that is lost every 1/120 s, from 0 to 1.
        decay: f32,
        /// What is left of a correction shrinks by a factor of e this many times a second, from 1 to 1000.
        easing: f32,
    },
}

impl Netcode {
    /// Each netcode with its default settings: a delay of 150 ms; a window of 250 ms, a decay of 0.03
    /// and an easing of 15.
    pub const ALL: &[Self] = &[
        Self::Snapshots,
        Self::Lockstep { delay: Duration::from_millis(150) },
        Self::Adaptive,
        Self::Paced,
        Self::Rollback { window: Duration::from_millis(250), decay: 0.03, easing: DEFAULT_EASING },
    ];

    /// [`Self::Lockstep`] with this delay.
    pub const fn lockstep(delay: Duration) -> Self {
        Self::Lockstep { delay }
    }

    /// [`Self::Rollback`] with these settings.
    pub const fn rollback(window: Duration, decay: f32, easing: f32) -> Self {
        Self::Rollback { window, decay, easing }
    }

    /// Its name in lower case, which [`str::parse`] takes.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Snapshots => "snapshots",
            Self::Lockstep { .. } => "lockstep",
            Self::Adaptive => "adaptive",
            Self::Paced => "paced",
            Self::Rollback { .. } => "rollback",
        }
    }

    /// Whether the match stands still until every input of its next tick is in.
    pub(crate) fn pauses(&self) -> bool {
        matches!(self, Self::Lockstep { .. } | Self::Adaptive)
    }

    pub(crate) fn easing(&self) -> f32 {
        if let Self::Rollback { easing, .. } = self { *easing } else { DEFAULT_EASING }
    }

    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        let (setting, range) = match *self {
            Self::Lockstep { delay } if delay.is_zero() || delay > Duration::from_secs(1) => {
                ("input delay", "1 to 1000 ms")
            }
            Self::Rollback { window, .. } if window > Duration::from_millis(500) => {
                ("rollback window", "0 to 500 ms")
            }
            Self::Rollback { decay, .. } if !(0.0..=1.0).contains(&decay) => {
                ("decay of guesses", "0 to 100%")
            }
            Self::Rollback { easing, .. } if !(1.0..=1000.0).contains(&easing) => {
                ("easing", "1 to 1000 a second")
            }
            _ => return Ok(()),
        };
        Err(ConfigError::OutOfRange { setting, range })
    }
}

const DEFAULT_EASING: f32 = 15.0;

impl fmt::Display for Netcode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Netcode {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        Self::ALL
            .iter()
            .copied()
            .find(|it| it.name().eq_ignore_ascii_case(text.trim()))
            .ok_or(ConfigError::UnknownNetcode)
    }
}
