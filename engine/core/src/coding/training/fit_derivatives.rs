//! Finds words that change in proportion to another word, as a position does to a velocity.

use super::fit_estimators::cost;
use super::samples::TrainingSet;
use crate::coding::estimator::{Derivative, Estimator, SCALE_FRACTION_BITS};
use crate::coding::model::{EntropyModel, WordCoding};
use crate::networked::layout::WordKind;
use arrayvec::ArrayVec;

/// Every pair of moving words is tried, so few samples are used.
const SAMPLES: usize = 127;
/// A smaller change is mostly rounding.
const MIN_CHANGE: i64 = 4;
const MIN_AGREEING: usize = 8;

/// For the word at place `at` in coding order. Sort the words once all have been fitted.
pub(super) fn fit_derivative(model: &mut EntropyModel, at: usize, data: TrainingSet<'_>) {
    let (moving, coding) = (model.group_starts[0], model.words[at]);
    if model.words.iter().filter_map(|other| other.derivative).any(|it| it.word == coding.index) {
        return;
    }
    let mut moves = 0;
    data.visit(SAMPLES, |side, state| {
        moves += usize::from(change_of(&coding, side.baselines[0], state).abs() > MIN_CHANGE)
    });
    if moves < MIN_AGREEING {
        return;
    }
    let others = model.words[..moving].iter().filter(|it| it.index != coding.index);
    let tried = others
        .filter(|it| it.kind == WordKind::Real && it.derivative.is_none())
        .flat_map(|it| [(it.index, Estimator::Trapezoid), (it.index, Estimator::Euler)]);
    let tried = tried.filter_map(|(word, estimator)| {
        let scale = typical_scale(&coding, word, estimator, data)?;
        let trial = WordCoding { derivative: Some(Derivative { word, scale }), ..coding };
        let estimators = [estimator, Estimator::LAST, Estimator::LINE, Estimator::PARABOLA];
        let mut costs = estimators.map(|_| 0);
        data.visit(SAMPLES, |side, state| {
            for (sum, estimator) in costs.iter_mut().zip(estimators) {
                *sum += cost(&trial, estimator, side, state);
            }
        });
        costs[1..].iter().all(|without| costs[0] < *without).then_some((costs[0], trial.derivative))
    });
    model.words[at].derivative = tried.min_by_key(|(cost, _)| *cost).and_then(|(_, it)| it);
}

fn change_of(coding: &WordCoding, last: &[i32], state: &[i32]) -> i64 {
    coding.kind.difference(state[usize::from(coding.index)], last[usize::from(coding.index)]).into()
}

/// The median of the change per tick divided by the value of `word`, if most samples agree with it.
fn typical_scale(coding: &WordCoding, word: u8, estimator: Estimator, data: TrainingSet<'_>) -> Option<i32> {
    let mut scales = ArrayVec::<i64, SAMPLES>::new();
    data.visit(SAMPLES, |side, state| {
        let (derivative, last) = (usize::from(word), side.baselines[0]);
        let change = change_of(coding, last, state);
        let age = i64::from(side.timing.ages.newest());
        let earlier = if estimator == Estimator::Trapezoid { last } else { state };
        let twice = (i64::from(state[derivative]) + i64::from(earlier[derivative])) * age;
        if change.abs() > MIN_CHANGE && twice != 0 {
            scales.push((change << (SCALE_FRACTION_BITS + 1)) / twice);
        }
    });
    scales.sort_unstable();
    let median = *scales.get(scales.len() / 2)?;
    let agreeing = scales.iter().filter(|scale| (**scale - median).abs() <= median.abs() / 4).count();
    (agreeing >= MIN_AGREEING && 2 * agreeing > scales.len()).then_some(median.try_into().ok()?)
}
