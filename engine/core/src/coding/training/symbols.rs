//! Lists the symbols that coding the samples with a model would produce.

use super::samples::TrainingSet;
use crate::coding::model::{EntropyModel, WordCoding};
use crate::coding::state_coder::{WordSource, code_state, differs, group_symbol};
use crate::coding::symbol::{Expectation, Symbol};

#[derive(Clone, Copy)]
pub(super) struct CodedWord<'a> {
    pub coding: &'a WordCoding,
    pub value: i32,
    pub expected: &'a Expectation<'a>,
}

struct SymbolVisitor<'a, F> {
    state: &'a [i32],
    note: &'a mut F,
}

impl<F: FnMut(usize, Symbol, Option<CodedWord<'_>>)> WordSource for SymbolVisitor<'_, F> {
    fn state(&self) -> &[i32] {
        self.state
    }

    fn word(&mut self, coding: &WordCoding, context: usize, expected: &Expectation<'_>) -> Option<i32> {
        let value = self.state[usize::from(coding.index)];
        (self.note)(context, expected.symbol(value), Some(CodedWord { coding, value, expected }));
        Some(value)
    }

    fn has_changed(&mut self, group: &[WordCoding], context: usize, last: &[i32]) -> Option<bool> {
        let has_changed = differs(group, self.state, last);
        (self.note)(context, group_symbol(has_changed), None);
        Some(has_changed)
    }
}

/// Calls `note` with each context and symbol, and with the word unless it is a "group has changed" symbol.
pub(super) fn visit_symbols(
    model: &EntropyModel,
    data: TrainingSet<'_>,
    mut note: impl FnMut(usize, Symbol, Option<CodedWord<'_>>),
) {
    data.visit(usize::MAX, |side, state| {
        code_state(model, side, &mut SymbolVisitor { state, note: &mut note });
    });
}
