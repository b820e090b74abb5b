//! What coding the samples with a page would meet.

use super::book::Topic;
use super::page::{Page, WordPlan};
use super::record::{MAX_STRIDE, Source, differs, group_symbol, walk};
use super::samples::Samples;
use super::symbol::{Expectation, Symbol};

#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub plan: &'a WordPlan,
    pub value: i32,
    pub expected: &'a Expectation<'a>,
}

struct Survey<'a, F> {
    state: &'a [i32],
    note: &'a mut F,
}

impl<F: FnMut(usize, Symbol, Option<Sighting<'_>>)> Source for Survey<'_, F> {
    fn word(&mut self, plan: &WordPlan, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = self.state[usize::from(plan.at)];
        (self.note)(context, expected.symbol(value), Some(Sighting { plan, value, expected }));
        Some(value)
    }

    fn has_changed(&mut self, group: &[WordPlan], context: usize, last: &[i32]) -> Option<bool> {
        let has_changed = differs(group, self.state, last);
        (self.note)(context, group_symbol(has_changed), None);
        Some(has_changed)
    }
}

/// Gives `note` each context and symbol, and the word unless the symbol is a group's.
pub(super) fn survey(
    page: &Page,
    samples: &Samples,
    topic: Topic,
    mut note: impl FnMut(usize, Symbol, Option<Sighting<'_>>),
) {
    let known = &mut [0; MAX_STRIDE][..page.words.len()];
    samples.visit(topic, usize::MAX, |setting, state| {
        walk(page, setting, &mut Survey { state, note: &mut note }, known);
    });
}
