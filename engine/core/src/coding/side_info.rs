//! What both peers know about a state before it is coded: its baselines and their ages.

use crate::Tick;
use crate::networked::layout::Layout;
use crate::networked::value::MAX_WORDS;
use crate::wire::item::{Ages, MAX_BASELINES};

/// The fractional bits of the fixed-point extrapolation factors.
pub(super) const FRACTION_BITS: u32 = 16;
/// Extrapolations: constant, half the slope, the slope, the slope over all baselines, half a parabola, a parabola.
pub(super) const CURVES: u8 = 6;

/// The most words in a state, including the engine's header.
pub(crate) const MAX_STRIDE: usize = MAX_WORDS + 8;
/// The baseline of a state that is sent in full.
pub(crate) static ZEROS: [i32; MAX_STRIDE] = [0; MAX_STRIDE];

/// A state as non-owners have it, padded with zeros.
pub(crate) fn without_owner_only(layout: &Layout, state: &[i32]) -> [i32; MAX_STRIDE] {
    let mut public = ZEROS;
    for ((shown, word), about) in public.iter_mut().zip(state).zip(&layout.words) {
        *shown = if about.owner_only { 0 } else { *word };
    }
    public
}

#[derive(Clone, Copy)]
pub(crate) struct SideInfo<'a> {
    pub timing: &'a Timing,
    pub baselines: Baselines<'a>,
    /// Whether the `owner_only` words are coded. Otherwise they are zeros.
    pub is_owned: bool,
}

/// A state's baselines, newest first. The oldest is repeated if there are too few, and zeros are used if there are
/// none. An event has none, but the second entry may hold its emitter's public words.
pub(crate) type Baselines<'a> = [&'a [i32]; MAX_BASELINES];

/// A state's tick and its baselines' ages, with extrapolation factors computed once for all objects that share them.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub tick: Tick,
    pub ages: Ages,
    pub(super) baseline_count: usize,
    /// For each curve, the factors of the newer and the older delta between baselines.
    pub(super) curves: [[i64; 2]; CURVES as usize],
    /// The ticks between the two newer baselines, divided by those between the two older.
    pub(super) gap_ratio: i64,
}

impl Timing {
    pub fn new(tick: Tick, ages: Ages) -> Self {
        let ratio = |over: i64, under: i64| ((over << FRACTION_BITS) + under / 2) / under;
        let age = |index: usize| i64::from(ages[index]);
        let line = if ages.len() > 1 { ratio(age(0), age(1) - age(0)) } else { 0 };
        let (mut long, mut bend, mut gap_ratio) = ([line, 0], [0, 0], 0);
        if ages.len() > 2 {
            let (newer, older, span) = (age(1) - age(0), age(2) - age(1), age(2) - age(0));
            long = [ratio(age(0), span); 2];
            bend = [ratio(age(0) * age(1), span * newer), -ratio(age(0) * age(1), span * older)];
            gap_ratio = ratio(newer, older);
        }
        let bent = |parts: i64| [line + bend[0] / parts, bend[1] / parts];
        let curves = [[0, 0], [line / 2, 0], [line, 0], long, bent(2), bent(1)];
        Self { tick, ages, baseline_count: ages.len(), curves, gap_ratio }
    }

    /// Looks each baseline up by its tick.
    #[inline]
    pub fn baselines<'a>(&self, state_at: impl Fn(Tick) -> Option<&'a [i32]>) -> Option<Baselines<'a>> {
        let or_newer = |index: usize, newer| match self.ages.0[index] {
            0 => Some(newer),
            age => state_at(self.tick - u32::from(age)),
        };
        let last = or_newer(0, &ZEROS[..])?;
        let second = or_newer(1, last)?;
        Some([last, second, or_newer(2, second)?])
    }
}
