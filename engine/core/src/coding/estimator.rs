//! Guessing a word from what both peers have. It is all whole numbers, which wrap, so that peers agree.

use super::record::{Setting, ZEROS};
use crate::Tick;
use crate::state::layout::WordKind;
use crate::wire::bits::{BitReader, BitWriter};
use arrayvec::ArrayVec;

pub(crate) const MAX_BASELINES: usize = 3;

/// How many ticks before a state each of its baselines lies, rising. None for a state sent whole.
pub(crate) type Ages = ArrayVec<u16, MAX_BASELINES>;

/// The fractional bits of a factor.
const POINT: u32 = 16;
/// A rate's scale has more, since a tick is short.
pub(super) const SCALE_POINT: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    /// One of the [`CURVES`] through the baselines.
    Curve(u8),
    /// The last value and its commonest change, such as gravity's.
    Step(i32),
    /// The word's rate, averaged over the baseline and the present, has moved it.
    MeanRate,
    /// Its present rate has.
    PresentRate,
    /// So long after the state's tick, as for a deadline.
    Tick(i32),
    /// Another word of the same state, coded before it.
    Word(u8),
    Constant(i32),
    /// A word of the object that emitted the event.
    Emitter(u8),
}

/// The last value, half its slope, its slope, the slope over all baselines, half a parabola, a parabola.
pub(super) const CURVES: u8 = 6;

impl Guess {
    pub const LAST: Self = Self::Curve(0);
    pub const LINE: Self = Self::Curve(2);
    pub const PARABOLA: Self = Self::Curve(5);

    pub fn write(self, writer: &mut BitWriter) {
        writer.number(match self {
            Self::Curve(curve) => curve.into(),
            Self::MeanRate => 6,
            Self::PresentRate => 7,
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
            6 => Self::MeanRate,
            7 => Self::PresentRate,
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

/// Says that a word moves each tick by a multiple of another, as a position does by a velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rate {
    pub word: u8,
    /// With [`SCALE_POINT`] fractional bits.
    pub scale: i32,
}

/// The time of a state and of its baselines, worked out once for all objects that share them.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub tick: Tick,
    pub ages: Ages,
    /// For each curve, what to take of the newer and of the older rise between baselines.
    curves: [[i64; 2]; CURVES as usize],
    /// The newer gap between baselines over the older.
    stretch: i64,
}

impl Timing {
    pub fn new(tick: Tick, ages: Ages) -> Self {
        let ratio = |over: i64, under: i64| ((over << POINT) + under / 2) / under;
        let age = |index: usize| i64::from(ages[index]);
        let line = if ages.len() > 1 { ratio(age(0), age(1) - age(0)) } else { 0 };
        let (mut long, mut bend, mut stretch) = ([line, 0], [0, 0], 0);
        if ages.len() > 2 {
            let (newer, older, span) = (age(1) - age(0), age(2) - age(1), age(2) - age(0));
            long = [ratio(age(0), span); 2];
            bend = [ratio(age(0) * age(1), span * newer), -ratio(age(0) * age(1), span * older)];
            stretch = ratio(newer, older);
        }
        let bent = |parts: i64| [line + bend[0] / parts, bend[1] / parts];
        Self { tick, ages, curves: [[0, 0], [line / 2, 0], [line, 0], long, bent(2), bent(1)], stretch }
    }

    /// Looks each baseline up by its tick.
    #[inline]
    pub fn baselines<'a>(&self, state_at: impl Fn(Tick) -> Option<&'a [i32]>) -> Option<Baselines<'a>> {
        let mut baselines: Baselines<'a> = [&ZEROS; MAX_BASELINES];
        for (index, age) in self.ages.iter().enumerate() {
            baselines[index..].fill(state_at(self.tick - u32::from(*age))?);
        }
        Some(baselines)
    }
}

/// How many kinds of recent movement [`Trend::activity`] tells apart.
pub(super) const ACTIVITIES: usize = 6;

/// What one word did over its baselines.
#[derive(Clone, Copy)]
pub(super) struct Trend {
    pub last: i32,
    rises: [i64; 2],
}

/// A state's baselines, newest first. The oldest stands in for missing ones, and zeros for all.
/// An event has none, but may have its emitter's public words in second place.
pub(crate) type Baselines<'a> = [&'a [i32]; MAX_BASELINES];

impl Trend {
    #[inline]
    pub fn of(kind: WordKind, at: usize, baselines: &Baselines<'_>) -> Self {
        let [last, second, third] = baselines.map(|words| words[at]);
        Self { last, rises: [kind.difference(last, second).into(), kind.difference(second, third).into()] }
    }

    /// The activity that it would have if it were still.
    #[inline]
    pub fn stillness(&self) -> usize {
        1 + usize::from(self.last != 0)
    }

    /// Unknown, zero, still, steady, curving or swerving.
    #[inline]
    pub fn activity(&self, timing: &Timing) -> usize {
        let bend = || self.rises[0] - rounded(self.rises[1].wrapping_mul(timing.stretch), POINT);
        match timing.ages.len() {
            ..2 => 0,
            _ if self.rises[0] == 0 => self.stillness(),
            2 => 4,
            _ => match bend().unsigned_abs() {
                ..2 => 3,
                2..24 => 4,
                _ => 5,
            },
        }
    }

    /// `state` has the words that were coded before this one.
    #[inline(always)]
    pub fn guess(&self, guess: Guess, rate: Option<Rate>, setting: &Setting<'_>, state: &[i32]) -> i32 {
        let Setting { timing, baselines: [last, emitter, _], .. } = *setting;
        let moved = |earlier: &[i32]| {
            let (Some(rate), Some(&age)) = (rate, timing.ages.first()) else { return 0 };
            let twice = i64::from(state[usize::from(rate.word)]) + i64::from(earlier[usize::from(rate.word)]);
            rounded((twice * i64::from(age)).wrapping_mul(rate.scale.into()), SCALE_POINT + 1)
        };
        let change = match guess {
            Guess::Curve(curve) => {
                let [newer, older] = timing.curves[usize::from(curve)];
                let sum = newer.wrapping_mul(self.rises[0]).wrapping_add(older.wrapping_mul(self.rises[1]));
                rounded(sum, POINT)
            }
            Guess::Step(step) => step.into(),
            Guess::MeanRate => moved(last),
            Guess::PresentRate => moved(state),
            Guess::Tick(later) => return (timing.tick.0 as i32).wrapping_add(later),
            Guess::Word(at) => return state[usize::from(at)],
            Guess::Constant(value) => return value,
            Guess::Emitter(at) => return emitter.get(usize::from(at)).copied().unwrap_or(0),
        };
        self.last.wrapping_add(change as i32)
    }
}

#[inline]
fn rounded(value: i64, point: u32) -> i64 {
    value.wrapping_add(1 << (point - 1)) >> point
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parabola_is_guessed_exactly_from_uneven_ticks() {
        let height = |tick: i32| [1_000 + 37 * tick - 3 * tick * tick];
        let timing = Timing::new(Tick(20), [9, 11, 16].into());
        let setting =
            Setting { timing: &timing, baselines: [&height(11), &height(9), &height(4)], is_owned: false };
        let trend = Trend::of(WordKind::Real, 0, &setting.baselines);
        assert_eq!(trend.guess(Guess::PARABOLA, None, &setting, &[]), height(20)[0]);
    }
}
