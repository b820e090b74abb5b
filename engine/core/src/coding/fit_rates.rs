//! Finding, from samples, the words that move by a multiple of another.

use super::book::Topic;
use super::fit_guesses::cost;
use super::guess::{Guess, Rate, SCALE_POINT};
use super::page::{Page, WordPlan};
use super::samples::Samples;
use crate::state::layout::WordKind;
use arrayvec::ArrayVec;

/// Rates are tried for every pair of moving words, so on few samples.
const RATE_SAMPLES: usize = 127;

pub(super) fn fit_rates(page: &mut Page, samples: &Samples, topic: Topic) {
    let moving = page.group_starts[0];
    for driven in 0..moving {
        let plan = page.words[driven];
        if page.words.iter().any(|other| other.rate.is_some_and(|rate| rate.word == plan.at)) {
            continue;
        }
        let is_free = |it: &&WordPlan| it.at != plan.at && it.kind == WordKind::Real && it.rate.is_none();
        let rates = page.words[..moving].iter().filter(is_free);
        let tried =
            rates.flat_map(|rate| [Guess::MeanRate, Guess::PresentRate].map(|guess| (rate.at, guess)));
        let tried = tried.filter_map(|(word, by_rate)| {
            let mut trial = plan;
            trial.rate = Some(Rate { word, scale: typical_scale(&plan, (word, by_rate), samples, topic)? });
            let guesses = [by_rate, Guess::LAST, Guess::LINE, Guess::PARABOLA];
            let mut costs = guesses.map(|_| 0);
            samples.visit(topic, RATE_SAMPLES, |setting, state| {
                for (sum, guess) in costs.iter_mut().zip(guesses) {
                    *sum += cost(&trial, guess, setting, state);
                }
            });
            costs[1..].iter().all(|without| costs[0] < *without).then_some((costs[0], trial.rate))
        });
        page.words[driven].rate = tried.min_by_key(|(cost, _)| *cost).and_then(|(_, rate)| rate);
    }
    page.arrange();
}

/// The median of the word's change a tick over the word `rate`, if most samples agree with it.
fn typical_scale(
    plan: &WordPlan,
    (rate, guess): (u8, Guess),
    samples: &Samples,
    topic: Topic,
) -> Option<i32> {
    let mut scales = ArrayVec::<i64, RATE_SAMPLES>::new();
    samples.visit(topic, RATE_SAMPLES, |setting, state| {
        let (at, rate, last) = (usize::from(plan.at), usize::from(rate), setting.baselines[0]);
        let change = i64::from(plan.kind.difference(state[at], last[at]));
        let age = setting.timing.ages.first().map_or(0, |age| i64::from(*age));
        let earlier = if guess == Guess::MeanRate { last } else { state };
        let twice = (i64::from(state[rate]) + i64::from(earlier[rate])) * age;
        if change.abs() > 4 && twice != 0 {
            scales.push((change << (SCALE_POINT + 1)) / twice);
        }
    });
    scales.sort_unstable();
    let median = *scales.get(scales.len() / 2)?;
    let agreeing = scales.iter().filter(|scale| (**scale - median).abs() <= median.abs() / 4).count();
    (agreeing >= 8 && 2 * agreeing > scales.len()).then_some(median.try_into().ok()?)
}
