//! Chooses each word's estimators.

use super::heavy_hitters::HeavyHitters;
use super::samples::TrainingSet;
use crate::Tick;
use crate::coding::estimator::{Estimator, MOTION_CLASSES, Trend};
use crate::coding::model::{EntropyModel, WordCoding, WordGroup};
use crate::coding::side_info::{CURVES, MAX_STRIDE, SideInfo};
use arrayvec::ArrayVec;

const EMITTER_SAMPLES: usize = 32;
const ESTIMATOR_SAMPLES: usize = 1_000;
/// In a full state, a word may be estimated from one of this many words before it.
const NEIGHBOURS: u8 = 5;
const MAX_CANDIDATES: usize = CURVES as usize + 4;

/// Roughly what the word costs with `estimator`, in quarter bits.
pub(super) fn cost(coding: &WordCoding, estimator: Estimator, side: &SideInfo<'_>, state: &[i32]) -> u32 {
    let (value, trend) =
        (state[usize::from(coding.index)], Trend::of(coding.kind, coding.index.into(), &side.baselines));
    let estimate = trend.estimate(estimator, coding.derivative, side, state);
    match u64::from(coding.kind.difference(value, estimate).unsigned_abs()) {
        0 => 0,
        _ if value == trend.last || value == 0 => 6,
        error => 6 + 2 * (error * error).ilog2(),
    }
}

fn best_emitter_word(coding: &WordCoding, data: TrainingSet<'_>) -> Estimator {
    let mut costs = [0; MAX_STRIDE];
    data.visit(EMITTER_SAMPLES, |side, state| {
        (0..).zip(&mut costs).for_each(|(at, sum)| *sum += cost(coding, Estimator::Emitter(at), side, state));
    });
    Estimator::Emitter((0..).zip(costs).min_by_key(|(_, cost)| *cost).map_or(0, |(at, _)| at))
}

/// Statistics of the values that a word changed to.
#[derive(Clone, Copy, Default)]
struct WordChanges {
    sum: i64,
    count: i64,
    /// Their differences from the state's tick, and from the previous value.
    tick_offsets: HeavyHitters<8>,
    steps: HeavyHitters<8>,
}

impl WordChanges {
    fn add(&mut self, value: i32, last: i32, tick: Tick) {
        (self.sum, self.count) = (self.sum + i64::from(value), self.count + 1);
        self.tick_offsets.add(value.wrapping_sub(tick.0 as i32));
        self.steps.add(value.wrapping_sub(last));
    }
}

fn candidates(
    model: &EntropyModel,
    word: &WordCoding,
    changes: &WordChanges,
    data: TrainingSet<'_>,
) -> ArrayVec<Estimator, MAX_CANDIDATES> {
    let (mut list, is_continuous) = (ArrayVec::from_iter([Estimator::LAST]), word.kind.is_continuous());
    if !is_continuous {
        list.extend(changes.tick_offsets.top::<1>().map(Estimator::Tick));
    }
    if data.models.is_full(data.key) {
        // Not every client has the `owner_only` words, so no other word is estimated from them.
        let (public, near) = (&model.words[..model.group_starts[1]], word.index.saturating_sub(NEIGHBOURS));
        let neighbours = public.iter().filter(|it| (near..word.index).contains(&it.index));
        list.extend(neighbours.filter(|it| it.kind == word.kind).map(|it| Estimator::Word(it.index)));
        if !(is_continuous && data.models.hides_positions(data.key)) {
            list.push(Estimator::Constant((changes.sum / changes.count.max(1)) as i32));
        }
    } else {
        list.extend((1..CURVES).map(Estimator::Curve).chain(changes.steps.top::<1>().map(Estimator::Step)));
        list.extend(word.derivative.iter().flat_map(|_| [Estimator::Trapezoid, Estimator::Euler]));
    }
    if data.models.has_emitter(data.key) {
        list.push(best_emitter_word(word, data));
    }
    list
}

/// Picks the cheapest candidate for each word and motion class.
pub(super) fn fit_estimators(model: &mut EntropyModel, data: TrainingSet<'_>) {
    let mut changes = [WordChanges::default(); MAX_STRIDE];
    data.visit(ESTIMATOR_SAMPLES, |side, state| {
        let changed = (0..model.words.len()).filter(|at| state[*at] != side.baselines[0][*at]);
        changed.for_each(|at| changes[at].add(state[at], side.baselines[0][at], side.timing.tick));
    });
    let choices: ArrayVec<_, MAX_STRIDE> =
        model.words.iter().map(|it| candidates(model, it, &changes[usize::from(it.index)], data)).collect();
    let mut costs = [[[0u32; MAX_CANDIDATES]; MOTION_CLASSES]; MAX_STRIDE];
    data.visit(ESTIMATOR_SAMPLES, |side, state| {
        for ((coding, estimators), costs) in model.words.iter().zip(&choices).zip(&mut costs) {
            let trend = Trend::of(coding.kind, coding.index.into(), &side.baselines);
            if coding.group >= WordGroup::Volatile && state[usize::from(coding.index)] == trend.last {
                continue;
            }
            let motion = coding.motion(&trend, side.timing);
            for (sum, estimator) in costs[motion].iter_mut().zip(estimators) {
                *sum += cost(coding, *estimator, side, state);
            }
        }
    });
    for ((coding, estimators), costs) in model.words.iter_mut().zip(&choices).zip(&costs) {
        for (chosen, costs) in coding.estimators.iter_mut().zip(costs) {
            let cheapest = estimators.iter().zip(costs).min_by_key(|(_, cost)| **cost);
            *chosen = cheapest.filter(|_| *costs != [0; MAX_CANDIDATES]).map_or(*chosen, |(it, _)| *it);
        }
    }
}
