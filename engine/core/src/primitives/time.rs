//! Simulation time, in ticks and fractions of a tick.

use serde::{Deserialize, Serialize};
use std::{fmt, ops};

/// One step of the simulation, counted from the start of the match.
///
/// Arithmetic saturates. At 128 Hz the count lasts 388 days.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// The ticks from `earlier` to this one, or 0 if `earlier` is later.
    pub fn since(self, earlier: Tick) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// The tick nearest to this one whose low 16 bits are `low`.
    pub(crate) fn nearest_with(self, low: u16) -> Tick {
        let distance = low.wrapping_sub(self.0 as u16) as i16;
        Tick(self.0.saturating_add_signed(distance.into()))
    }
}

impl ops::Add<u32> for Tick {
    type Output = Tick;

    fn add(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl ops::Sub<u32> for Tick {
    type Output = Tick;

    fn sub(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A moment between ticks, in 256ths of one. A client draws exactly such moments, so the server
/// can repeat the blend that it saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SubTick(pub u64);

impl SubTick {
    pub const PER_TICK: u64 = 256;

    pub fn of(tick: Tick) -> Self {
        Self(u64::from(tick.0) * Self::PER_TICK)
    }

    pub fn from_ticks(ticks: f64) -> Self {
        Self((ticks.clamp(0.0, u32::MAX.into()) * Self::PER_TICK as f64) as u64)
    }

    pub fn tick(self) -> Tick {
        Tick((self.0 / Self::PER_TICK).try_into().unwrap_or(u32::MAX))
    }

    /// How far this moment is on the way from `from` to `to`, from 0 to 1.
    pub fn alpha(self, from: Tick, to: Tick) -> f32 {
        match u64::from(to.since(from)) * Self::PER_TICK {
            0 => 0.0,
            span => (self.0.saturating_sub(Self::of(from).0) as f32 / span as f32).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_tick_is_restored_across_the_16_bit_wrap() {
        assert_eq!(Tick(65_530).nearest_with(4), Tick(65_540));
        assert_eq!(Tick(65_540).nearest_with(65_530), Tick(65_530));
    }
}
