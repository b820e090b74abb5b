//! Codes one state with a model. Encoding, decoding and training share the same pass over its words.

use super::estimator::Trend;
use super::model::{EntropyModel, HINTS, WordCoding};
use super::range::{Interval, RangeDecoder};
use super::side_info::{MAX_STRIDE, SideInfo};
use super::symbol::{self, Expectation, HIT, Symbol, UNCHANGED};
use std::hint::select_unpredictable;

/// Supplies each word to [`code_state`], from a known state or from a decoder.
trait WordSource {
    /// The state, of which at least the words that have been coded are right.
    fn state(&self) -> &[i32];

    fn word(&mut self, coding: &WordCoding, context: usize, expected: &Expectation<'_>) -> Option<i32>;

    /// Whether any of `group` differs from `last`.
    fn has_changed(&mut self, group: &[WordCoding], context: usize, last: &[i32]) -> Option<bool>;
}

/// A word's outcome, which later words use as their hint: 0 about as estimated, 1 missed, 2 missed by far, and for a
/// value of zero, 3 as estimated or 4 missed.
#[inline]
pub(super) fn outcome(expected: &Expectation<'_>, value: i32) -> u8 {
    let error = expected.error(value).unsigned_abs();
    let is_off = if expected.kind.is_continuous() { error > 1 } else { value != expected.last };
    u8::from(is_off) + select_unpredictable(value == 0, 3, u8::from(is_off & (error > 48)))
}

/// Codes one word. Returns its outcome, and whether it has changed.
#[inline(always)]
fn code(
    source: &mut impl WordSource,
    side: &SideInfo<'_>,
    coding: &WordCoding,
    hint: u8,
) -> Option<(u8, bool)> {
    let trend = Trend::of(coding.kind, coding.index.into(), &side.baselines);
    let motion = coding.motion(&trend, side.timing);
    let estimate = trend.estimate(coding.estimators[motion], coding.derivative, side, source.state());
    let expected = Expectation { kind: coding.kind, estimate, last: trend.last, frequent: &coding.frequent };
    let value = source.word(coding, coding.context(motion, hint), &expected)?;
    Some((outcome(&expected, value), value != trend.last))
}

/// Visits the words in coding order, but for groups that are unchanged or hidden.
#[inline]
fn code_state(model: &EntropyModel, side: &SideInfo<'_>, source: &mut impl WordSource) -> Option<()> {
    let (last, [statics, owner_only]) = (side.baselines[0], model.group_starts);
    let (mut outcomes, mut misses) = ([0; MAX_STRIDE], 0);
    for coding in &model.words[..statics] {
        let hint = coding.hint_word.map_or(0, |word| outcomes[usize::from(word)]);
        let (outcome, _) = code(source, side, coding, hint)?;
        outcomes[usize::from(coding.index)] = outcome;
        misses += usize::from(outcome == 2 || outcome == 4);
    }
    let mut hint = misses.min(HINTS - 2);
    let groups =
        [&model.words[statics..owner_only], if side.is_owned { &model.words[owner_only..] } else { &[] }];
    for (index, group) in groups.into_iter().enumerate() {
        if !group.is_empty() && source.has_changed(group, index * HINTS + hint, last)? {
            // The hint here is 0 if no word has changed yet, 1 if an earlier one has, and 2 if the previous one has.
            let mut so_far = 0;
            for coding in group {
                so_far = if code(source, side, coding, so_far)?.1 { 2 } else { so_far.min(1) };
            }
            hint = HINTS - 1;
        }
    }
    Some(())
}

#[derive(Clone, Copy)]
pub(super) struct CodedWord<'a> {
    pub coding: &'a WordCoding,
    pub value: i32,
    pub expected: &'a Expectation<'a>,
}

struct Encoding<'a, F> {
    state: &'a [i32],
    visit: F,
}

impl<F: FnMut(usize, Symbol, Option<CodedWord<'_>>)> WordSource for Encoding<'_, F> {
    fn state(&self) -> &[i32] {
        self.state
    }

    #[inline(always)]
    fn word(&mut self, coding: &WordCoding, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = self.state[usize::from(coding.index)];
        (self.visit)(context, expected.symbol(value), Some(CodedWord { coding, value, expected }));
        Some(value)
    }

    #[inline]
    fn has_changed(&mut self, group: &[WordCoding], context: usize, last: &[i32]) -> Option<bool> {
        let has_changed = group.iter().map(|it| usize::from(it.index)).any(|at| self.state[at] != last[at]);
        // The flag reuses the first two symbols.
        (self.visit)(context, if has_changed { UNCHANGED } else { HIT }, None);
        Some(has_changed)
    }
}

struct Decoding<'a, 'b, 'c> {
    model: &'a EntropyModel,
    decoder: &'a mut RangeDecoder<'b, 'c>,
    state: &'a mut [i32],
}

impl WordSource for Decoding<'_, '_, '_> {
    fn state(&self) -> &[i32] {
        self.state
    }

    #[inline(always)]
    fn word(&mut self, coding: &WordCoding, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = expected.decode(self.model.table(context).decode(self.decoder)?, self.decoder)?;
        self.state[usize::from(coding.index)] = value;
        Some(value)
    }

    #[inline]
    fn has_changed(&mut self, _: &[WordCoding], context: usize, _: &[i32]) -> Option<bool> {
        Some(self.model.table(context).decode(self.decoder)? != HIT)
    }
}

/// Adds each word's bits to its count, and those of the flags to the last count.
struct Metered<'a, 'b, 'c>(Decoding<'a, 'b, 'c>, &'a mut [f64]);

impl WordSource for Metered<'_, '_, '_> {
    fn state(&self) -> &[i32] {
        self.0.state
    }

    fn word(&mut self, coding: &WordCoding, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let (before, word) = (self.0.decoder.position(), self.0.word(coding, context, expected)?);
        self.1[usize::from(coding.index)] += self.0.decoder.position() - before;
        Some(word)
    }

    fn has_changed(&mut self, group: &[WordCoding], context: usize, last: &[i32]) -> Option<bool> {
        let (before, has_changed) = (self.0.decoder.position(), self.0.has_changed(group, context, last)?);
        *self.1.last_mut()? += self.0.decoder.position() - before;
        Some(has_changed)
    }
}

impl EntropyModel {
    /// Calls `visit` with each context and symbol, and with the word unless it is a "group has changed" symbol.
    #[inline]
    pub(super) fn visit_symbols(
        &self,
        side: &SideInfo<'_>,
        state: &[i32],
        visit: impl FnMut(usize, Symbol, Option<CodedWord<'_>>),
    ) {
        code_state(self, side, &mut Encoding { state, visit });
    }

    /// Passes `put` the intervals for a range encoder.
    pub fn encode(&self, side: &SideInfo<'_>, state: &[i32], mut put: impl FnMut(Interval)) {
        self.visit_symbols(
            side,
            state,
            // It runs for every word sent, and each call knows whether `word` is `None`.
            #[inline(always)]
            |context, symbol, word| {
                put(self.table(context).interval(symbol));
                if let Some(word) = word {
                    symbol::put_raw_bits(symbol, word.expected.error(word.value), &mut put);
                }
            },
        );
    }

    /// Replaces `state`. `bit_counts`, if given, has one for each word and one more.
    pub fn decode(
        &self,
        side: &SideInfo<'_>,
        decoder: &mut RangeDecoder<'_, '_>,
        state: &mut Vec<i32>,
        bit_counts: Option<&mut [f64]>,
    ) -> Option<()> {
        side.baselines[0][..self.words.len()].clone_into(state);
        if !side.is_owned {
            self.words[self.group_starts[1]..].iter().for_each(|coding| state[usize::from(coding.index)] = 0);
        }
        let mut decoding = Decoding { model: self, decoder, state };
        match bit_counts {
            None => code_state(self, side, &mut decoding),
            Some(counts) => code_state(self, side, &mut Metered(decoding, counts)),
        }
    }
}
