//! A uniform random sample of the sent states for each model key, in fixed memory.

use crate::Tick;
use crate::coding::model::EntropyModel;
use crate::coding::model_set::{ModelKey, ModelSet};
use crate::coding::side_info::{MAX_STRIDE, SideInfo, Timing};
use crate::coding::state_coder::CodedWord;
use crate::coding::symbol::Symbol;
use crate::networked::layout::Layout;
use crate::primitives::random::mix;
use crate::wire::item::{Ages, MAX_BASELINES};
use crate::wire::mask::{Mask, SLOTS, slots};
use std::cell::Cell;

/// Passing over this many samples takes as long as visiting one.
const SKIPS_PER_VISIT: usize = 64;
const MAX_SAMPLES: usize = 3_000;
const MAX_WORD_SAMPLES: usize = 18_000;

/// One word's value in a state and in its baselines.
#[derive(Clone, Copy)]
struct WordSample {
    at: u8,
    values: [i32; 1 + MAX_BASELINES],
}

struct StateSample {
    key: ModelKey,
    /// Random and geometrically distributed. A sample is kept while this is at least its key's `min_level`.
    level: u8,
    tick: Tick,
    ages: Ages,
    words: u8,
    /// Discrete words that did not change have no `WordSample`, since only whether they are zero matters. This marks
    /// the non-zero ones, which read back as 1. Nor have words that stayed zero, as those of an enum's other variants do.
    steady: [Mask; MAX_STRIDE.div_ceil(SLOTS)],
}

#[derive(Clone, Copy, Default)]
pub(super) struct KeyCounts {
    pub offered: u32,
    pub kept: u32,
    min_level: u8,
}

pub(super) struct Samples {
    states: Vec<StateSample>,
    words: Vec<WordSample>,
    /// By model key.
    key_counts: Vec<KeyCounts>,
    draws: u64,
    /// A measure of the fitting's work, to which each visit adds.
    pub visited: Cell<usize>,
}

impl Samples {
    pub fn new(keys: usize) -> Self {
        let (states, words) = (Vec::with_capacity(MAX_SAMPLES), Vec::with_capacity(MAX_WORD_SAMPLES));
        Self { states, words, key_counts: vec![KeyCounts::default(); keys], draws: 0, visited: Cell::new(0) }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.words.clear();
        self.key_counts.fill(KeyCounts::default());
    }

    /// How many states of `key` were offered, and how many are kept.
    pub fn counts(&self, key: ModelKey) -> KeyCounts {
        self.key_counts[key.index()]
    }

    /// `owner_only` words are never stored.
    pub fn offer(&mut self, key: ModelKey, layout: &Layout, side: &SideInfo<'_>, state: &[i32]) {
        while self.states.len() == MAX_SAMPLES || self.words.len() + MAX_STRIDE > MAX_WORD_SAMPLES {
            self.halve_largest();
        }
        self.draws += 1;
        let (counts, level) = (&mut self.key_counts[key.index()], mix(self.draws).trailing_zeros() as u8);
        counts.offered += 1;
        if level < counts.min_level {
            return;
        }
        counts.kept += 1;
        let mut steady = [0; MAX_STRIDE.div_ceil(SLOTS)];
        let (start, [last, second, third]) = (self.words.len(), side.baselines);
        for (at, word) in layout.words.iter().enumerate().filter(|(_, it)| !it.owner_only) {
            let values = [state[at], last[at], second[at], third[at]];
            if word.kind.is_continuous() && state[at] != 0 || values != [state[at]; 4] {
                self.words.push(WordSample { at: at as u8, values });
            } else {
                steady[at / SLOTS] |= Mask::from(state[at] != 0) << (at % SLOTS);
            }
        }
        // An emitter may have more words than its event.
        for (at, word) in second.iter().enumerate().skip(state.len()).filter(|(_, word)| **word != 0) {
            self.words.push(WordSample { at: at as u8, values: [0, 0, *word, 0] });
        }
        let (Timing { tick, ages, .. }, words) = (side.timing.clone(), (self.words.len() - start) as u8);
        self.states.push(StateSample { key, level, tick, ages, words, steady });
    }

    /// Drops about half the samples of the key that has the most.
    fn halve_largest(&mut self) {
        let Some(largest) = self.key_counts.iter_mut().max_by_key(|counts| counts.kept) else { return };
        largest.min_level += 1;
        let (mut from, mut to) = (0, 0);
        self.states.retain(|sample| {
            let (counts, count) = (&mut self.key_counts[sample.key.index()], usize::from(sample.words));
            let stays = sample.level >= counts.min_level;
            if stays {
                self.words.copy_within(from..from + count, to);
                to += count;
            }
            counts.kept -= u32::from(!stays);
            from += count;
            stays
        });
        self.words.truncate(to);
    }
}

/// The samples of one key.
#[derive(Clone, Copy)]
pub(super) struct TrainingSet<'a> {
    pub samples: &'a Samples,
    pub models: &'a ModelSet,
    pub key: ModelKey,
}

impl TrainingSet<'_> {
    /// Runs [`EntropyModel::visit_symbols`] on every state.
    pub fn visit_symbols(
        self,
        model: &EntropyModel,
        mut visit: impl FnMut(usize, Symbol, Option<CodedWord<'_>>),
    ) {
        self.visit(usize::MAX, |side, state| model.visit_symbols(side, state, &mut visit));
    }

    /// Calls `visit` with at most `most` states, spread evenly over the set.
    pub fn visit(self, most: usize, mut visit: impl FnMut(&SideInfo<'_>, &[i32; MAX_STRIDE])) {
        let kept = self.samples.counts(self.key).kept as usize;
        let step = kept.div_ceil(most).max(1);
        let count = kept.div_ceil(step);
        self.samples.visited.update(|it| it + count + self.samples.states.len() / SKIPS_PER_VISIT);
        let mut rest = &self.samples.words[..];
        let states = self.samples.states.iter().map(|sample| {
            let words;
            (words, rest) = rest.split_at(sample.words.into());
            (sample, words)
        });
        let mut timing = Timing::new(Tick(0), Ages::NONE);
        for (sample, words) in states.filter(|(sample, _)| sample.key == self.key).step_by(step) {
            let mut rows = [[0; MAX_STRIDE]; 1 + MAX_BASELINES];
            for (part, mask) in (0..).zip(sample.steady) {
                slots(mask).for_each(|bit| rows.iter_mut().for_each(|row| row[part * SLOTS + bit] = 1));
            }
            for WordSample { at, values } in words {
                rows.iter_mut().zip(values).for_each(|(row, value)| row[usize::from(*at)] = *value);
            }
            if timing.ages != sample.ages {
                timing = Timing::new(sample.tick, sample.ages);
            }
            timing.tick = sample.tick;
            let [state, last, second, third] = &rows;
            visit(&SideInfo { timing: &timing, baselines: [last, second, third], is_owned: false }, state);
        }
    }
}
