//! Finding, from samples, each word's favourites and the odds of its symbols.

use super::book::Topic;
use super::commonest::Commonest;
use super::guess::Guess;
use super::odds::{Counts, Odds};
use super::page::{Page, WordPlan};
use super::record::MAX_STRIDE;
use super::samples::Samples;
use super::survey::survey;
use super::symbol::{self, Favourites, SYMBOLS};
use crate::wire::bits::BitWriter;

/// Levels come first, and steps are sought among what they leave.
pub(super) fn fit_favourites(page: &mut Page, samples: &Samples, topic: Topic, hides_places: bool) {
    for is_level in [true, false] {
        let mut commonest = [Commonest::<32>::default(); MAX_STRIDE];
        survey(page, samples, topic, |_, symbol, word| {
            if let Some(it) = word.filter(|_| symbol::plain_count(symbol) > 2) {
                commonest[usize::from(it.plan.at)].add(if is_level {
                    it.value
                } else {
                    it.expected.error(it.value)
                });
            }
        });
        // A step from zero is a value too.
        let would_tell =
            |plan: &WordPlan| plan.kind.is_continuous() && (is_level || plan.guesses[1] == Guess::LAST);
        for plan in page.words.iter_mut().filter(|plan| !(hides_places && would_tell(plan))) {
            let Favourites { steps, levels } = &mut plan.favourites;
            *(if is_level { levels } else { steps }) = commonest[usize::from(plan.at)].top();
        }
    }
}

/// Fills `counts` by context, and returns the bits that the samples take with `page`.
pub(super) fn measure(page: &Page, samples: &Samples, topic: Topic, counts: &mut Vec<Counts>) -> f32 {
    let mut plain_bits = 0u32;
    counts.clear();
    counts.resize(page.contexts.len(), [0; SYMBOLS]);
    survey(page, samples, topic, |context, symbol, _| {
        counts[context][usize::from(symbol)] += 1;
        plain_bits += u32::from(symbol::plain_count(symbol));
    });
    plain_bits as f32
        + counts.iter().enumerate().map(|(context, counts)| page.odds(context).cost(counts)).sum::<f32>()
}

/// Replaces the odds that are worth their own bits, where each sample stands for `weight` states to
/// come. Returns the bits that this saves on the samples.
pub(super) fn fit_odds(page: &mut Page, counts: &[Counts], weight: f32, scratch: &mut BitWriter) -> f32 {
    let mut saved = 0.0;
    for (context, counts) in counts.iter().enumerate().filter(|(_, it)| **it != [0; SYMBOLS]) {
        let fitted = Odds::from_counts(counts);
        scratch.truncate(0);
        fitted.write(scratch);
        let gain = page.odds(context).cost(counts) - fitted.cost(counts);
        if is_worthwhile(gain, scratch.len(), weight) {
            page.set_odds(context, fitted);
            saved += gain;
        }
    }
    saved
}

/// Whether a `gain` on samples pays for `bits` of teaching. What was fitted to the samples flatters
/// itself on them, by about a quarter of its own size.
pub(super) fn is_worthwhile(gain: f32, bits: usize, weight: f32) -> bool {
    (gain - bits as f32 / 4.0) * weight > bits as f32
}
