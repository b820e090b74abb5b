//! A fair sample of the states that were sent, for each page, in a fixed amount of memory.

use super::book::Topic;
use super::guess::{Ages, MAX_BASELINES, Timing};
use super::record::{MAX_STRIDE, Setting};
use crate::Tick;
use crate::random::mix;
use crate::state::layout::Layout;
use crate::wire::mask::{Mask, SLOTS, slots};

const MAX_SAMPLES: usize = 3_000;
const MAX_READINGS: usize = 18_000;

/// One word's value in a state and in its baselines.
#[derive(Clone, Copy)]
struct Reading {
    at: u8,
    values: [i32; 1 + MAX_BASELINES],
}

struct Entry {
    topic: Topic,
    /// Drawn at random. Half of all entries reach each next one.
    rarity: u8,
    tick: Tick,
    ages: Ages,
    readings: u8,
    /// Words that are neither continuous nor changing have no reading. Only whether they are zero
    /// matters, so these read as one and the rest as zero.
    steady: [Mask; MAX_STRIDE.div_ceil(SLOTS)],
}

#[derive(Clone, Copy, Default)]
struct Tally {
    offered: u32,
    kept: u32,
    least_rarity: u8,
}

#[derive(Default)]
pub(super) struct Samples {
    entries: Vec<Entry>,
    readings: Vec<Reading>,
    /// By topic.
    tallies: Vec<Tally>,
    draws: u64,
}

impl Samples {
    pub fn new(topics: usize) -> Self {
        let (entries, readings) = (Vec::with_capacity(MAX_SAMPLES), Vec::with_capacity(MAX_READINGS));
        Self { entries, readings, tallies: vec![Tally::default(); topics], draws: 0 }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.readings.clear();
        self.tallies.fill(Tally::default());
    }

    /// How many states of `topic` were offered, and how many of them are here.
    pub fn counts(&self, topic: Topic) -> (u32, u32) {
        (self.tallies[topic.index()].offered, self.tallies[topic.index()].kept)
    }

    /// It keeps no `owner_only` word.
    pub fn offer(&mut self, topic: Topic, layout: &Layout, setting: &Setting<'_>, state: &[i32]) {
        while self.entries.len() == MAX_SAMPLES || self.readings.len() + MAX_STRIDE > MAX_READINGS {
            self.thin_out();
        }
        self.draws += 1;
        let (tally, rarity) = (&mut self.tallies[topic.index()], mix(self.draws).trailing_zeros() as u8);
        tally.offered += 1;
        if rarity < tally.least_rarity {
            return;
        }
        tally.kept += 1;
        let mut steady = [0; MAX_STRIDE.div_ceil(SLOTS)];
        let (start, [last, second, third]) = (self.readings.len(), setting.baselines);
        for (at, word) in layout.words.iter().enumerate().filter(|(_, it)| !it.owner_only) {
            let values = [state[at], last[at], second[at], third[at]];
            if word.kind.is_continuous() || values != [state[at]; 4] {
                self.readings.push(Reading { at: at as u8, values });
            } else {
                steady[at / SLOTS] |= Mask::from(state[at] != 0) << (at % SLOTS);
            }
        }
        // An emitter's words run on past the event's.
        for (at, word) in second.iter().enumerate().skip(state.len()).filter(|(_, word)| **word != 0) {
            self.readings.push(Reading { at: at as u8, values: [0, 0, *word, 0] });
        }
        let (Timing { tick, ages, .. }, readings) =
            (setting.timing.clone(), (self.readings.len() - start) as u8);
        self.entries.push(Entry { topic, rarity, tick, ages, readings, steady });
    }

    /// Halves the samples of the topic that has most.
    fn thin_out(&mut self) {
        self.tallies
            .iter_mut()
            .max_by_key(|tally| tally.kept)
            .into_iter()
            .for_each(|it| it.least_rarity += 1);
        let (mut from, mut to) = (0, 0);
        self.entries.retain(|entry| {
            let (tally, count) = (&mut self.tallies[entry.topic.index()], usize::from(entry.readings));
            let stays = entry.rarity >= tally.least_rarity;
            if stays {
                self.readings.copy_within(from..from + count, to);
                to += count;
            }
            tally.kept -= u32::from(!stays);
            from += count;
            stays
        });
        self.readings.truncate(to);
    }

    /// Gives `visit` up to `most` states of `topic`, spread over all of them.
    pub fn visit(&self, topic: Topic, most: usize, mut visit: impl FnMut(&Setting<'_>, &[i32; MAX_STRIDE])) {
        let step = (self.counts(topic).1 as usize).div_ceil(most).max(1);
        let mut rest = &self.readings[..];
        let entries = self.entries.iter().map(|entry| {
            let readings;
            (readings, rest) = rest.split_at(entry.readings.into());
            (entry, readings)
        });
        let mut timing = Timing::new(Tick(0), Ages::new());
        for (entry, readings) in entries.filter(|(entry, _)| entry.topic == topic).step_by(step) {
            let mut rows = [[0; MAX_STRIDE]; 1 + MAX_BASELINES];
            let steady =
                (0..).zip(entry.steady).flat_map(|(part, mask)| slots(mask).map(move |it| part * SLOTS + it));
            steady.for_each(|at| rows.iter_mut().for_each(|row| row[at] = 1));
            for Reading { at, values } in readings {
                rows.iter_mut().zip(values).for_each(|(row, value)| row[usize::from(*at)] = *value);
            }
            if timing.ages != entry.ages {
                timing = Timing::new(entry.tick, entry.ages.clone());
            }
            timing.tick = entry.tick;
            let [state, last, second, third] = &rows;
            visit(&Setting { timing: &timing, baselines: [last, second, third], is_owned: false }, state);
        }
    }
}
