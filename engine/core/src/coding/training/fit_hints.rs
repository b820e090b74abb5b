//! Finds the words that change often, and for each word the earlier one whose outcome best predicts its own.

use super::samples::TrainingSet;
use crate::coding::model::{EntropyModel, HINTS, MAX_MOVING, WordCoding, WordGroup};
use crate::coding::side_info::MAX_STRIDE;
use crate::coding::state_coder::outcome;

const MAX_VOLATILE: usize = 8;
const MAX_ALWAYS_CODED: usize = MAX_MOVING + MAX_VOLATILE;
/// A word is always coded if it changes in more than one of this many states.
const VOLATILE_PERIOD: u32 = 25;
/// The bits that a hint must save on the samples, since it splits them over more contexts.
const MIN_HINT_BITS: f32 = 40.0;

pub(super) fn fit_volatile(model: &mut EntropyModel, data: TrainingSet<'_>) {
    let mut changes = [0u32; MAX_STRIDE];
    data.visit(usize::MAX, |side, state| {
        let words = changes.iter_mut().zip(&state[..model.words.len()]).zip(side.baselines[0]);
        words.for_each(|((count, value), last)| *count += u32::from(value != last));
    });
    let least = data.samples.counts(data.key).kept / VOLATILE_PERIOD;
    let changes_often = |word: &&mut WordCoding| changes[usize::from(word.index)] > least;
    let volatile = model.words.iter_mut().filter(|it| it.group == WordGroup::Static).filter(changes_often);
    volatile.take(MAX_VOLATILE).for_each(|word| word.group = WordGroup::Volatile);
    model.sort_words();
}

/// The mutual information of rows and columns, in bits over all the samples.
fn mutual_information(counts: &[[u16; HINTS]; HINTS]) -> f32 {
    let weigh = |count: u16| f32::from(count) * libm::log2f(count.max(1).into());
    let rows = counts.map(|row| row.iter().sum::<u16>());
    let columns: [u16; HINTS] = std::array::from_fn(|column| counts.iter().map(|row| row[column]).sum());
    let sum = |counts: &[u16]| counts.iter().copied().map(weigh).sum::<f32>();
    sum(counts.as_flattened()) + weigh(rows.iter().sum()) - sum(&rows) - sum(&columns)
}

pub(super) fn fit_hints(model: &mut EntropyModel, data: TrainingSet<'_>) {
    let always = model.group_starts[0];
    // Joint counts of outcomes, indexed by a word's position in coding order and then by an earlier word's.
    let mut counts = [[[[0u16; HINTS]; HINTS]; MAX_ALWAYS_CODED]; MAX_ALWAYS_CODED];
    let (mut outcomes, mut place) = ([0; MAX_ALWAYS_CODED], 0);
    data.visit_symbols(model, |_, _, word| {
        let Some(word) = word.filter(|it| it.coding.group < WordGroup::Static) else { return };
        outcomes[place] = usize::from(outcome(word.expected, word.value));
        debug_assert_eq!(word.coding.index, model.words[place].index);
        (0..place).for_each(|earlier| counts[place][earlier][outcomes[earlier]][outcomes[place]] += 1);
        place = (place + 1) % always;
    });
    for (place, counts) in counts.iter().enumerate().take(always) {
        let earlier = model.words[..place].iter().zip(counts);
        let savings = earlier.map(|(word, counts)| (mutual_information(counts), word.index));
        let best = savings.max_by(|first, second| first.0.total_cmp(&second.0));
        model.words[place].hint_word = best.filter(|(bits, _)| *bits > MIN_HINT_BITS).map(|(_, at)| at);
    }
}
