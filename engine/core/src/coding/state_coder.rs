//! One state's walk through a page, which encoding, decoding and learning share.

use super::guess::{Baselines, Timing, Trend};
use super::page::{HINTS, Page, WordPlan};
use super::range::{RangeDecoder, Share};
use super::symbol::{self, Expectation, HIT, UNCHANGED};
use crate::state::layout::Layout;
use crate::state::schema::MAX_WORDS;

/// Room for the engine's header too.
pub(crate) const MAX_STRIDE: usize = MAX_WORDS + 8;
/// The baseline of a state that is sent whole.
pub(crate) static ZEROS: [i32; MAX_STRIDE] = [0; MAX_STRIDE];

/// A state as those who don't own it have it, followed by zeros.
pub(crate) fn without_secrets(layout: &Layout, state: &[i32]) -> [i32; MAX_STRIDE] {
    let mut public = ZEROS;
    for ((shown, word), about) in public.iter_mut().zip(state).zip(&layout.words) {
        *shown = if about.owner_only { 0 } else { *word };
    }
    public
}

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

/// How a word fared, as a hint: about as guessed, off, or far off; or zero, as guessed or not.
#[inline]
pub(super) fn outcome(expected: &Expectation<'_>, value: i32) -> u8 {
    let error = expected.error(value).unsigned_abs();
    let is_off = if expected.kind.is_continuous() { error > 1 } else { value != expected.last };
    if value == 0 { 3 + u8::from(is_off) } else { u8::from(is_off) + u8::from(is_off && error > 48) }
}

/// Codes one word into `state`. Returns its outcome, and whether it has changed.
#[inline(always)]
fn code(
    source: &mut impl Source,
    setting: &Setting<'_>,
    state: &mut [i32],
    plan: &WordPlan,
    hint: u8,
) -> Option<(u8, bool)> {
    let trend = Trend::of(plan.kind, plan.at.into(), &setting.baselines);
    let activity = plan.activity(&trend, setting.timing);
    let guess = trend.guess(plan.guesses[activity], plan.rate, setting, state);
    let expected = Expectation { kind: plan.kind, guess, last: trend.last, favourites: &plan.favourites };
    let value = source.word(plan, plan.context(activity, hint), &expected)?;
    state[usize::from(plan.at)] = value;
    Some((outcome(&expected, value), value != trend.last))
}

/// Leaves the state in `state`, which is as long as the type.
#[inline]
pub(super) fn walk(
    page: &Page,
    setting: &Setting<'_>,
    source: &mut impl Source,
    state: &mut [i32],
) -> Option<()> {
    let Setting { baselines, is_owned, .. } = setting;
    let (last, [quiet, secret]) = (&baselines[0][..state.len()], page.group_starts);
    state.copy_from_slice(last);
    let (mut outcomes, mut upsets) = ([0; MAX_STRIDE], 0);
    for plan in &page.words[..quiet] {
        let (outcome, _) =
            code(source, setting, state, plan, plan.cue.map_or(0, |cue| outcomes[usize::from(cue)]))?;
        outcomes[usize::from(plan.at)] = outcome;
        upsets += usize::from(outcome == 2 || outcome == 4);
    }
    let mut hint = upsets.min(HINTS - 2);
    for (index, group) in [&page.words[quiet..secret], &page.words[secret..]].into_iter().enumerate() {
        if index == 1 && !is_owned {
            group.iter().for_each(|plan| state[usize::from(plan.at)] = 0);
        } else if !group.is_empty() && source.has_changed(group, index * HINTS + hint, last)? {
            // Whether nothing has changed so far, something has, or the word just before has.
            let mut so_far = 0;
            for plan in group {
                so_far = if code(source, setting, state, plan, so_far)?.1 { 2 } else { so_far.min(1) };
            }
            hint = HINTS - 1;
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

struct Encoding<'a, F> {
    page: &'a Page,
    state: &'a [i32],
    put: F,
}

impl<F: FnMut(Share)> Source for Encoding<'_, F> {
    #[inline(always)]
    fn word(&mut self, plan: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = self.state[usize::from(plan.at)];
        let symbol = expected.symbol(value);
        (self.put)(self.page.odds(context).share(symbol));
        symbol::put_plain(symbol, expected.error(value), &mut self.put);
        Some(value)
    }

    #[inline]
    fn has_changed(&mut self, group: &[WordPlan], context: usize, last: &[i32]) -> Option<bool> {
        let has_changed = differs(group, self.state, last);
        (self.put)(self.page.odds(context).share(group_symbol(has_changed)));
        Some(has_changed)
    }
}

struct Decoding<'a, 'b, 'c> {
    page: &'a Page,
    decoder: &'a mut RangeDecoder<'b, 'c>,
}

impl Source for Decoding<'_, '_, '_> {
    #[inline(always)]
    fn word(&mut self, _: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        expected.decode(self.page.odds(context).decode(self.decoder)?, self.decoder)
    }

    #[inline]
    fn has_changed(&mut self, _: &[WordPlan], context: usize, _: &[i32]) -> Option<bool> {
        Some(self.page.odds(context).decode(self.decoder)? != HIT)
    }
}

impl Page {
    /// Gives `put` the shares that a range coder is to take.
    pub fn encode(&self, setting: &Setting<'_>, state: &[i32], put: impl FnMut(Share)) {
        let known = &mut [0; MAX_STRIDE][..state.len()];
        walk(self, setting, &mut Encoding { page: self, state, put }, known);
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
