//! Fits each word's frequent values and each context's probabilities.

use super::heavy_hitters::HeavyHitters;
use super::samples::TrainingSet;
use crate::coding::estimator::Estimator;
use crate::coding::model::{EntropyModel, WordCoding};
use crate::coding::probabilities::{Probabilities, SymbolCounts};
use crate::coding::side_info::MAX_STRIDE;
use crate::coding::symbol::{self, FrequentValues, SYMBOLS};
use crate::primitives::bits::BitWriter;

/// Finds each word's frequent values, or else its frequent errors.
pub(super) fn fit_frequent(model: &mut EntropyModel, is_value: bool, data: TrainingSet<'_>) {
    let hides_positions = data.models.hides_positions(data.key);
    let mut hitters = [HeavyHitters::<32>::default(); MAX_STRIDE];
    data.visit_symbols(model, |_, symbol, word| {
        if let Some(it) = word.filter(|_| symbol::raw_bit_count(symbol) > 2) {
            let number = if is_value { it.value } else { it.expected.error(it.value) };
            hitters[usize::from(it.coding.index)].add(number);
        }
    });
    // When the estimate is zero, an error reveals the value too.
    let leaks = |coding: &WordCoding| {
        coding.kind.is_continuous() && (is_value || coding.estimators[1] == Estimator::LAST)
    };
    for coding in model.words.iter_mut().filter(|coding| !(hides_positions && leaks(coding))) {
        let FrequentValues { errors, values } = &mut coding.frequent;
        *(if is_value { values } else { errors }) = hitters[usize::from(coding.index)].top();
    }
}

/// Counts the symbols in each context, and returns the bits that the samples take with `model`.
pub(super) fn measure(model: &EntropyModel, data: TrainingSet<'_>, counts: &mut Vec<SymbolCounts>) -> f32 {
    let mut raw_bits = 0u32;
    counts.clear();
    counts.resize(model.contexts.len(), [0; SYMBOLS]);
    data.visit_symbols(model, |context, symbol, _| {
        counts[context][usize::from(symbol)] += 1;
        raw_bits += u32::from(symbol::raw_bit_count(symbol));
    });
    raw_bits as f32
        + counts.iter().enumerate().map(|(context, counts)| model.table(context).cost(counts)).sum::<f32>()
}

/// Replaces each table whose saving exceeds its own size, where a sample stands for `weight` future states. Returns
/// the bits saved on the samples.
pub(super) fn fit_probabilities(
    model: &mut EntropyModel,
    counts: &[SymbolCounts],
    weight: f32,
    scratch: &mut BitWriter,
) -> f32 {
    let mut saved = 0.0;
    for (context, counts) in counts.iter().enumerate().filter(|(_, it)| **it != [0; SYMBOLS]) {
        let fitted = Probabilities::from_counts(counts);
        scratch.truncate(0);
        fitted.write(scratch);
        let gain = model.table(context).cost(counts) - fitted.cost(counts);
        if is_worthwhile(gain, scratch.len(), weight) {
            model.set_table(context, fitted);
            saved += gain;
        }
    }
    saved
}

/// Whether a `gain` on the samples pays for sending `bits` of model. Overfitting inflates the gain by about a quarter
/// of the model's size, so that is deducted.
pub(super) fn is_worthwhile(gain: f32, bits: usize, weight: f32) -> bool {
    (gain - bits as f32 / 4.0) * weight > bits as f32
}
