//! Choosing, from samples, what each word is guessed from.

use super::book::{Book, Topic};
use super::commonest::Commonest;
use super::guess::{ACTIVITIES, CURVES, Guess, Trend};
use super::page::{Group, Page, WordPlan};
use super::record::{MAX_STRIDE, Setting};
use super::samples::Samples;
use crate::Tick;
use arrayvec::ArrayVec;

const EMITTER_SAMPLES: usize = 32;
const GUESS_SAMPLES: usize = 1_000;
/// How many of the words before it a word of a whole state may be guessed from.
const NEIGHBOURS: u8 = 5;
const MAX_CANDIDATES: usize = CURVES as usize + 4;

/// About the quarter bits that the word takes after `guess`.
pub(super) fn cost(plan: &WordPlan, guess: Guess, setting: &Setting<'_>, state: &[i32]) -> u32 {
    let (value, trend) =
        (state[usize::from(plan.at)], Trend::of(plan.kind, plan.at.into(), &setting.baselines));
    let guess = trend.guess(guess, plan.rate, setting, state);
    match u64::from(plan.kind.difference(value, guess).unsigned_abs()) {
        0 => 0,
        _ if value == trend.last || value == 0 => 6,
        error => 6 + 2 * (error * error).ilog2(),
    }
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
    /// How far they were from their tick, and from the value before.
    leads: Commonest<8>,
    steps: Commonest<8>,
}

impl Changes {
    fn add(&mut self, value: i32, last: i32, tick: Tick) {
        (self.sum, self.count) = (self.sum + i64::from(value), self.count + 1);
        self.leads.add(value.wrapping_sub(tick.0 as i32));
        self.steps.add(value.wrapping_sub(last));
    }
}

fn candidates(
    page: &Page,
    plan: &WordPlan,
    changes: &Changes,
    is_whole: bool,
) -> ArrayVec<Guess, MAX_CANDIDATES> {
    let mut guesses = ArrayVec::from_iter([Guess::LAST]);
    guesses.extend((!plan.kind.is_continuous()).then_some(Guess::Tick(changes.leads.top::<1>()[0])));
    match is_whole.then(|| (changes.sum / changes.count.max(1)) as i32) {
        Some(mean) => {
            // A secret is no guide to other words, since not everyone has it.
            let near = page.words[..page.group_starts[1]].iter().filter(|other| {
                (plan.at.saturating_sub(NEIGHBOURS)..plan.at).contains(&other.at) && other.kind == plan.kind
            });
            guesses.extend(near.map(|other| Guess::Word(other.at)).chain([Guess::Constant(mean)]));
        }
        None => {
            guesses.extend((1..CURVES).map(Guess::Curve).chain(changes.steps.top::<1>().map(Guess::Step)));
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
        changed.for_each(|at| changes[at].add(state[at], setting.baselines[0][at], setting.timing.tick));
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
