//! Finding, from samples, which words change often and which word's outcome says most about each.

use super::book::Topic;
use super::page::{Group, HINTS, MAX_MOVING, Page};
use super::record::{MAX_STRIDE, outcome};
use super::samples::Samples;
use super::survey::{Sighting, survey};

const MAX_RESTLESS: usize = 8;
const MAX_CUED: usize = MAX_MOVING + MAX_RESTLESS;
/// A word is worth coding every time if it changes in more than one state of so many.
const RESTLESS_PERIOD: u32 = 25;
/// What a cue must save on the samples, since it thins them out over more odds.
const MIN_CUE_BITS: f32 = 40.0;

pub(super) fn fit_restless(page: &mut Page, samples: &Samples, topic: Topic) {
    let mut changes = [0u32; MAX_STRIDE];
    samples.visit(topic, usize::MAX, |setting, state| {
        let words = changes.iter_mut().zip(&state[..page.words.len()]).zip(setting.baselines[0]);
        words.for_each(|((count, value), last)| *count += u32::from(value != last));
    });
    let least = samples.counts(topic).1 / RESTLESS_PERIOD;
    let restless =
        page.words.iter_mut().filter(|it| it.group == Group::Quiet && changes[usize::from(it.at)] > least);
    restless.take(MAX_RESTLESS).for_each(|word| word.group = Group::Restless);
    page.arrange();
}

/// The bits that knowing the row saves on the column.
fn mutual_information(counts: &[[u16; HINTS]; HINTS]) -> f32 {
    let weigh = |count: u16| f32::from(count) * libm::log2f(count.max(1).into());
    let rows = counts.map(|row| row.iter().sum::<u16>());
    let columns: [u16; HINTS] = std::array::from_fn(|column| counts.iter().map(|row| row[column]).sum());
    let sum = |counts: &[u16]| counts.iter().copied().map(weigh).sum::<f32>();
    sum(counts.as_flattened()) + weigh(rows.iter().sum()) - sum(&rows) - sum(&columns)
}

pub(super) fn fit_cues(page: &mut Page, samples: &Samples, topic: Topic) {
    let always = page.group_starts[0];
    // By a word's place in the order, then by an earlier word's.
    let mut counts = [[[[0u16; HINTS]; HINTS]; MAX_CUED]; MAX_CUED];
    let (mut outcomes, mut place) = ([0; MAX_CUED], 0);
    survey(page, samples, topic, |_, _, sighting| {
        let Some(Sighting { plan, value, expected }) = sighting.filter(|it| it.plan.group < Group::Quiet)
        else {
            return;
        };
        outcomes[place] = usize::from(outcome(expected, value));
        debug_assert_eq!(plan.at, page.words[place].at);
        (0..place).for_each(|earlier| counts[place][earlier][outcomes[earlier]][outcomes[place]] += 1);
        place = (place + 1) % always;
    });
    for (place, counts) in counts.iter().enumerate().take(always) {
        let savings =
            page.words[..place].iter().zip(counts).map(|(it, counts)| (mutual_information(counts), it.at));
        let best = savings.max_by(|first, second| first.0.total_cmp(&second.0));
        page.words[place].cue = best.filter(|(bits, _)| *bits > MIN_CUE_BITS).map(|(_, at)| at);
    }
}
