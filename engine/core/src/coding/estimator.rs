//! Estimates a word from data that both peers have. It uses only wrapping integers, so that the peers agree exactly.

use super::side_info::{Baselines, FRACTION_BITS, SideInfo, Timing};
use crate::networked::layout::WordKind;
use crate::primitives::bits::{BitReader, BitWriter};
use std::hint::select_unpredictable;

/// A derivative's scale needs more than [`FRACTION_BITS`], because it includes the short tick length.
pub(super) const SCALE_FRACTION_BITS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Estimator {
    /// One of the [curves](super::side_info::CURVES) through the baselines.
    Curve(u8),
    /// The last value plus its most frequent change, such as gravity's.
    Step(i32),
    /// Integrates the mean of the derivative's baseline value and its new value.
    Trapezoid,
    /// Integrates the derivative's new value.
    Euler,
    /// The state's tick plus an offset, as for a deadline.
    Tick(i32),
    /// Another word of the same state, coded before it.
    Word(u8),
    Constant(i32),
    /// A word of the object that emitted the event.
    Emitter(u8),
}

impl Estimator {
    pub const LAST: Self = Self::Curve(0);
    pub const LINE: Self = Self::Curve(2);
    pub const PARABOLA: Self = Self::Curve(5);

    pub fn write(self, writer: &mut BitWriter) {
        writer.number(match self {
            Self::Curve(curve) => curve.into(),
            Self::Trapezoid => 6,
            Self::Euler => 7,
            Self::Tick(_) => 8,
            Self::Constant(_) => 9,
            Self::Step(_) => 10,
            Self::Word(at) => 12 + 2 * u32::from(at),
            Self::Emitter(at) => 11 + 2 * u32::from(at),
        });
        if let Self::Constant(value) | Self::Tick(value) | Self::Step(value) = self {
            writer.signed(value);
        }
    }

    pub fn read(reader: &mut BitReader<'_>, words: usize) -> Option<Self> {
        Some(match reader.number()? {
            curve @ ..6 => Self::Curve(curve as u8),
            6 => Self::Trapezoid,
            7 => Self::Euler,
            8 => Self::Tick(reader.signed()?),
            9 => Self::Constant(reader.signed()?),
            10 => Self::Step(reader.signed()?),
            code if code % 2 == 0 => {
                Self::Word(Some(code / 2 - 6).filter(|at| (*at as usize) < words)? as u8)
            }
            code => Self::Emitter(u8::try_from(code / 2 - 5).ok()?),
        })
    }
}

/// Another word that this one changes in proportion to, as a position does to a velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Derivative {
    pub word: u8,
    /// With [`SCALE_FRACTION_BITS`] fractional bits.
    pub scale: i32,
}

/// The number of classes that [`Trend::motion`] returns.
pub(super) const MOTION_CLASSES: usize = 6;

/// One word's last value, and the deltas between its baselines, newest first.
#[derive(Clone, Copy)]
pub(super) struct Trend {
    pub last: i32,
    deltas: [i64; 2],
}

impl Trend {
    #[inline]
    pub fn of(kind: WordKind, at: usize, baselines: &Baselines<'_>) -> Self {
        let [last, second, third] = baselines.map(|words| words[at]);
        Self { last, deltas: [kind.difference(last, second).into(), kind.difference(second, third).into()] }
    }

    /// The motion class of a word at rest: zero or non-zero.
    #[inline]
    pub fn resting_motion(&self) -> usize {
        1 + usize::from(self.last != 0)
    }

    /// The motion class: 0 unknown, 1 at rest at zero, 2 at rest, 3 constant speed, 4 accelerating, 5 accelerating
    /// hard.
    #[inline]
    pub fn motion(&self, timing: &Timing) -> usize {
        let bend = self.deltas[0] - rounded(self.deltas[1].wrapping_mul(timing.gap_ratio), FRACTION_BITS);
        let moving = match timing.baseline_count {
            ..2 => return 0,
            2 => 4,
            _ => 3 + usize::from(bend.unsigned_abs() >= 2) + usize::from(bend.unsigned_abs() >= 24),
        };
        select_unpredictable(self.deltas[0] == 0, self.resting_motion(), moving)
    }

    /// `state` has the words that were coded before this one.
    #[inline(always)]
    pub fn estimate(
        &self,
        estimator: Estimator,
        derivative: Option<Derivative>,
        side: &SideInfo<'_>,
        state: &[i32],
    ) -> i32 {
        let SideInfo { timing, baselines: [last, emitter, _], .. } = *side;
        let moved = |earlier: &[i32]| {
            let (Some(derivative), age) = (derivative, timing.ages.newest()) else { return 0 };
            let twice = i64::from(state[usize::from(derivative.word)])
                + i64::from(earlier[usize::from(derivative.word)]);
            rounded((twice * i64::from(age)).wrapping_mul(derivative.scale.into()), SCALE_FRACTION_BITS + 1)
        };
        let change = match estimator {
            Estimator::Curve(curve) => {
                let [newer, older] = timing.curves[usize::from(curve)];
                let sum = newer.wrapping_mul(self.deltas[0]).wrapping_add(older.wrapping_mul(self.deltas[1]));
                rounded(sum, FRACTION_BITS)
            }
            Estimator::Step(step) => step.into(),
            Estimator::Trapezoid => moved(last),
            Estimator::Euler => moved(state),
            Estimator::Tick(later) => return (timing.tick.0 as i32).wrapping_add(later),
            Estimator::Word(at) => return state[usize::from(at)],
            Estimator::Constant(value) => return value,
            Estimator::Emitter(at) => return emitter.get(usize::from(at)).copied().unwrap_or(0),
        };
        self.last.wrapping_add(change as i32)
    }
}

#[inline]
fn rounded(value: i64, fraction_bits: u32) -> i64 {
    value.wrapping_add(1 << (fraction_bits - 1)) >> fraction_bits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Tick, wire::item::Ages};

    #[test]
    fn a_parabola_is_estimated_exactly_from_uneven_ticks() {
        let height = |tick: i32| [1_000 + 37 * tick - 3 * tick * tick];
        let timing = Timing::new(Tick(20), Ages([9, 11, 16]));
        let side =
            SideInfo { timing: &timing, baselines: [&height(11), &height(9), &height(4)], is_owned: false };
        let trend = Trend::of(WordKind::Real, 0, &side.baselines);
        assert_eq!(trend.estimate(Estimator::PARABOLA, None, &side, &[]), height(20)[0]);
    }
}
