//! One state's walk through a page, which encoding, decoding and learning share.

use super::guess::{Baselines, Timing, Trend};
use super::page::{Group, Page, SURPRISES, WordPlan};
use super::range::{RangeDecoder, RangeEncoder};
use super::symbol::{self, Expectation, HIT, UNCHANGED};
use crate::state::schema::MAX_WORDS;

/// Room for the engine's header too.
pub(crate) const MAX_STRIDE: usize = MAX_WORDS + 8;
/// The baseline of a state that is sent whole.
pub(crate) static ZEROS: [i32; MAX_STRIDE] = [0; MAX_STRIDE];

/// What both peers know of a state before it is coded.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub timing: &'a Timing,
    pub baselines: Baselines<'a>,
    /// Whether the `owner_only` words are coded. Otherwise they are zeros.
    pub is_owned: bool,
}

/// Supplies each word as the walk reaches it.
pub(super) trait Source {
    fn word(&mut self, plan: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32>;

    /// Whether any of `group` differs from `last`.
    fn has_changed(&mut self, group: &[WordPlan], context: usize, last: &[i32]) -> Option<bool>;
}

#[inline]
fn surprise(error: i32) -> u8 {
    u8::from(error.unsigned_abs() > 1) + u8::from(error.unsigned_abs() > 48)
}

/// Leaves the state in `state`, which is as long as the type.
#[inline]
pub(super) fn walk(
    page: &Page,
    setting: &Setting<'_>,
    source: &mut impl Source,
    state: &mut [i32],
) -> Option<()> {
    let Setting { timing, baselines, is_owned } = setting;
    let (last, [quiet, secret]) = (&baselines[0][..state.len()], page.group_starts);
    state.copy_from_slice(last);
    let code = |source: &mut _, state: &mut [i32], plan: &WordPlan, hint: u8| {
        let trend = Trend::of(plan.kind, plan.at.into(), baselines);
        let activity = if plan.group < Group::Quiet { trend.activity(timing) } else { 0 };
        let guess = trend.guess(plan.guesses[activity], plan.rate, timing, [state, last]);
        let expected = Expectation { kind: plan.kind, guess, last: trend.last, favourites: &plan.favourites };
        let context = plan.first_context + activity * SURPRISES + usize::from(hint);
        let value = Source::word(source, plan, context, &expected)?;
        state[usize::from(plan.at)] = value;
        Some((surprise(expected.error(value)), value != trend.last))
    };

    // A word that went its own way says that the next may too, and a rate says so of what it drives.
    let (mut surprises, mut before, mut most) = ([0; MAX_STRIDE], 0, 0);
    for plan in &page.words[..quiet] {
        let hint = plan.rate.map_or(before, |rate| surprises[usize::from(rate.word)]);
        before = code(source, state, plan, hint)?.0;
        (surprises[usize::from(plan.at)], most) = (before, most.max(before));
    }
    for (index, group) in [&page.words[quiet..secret], &page.words[secret..]].into_iter().enumerate() {
        if index == 1 && !is_owned {
            group.iter().for_each(|plan| state[usize::from(plan.at)] = 0);
        } else if !group.is_empty()
            && source.has_changed(group, index * SURPRISES + usize::from(most), last)?
        {
            // Whether nothing has changed so far, something has, or the word just before has.
            let mut hint = 0;
            for plan in group {
                hint = if code(source, state, plan, hint)?.1 { 2 } else { hint.min(1) };
            }
            most = 2;
        }
    }
    Some(())
}

pub(super) fn differs(group: &[WordPlan], state: &[i32], last: &[i32]) -> bool {
    group.iter().any(|plan| state[usize::from(plan.at)] != last[usize::from(plan.at)])
}

/// A group that has changed is coded as a miss of the plainest kind.
pub(super) fn group_symbol(has_changed: bool) -> symbol::Symbol {
    if has_changed { UNCHANGED } else { HIT }
}

struct Encoding<'a> {
    page: &'a Page,
    state: &'a [i32],
    encoder: &'a mut RangeEncoder,
}

impl Source for Encoding<'_> {
    #[inline]
    fn word(&mut self, plan: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = self.state[usize::from(plan.at)];
        let symbol = expected.symbol(value);
        self.encoder.put(self.page.odds[context].share(symbol));
        symbol::put_plain(symbol, expected.error(value), |share| self.encoder.put(share));
        Some(value)
    }

    #[inline]
    fn has_changed(&mut self, group: &[WordPlan], context: usize, last: &[i32]) -> Option<bool> {
        let has_changed = differs(group, self.state, last);
        self.encoder.put(self.page.odds[context].share(group_symbol(has_changed)));
        Some(has_changed)
    }
}

struct Decoding<'a, 'b, 'c> {
    page: &'a Page,
    decoder: &'a mut RangeDecoder<'b, 'c>,
}

impl Source for Decoding<'_, '_, '_> {
    #[inline]
    fn word(&mut self, _: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        expected.decode(self.page.odds[context].decode(self.decoder)?, self.decoder)
    }

    #[inline]
    fn has_changed(&mut self, _: &[WordPlan], context: usize, _: &[i32]) -> Option<bool> {
        Some(self.page.odds[context].decode(self.decoder)? != HIT)
    }
}

impl Page {
    pub fn encode(&self, setting: &Setting<'_>, state: &[i32], encoder: &mut RangeEncoder) {
        let known = &mut [0; MAX_STRIDE][..state.len()];
        walk(self, setting, &mut Encoding { page: self, state, encoder }, known);
    }

    /// Replaces `state`.
    pub fn decode(
        &self,
        setting: &Setting<'_>,
        decoder: &mut RangeDecoder<'_, '_>,
        state: &mut Vec<i32>,
    ) -> Option<()> {
        state.resize(self.words.len(), 0);
        walk(self, setting, &mut Decoding { page: self, decoder }, state)
    }
}
