//! Choosing, from samples, what each word is guessed from.

use super::book::{Book, Topic};
use super::guess::{ACTIVITIES, CURVES, Guess, Rate, SCALE_POINT, Trend};
use super::page::{Group, Page, WordPlan};
use super::record::{MAX_STRIDE, Setting};
use super::samples::Samples;
use crate::Tick;
use crate::state::layout::WordKind;
use arrayvec::ArrayVec;

/// Rates are tried for every pair of moving words, so on few samples.
const RATE_SAMPLES: usize = 127;
const EMITTER_SAMPLES: usize = 32;
const GUESS_SAMPLES: usize = 1_000;
/// How many of the words before it a word of a whole state may be guessed from.
const NEIGHBOURS: u8 = 5;
const MAX_CANDIDATES: usize = CURVES as usize + 4;

/// About the quarter bits that the word takes after `guess`.
fn cost(plan: &WordPlan, guess: Guess, setting: &Setting<'_>, state: &[i32]) -> u32 {
    let (value, trend) =
        (state[usize::from(plan.at)], Trend::of(plan.kind, plan.at.into(), &setting.baselines));
    let guess = trend.guess(guess, plan.rate, setting, state);
    match u64::from(plan.kind.difference(value, guess).unsigned_abs()) {
        0 => 0,
        _ if value == trend.last || value == 0 => 6,
        error => 6 + 2 * (error * error).ilog2(),
    }
}

/// Finds the words that move by a multiple of another.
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

/// The word of the emitter that guesses the word best.
fn likeliest_of_emitter(plan: &WordPlan, samples: &Samples, topic: Topic) -> Guess {
    let mut costs = [0; MAX_STRIDE];
    samples.visit(topic, EMITTER_SAMPLES, |setting, state| {
        (0..).zip(&mut costs).for_each(|(at, sum)| *sum += cost(plan, Guess::Emitter(at), setting, state));
    });
    Guess::Emitter((0..).zip(costs).min_by_key(|(_, cost)| *cost).map_or(0, |(at, _)| at))
}

/// The values that a word changed to.
#[derive(Clone, Copy, Default)]
struct Changes {
    sum: i64,
    count: i64,
    /// How far most were ahead of their tick, by Boyer and Moore's majority vote.
    lead: i32,
    votes: u32,
}

impl Changes {
    fn add(&mut self, value: i32, tick: Tick) {
        (self.sum, self.count) = (self.sum + i64::from(value), self.count + 1);
        let lead = value.wrapping_sub(tick.0 as i32);
        self.lead = if self.votes == 0 { lead } else { self.lead };
        self.votes = if lead == self.lead { self.votes + 1 } else { self.votes - 1 };
    }
}

fn candidates(
    page: &Page,
    plan: &WordPlan,
    changes: &Changes,
    is_whole: bool,
) -> ArrayVec<Guess, MAX_CANDIDATES> {
    let mut guesses = ArrayVec::from_iter([Guess::LAST]);
    guesses.extend((!plan.kind.is_continuous()).then_some(Guess::Tick(changes.lead)));
    match is_whole.then(|| (changes.sum / changes.count.max(1)) as i32) {
        Some(mean) => {
            // A secret is no guide to other words, since not everyone has it.
            let near = page.words[..page.group_starts[1]].iter().filter(|other| {
                (plan.at.saturating_sub(NEIGHBOURS)..plan.at).contains(&other.at) && other.kind == plan.kind
            });
            guesses.extend(near.map(|other| Guess::Word(other.at)).chain([Guess::Constant(mean)]));
        }
        None => {
            guesses.extend((1..CURVES).map(Guess::Curve));
            guesses.extend(plan.rate.iter().flat_map(|_| [Guess::MeanRate, Guess::PresentRate]));
        }
    }
    guesses
}

/// Chooses each word's guess for each activity.
pub(super) fn fit_guesses(page: &mut Page, samples: &Samples, topic: Topic, book: &Book) {
    let mut changes = [Changes::default(); MAX_STRIDE];
    samples.visit(topic, GUESS_SAMPLES, |setting, state| {
        let changed = (0..page.words.len()).filter(|at| state[*at] != setting.baselines[0][*at]);
        changed.for_each(|at| changes[at].add(state[at], setting.timing.tick));
    });
    let candidates =
        |plan: &WordPlan| candidates(page, plan, &changes[usize::from(plan.at)], book.is_whole(topic));
    let mut choices: ArrayVec<_, MAX_STRIDE> = page.words.iter().map(candidates).collect();
    if book.hides_places(topic) {
        for (_, guesses) in page.words.iter().zip(&mut choices).filter(|(it, _)| it.kind.is_continuous()) {
            guesses.retain(|guess| !matches!(guess, Guess::Constant(_)));
        }
    }
    if book.has_emitter(topic) {
        for (plan, guesses) in page.words.iter().zip(&mut choices) {
            guesses.push(likeliest_of_emitter(plan, samples, topic));
        }
    }
    let mut costs = [[[0u32; MAX_CANDIDATES]; ACTIVITIES]; MAX_STRIDE];
    samples.visit(topic, GUESS_SAMPLES, |setting, state| {
        for ((plan, guesses), costs) in page.words.iter().zip(&choices).zip(&mut costs) {
            let trend = Trend::of(plan.kind, plan.at.into(), &setting.baselines);
            if plan.group >= Group::Restless && state[usize::from(plan.at)] == trend.last {
                continue;
            }
            let activity = plan.activity(&trend, setting.timing);
            for (sum, guess) in costs[activity].iter_mut().zip(guesses) {
                *sum += cost(plan, *guess, setting, state);
            }
        }
    });
    for ((plan, guesses), costs) in page.words.iter_mut().zip(&choices).zip(&costs) {
        for (chosen, costs) in
            plan.guesses.iter_mut().zip(costs).filter(|(_, costs)| costs.iter().any(|it| *it > 0))
        {
            *chosen = guesses.iter().zip(costs).min_by_key(|(_, cost)| **cost).map_or(*chosen, |(it, _)| *it);
        }
    }
}
