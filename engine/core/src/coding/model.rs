//! An entropy model: how each word of one type is estimated, and the probabilities of its errors.

use super::estimator::{Derivative, Estimator, MOTION_CLASSES, Trend};
use super::probabilities::Probabilities;
use super::side_info::Timing;
use super::symbol::{self, FrequentValues, SYMBOLS};
use crate::networked::layout::{Layout, WordKind};

/// The most words that a prior puts in [`WordGroup::Moving`].
pub(super) const MAX_MOVING: usize = 16;
/// The number of hint values. A hint is the part of a word's context that comes from words coded before it.
pub(super) const HINTS: usize = 5;
/// The first contexts are for the "group has changed" symbols: by hint, for `Static` and then for `OwnerOnly`.
const GROUP_CONTEXTS: usize = 2 * HINTS;

/// Groups of words, in coding order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WordGroup {
    /// Continuous words, which are always coded.
    Moving,
    /// Moving words with a [`Derivative`]. They come later, so that its new value is known.
    Integrated,
    /// Words that the prior has as `Static`, but that change often enough to be always coded.
    Volatile,
    /// Words that rarely change. One symbol says whether any has, and they are coded only then.
    Static,
    /// Like `Static`, but coded only for the object's owner.
    OwnerOnly,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WordCoding {
    pub index: u8,
    pub kind: WordKind,
    pub group: WordGroup,
    pub derivative: Option<Derivative>,
    /// The earlier word whose outcome is this word's hint. Only words that are always coded have one.
    pub hint_word: Option<u8>,
    pub estimators: [Estimator; MOTION_CLASSES],
    pub frequent: FrequentValues,
}

impl WordCoding {
    /// The word's motion class. Words that seldom change are classed only as zero or not.
    #[inline]
    pub fn motion(&self, trend: &Trend, timing: &Timing) -> usize {
        if self.group < WordGroup::Volatile { trend.motion(timing) } else { trend.resting_motion() }
    }

    #[inline]
    pub fn context(&self, motion: usize, hint: u8) -> usize {
        GROUP_CONTEXTS + (usize::from(self.index) * MOTION_CLASSES + motion) * HINTS + usize::from(hint)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EntropyModel {
    /// In coding order.
    pub(super) words: Vec<WordCoding>,
    /// Where the `Static` and the `OwnerOnly` groups begin in `words`.
    pub(super) group_starts: [usize; 2],
    /// For each context, its index in `tables`.
    pub(super) contexts: Vec<u16>,
    pub(super) tables: Vec<Probabilities>,
}

/// A broad distribution for untrained models. An exact estimate has the weight 2^`hit_weight`.
fn default_table(hit_weight: u8, is_word: bool) -> Probabilities {
    const BY_SIZE: [u8; 20] = [8, 8, 9, 8, 8, 8, 8, 7, 7, 7, 6, 6, 6, 6, 5, 5, 4, 4, 3, 4];
    let mut exponents = [0; SYMBOLS];
    if is_word {
        exponents[usize::from(symbol::ONE_OVER)..][..BY_SIZE.len()].copy_from_slice(&BY_SIZE);
        exponents[usize::from(symbol::ZERO)] = 7;
    }
    exponents[usize::from(symbol::HIT)] = hit_weight;
    exponents[usize::from(symbol::UNCHANGED)] = if is_word { 7 } else { 11 };
    Probabilities::from_exponents(exponents)
}

impl EntropyModel {
    /// The untrained model, for states without baselines (`is_full`) or with them.
    pub fn prior(layout: &Layout, is_full: bool) -> Self {
        let mut model = Self::default();
        let static_hit_weight = if is_full { 11 } else { 14 };
        model.tables.extend([11, 15, 14, 13, 10, 9].map(|hit_weight| default_table(hit_weight, true)));
        model.tables.extend([true, false].map(|is_word| default_table(static_hit_weight, is_word)));
        let (for_static_words, for_groups) = (MOTION_CLASSES as u16, MOTION_CLASSES as u16 + 1);
        model.contexts.extend([for_groups; GROUP_CONTEXTS]);
        let mut moving = if is_full { 0 } else { MAX_MOVING };
        for (index, word) in (0..).zip(&layout.words) {
            let group = match word.kind.is_continuous() {
                _ if word.owner_only => WordGroup::OwnerOnly,
                true if moving > 0 => WordGroup::Moving,
                _ => WordGroup::Static,
            };
            moving -= usize::from(group == WordGroup::Moving);
            let (last, line) = (Estimator::LAST, Estimator::LINE);
            let estimators = [last, last, last, line, Estimator::PARABOLA, line];
            let (kind, derivative, hint_word, frequent) = (word.kind, None, None, FrequentValues::default());
            model.words.push(WordCoding { index, kind, group, derivative, hint_word, estimators, frequent });
            let table = |motion| if group == WordGroup::Moving { motion } else { for_static_words };
            model.contexts.extend((0..MOTION_CLASSES as u16).flat_map(|motion| [table(motion); HINTS]));
        }
        model.sort_words();
        model
    }

    /// An empty model, with enough capacity for nearly any model of `words` words.
    pub(super) fn with_capacity(words: usize) -> Self {
        let contexts = Vec::with_capacity(Self::contexts_of(words));
        let (words, tables) = (Vec::with_capacity(words), Vec::with_capacity(200));
        Self { words, group_starts: [0; 2], contexts, tables }
    }

    pub(super) fn contexts_of(words: usize) -> usize {
        GROUP_CONTEXTS + words * MOTION_CLASSES * HINTS
    }

    /// Copies `other` without allocating.
    pub(super) fn copy(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.contexts.clone_from(&other.contexts);
        self.tables.clone_from(&other.tables);
        self.group_starts = other.group_starts;
    }

    #[inline]
    pub(super) fn table(&self, context: usize) -> &Probabilities {
        &self.tables[usize::from(self.contexts[context])]
    }

    /// Call it at most once for each context.
    pub(super) fn set_table(&mut self, context: usize, table: Probabilities) {
        self.contexts[context] = self.tables.len() as u16;
        self.tables.push(table);
    }

    /// Sorts the words into coding order. Call it after setting derivatives or groups.
    pub(super) fn sort_words(&mut self) {
        for word in self.words.iter_mut().filter(|word| word.derivative.is_some()) {
            word.group = WordGroup::Integrated;
        }
        self.words.sort_unstable_by_key(|word| (word.group, word.index));
        self.group_starts = [WordGroup::Static, WordGroup::OwnerOnly]
            .map(|group| self.words.partition_point(|word| word.group < group));
    }
}
