//! All that is assumed of one type's states at one distance from their baselines: each word's guess
//! and odds. A server learns pages and teaches them; both peers begin with the same prior.

use super::guess::{ACTIVITIES, Guess, Rate, Timing, Trend};
use super::odds::Odds;
use super::symbol::{self, Favourites, SYMBOLS};
use crate::state::layout::{Layout, WordKind};

/// The most words of a type that a prior expects to move all the time.
pub(super) const MAX_MOVING: usize = 16;
/// How many values a hint has: what a word's odds take from the words before it.
pub(super) const HINTS: usize = 5;
/// The contexts before the words': by hint, for the quiet and then for the secret group.
const GROUP_CONTEXTS: usize = 2 * HINTS;

/// Which words are coded together, in the order of coding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    /// Always coded.
    Moving,
    /// The same, after those that are their rates.
    Driven,
    /// The same, for words that a prior takes for quiet.
    Restless,
    /// One symbol says whether any of them has changed.
    Quiet,
    /// The same, and only for the owner.
    Secret,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WordPlan {
    pub at: u8,
    pub kind: WordKind,
    pub group: Group,
    pub rate: Option<Rate>,
    /// For a word that is always coded, the word whose outcome is its hint.
    pub cue: Option<u8>,
    pub guesses: [Guess; ACTIVITIES],
    pub favourites: Favourites,
}

impl WordPlan {
    /// A word that seldom changes is told only by whether it is zero.
    #[inline]
    pub fn activity(&self, trend: &Trend, timing: &Timing) -> usize {
        if self.group < Group::Restless { trend.activity(timing) } else { trend.stillness() }
    }

    #[inline]
    pub fn context(&self, activity: usize, hint: u8) -> usize {
        GROUP_CONTEXTS + (usize::from(self.at) * ACTIVITIES + activity) * HINTS + usize::from(hint)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Page {
    /// In the order of coding.
    pub(super) words: Vec<WordPlan>,
    /// Where the quiet and the secret words begin.
    pub(super) group_starts: [usize; 2],
    /// For each context, its place in `odds`.
    pub(super) contexts: Vec<u16>,
    pub(super) odds: Vec<Odds>,
}

/// Odds that suit nothing badly. `sureness` is the rank of a hit.
fn vague_odds(sureness: u8, is_word: bool) -> Odds {
    const BY_SIZE: [u8; 20] = [8, 8, 9, 8, 8, 8, 8, 7, 7, 7, 6, 6, 6, 6, 5, 5, 4, 4, 3, 4];
    let mut ranks = [0; SYMBOLS];
    if is_word {
        ranks[usize::from(symbol::ONE_OVER)..][..BY_SIZE.len()].copy_from_slice(&BY_SIZE);
        ranks[usize::from(symbol::ZERO)] = 7;
    }
    ranks[usize::from(symbol::HIT)] = sureness;
    ranks[usize::from(symbol::UNCHANGED)] = if is_word { 7 } else { 11 };
    Odds::from_ranks(ranks)
}

impl Page {
    /// The page for states sent `whole`, or for those with baselines, before anything is learned.
    pub fn prior(layout: &Layout, whole: bool) -> Self {
        let mut page = Self::default();
        let quiet_sureness = if whole { 11 } else { 14 };
        page.odds.extend([11, 15, 14, 13, 10, 9].map(|sureness| vague_odds(sureness, true)));
        page.odds.extend([true, false].map(|is_word| vague_odds(quiet_sureness, is_word)));
        let (for_quiet_words, for_groups) = (ACTIVITIES as u16, ACTIVITIES as u16 + 1);
        page.contexts.extend([for_groups; GROUP_CONTEXTS]);
        let mut moving = if whole { 0 } else { MAX_MOVING };
        for (at, word) in (0..).zip(&layout.words) {
            let group = match word.kind.is_continuous() {
                _ if word.owner_only => Group::Secret,
                true if moving > 0 => Group::Moving,
                _ => Group::Quiet,
            };
            moving -= usize::from(group == Group::Moving);
            let (last, line) = (Guess::LAST, Guess::LINE);
            let guesses = [last, last, last, line, Guess::PARABOLA, line];
            let (kind, favourites) = (word.kind, Favourites::default());
            page.words.push(WordPlan { at, kind, group, rate: None, cue: None, guesses, favourites });
            let odds = |activity| if group == Group::Moving { activity } else { for_quiet_words };
            page.contexts.extend((0..ACTIVITIES as u16).flat_map(|activity| [odds(activity); HINTS]));
        }
        page.arrange();
        page
    }

    /// An empty page with the memory for any of `words` words but the most unusual.
    pub(super) fn with_room(words: usize) -> Self {
        let contexts = Vec::with_capacity(Self::contexts_of(words));
        Self {
            words: Vec::with_capacity(words),
            group_starts: [0; 2],
            contexts,
            odds: Vec::with_capacity(200),
        }
    }

    pub(super) fn contexts_of(words: usize) -> usize {
        GROUP_CONTEXTS + words * ACTIVITIES * HINTS
    }

    /// Makes it the same as `other`, in the memory that it has.
    pub(super) fn copy(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.contexts.clone_from(&other.contexts);
        self.odds.clone_from(&other.odds);
        self.group_starts = other.group_starts;
    }

    #[inline]
    pub(super) fn odds(&self, context: usize) -> &Odds {
        &self.odds[usize::from(self.contexts[context])]
    }

    /// It may be set once for each context.
    pub(super) fn set_odds(&mut self, context: usize, odds: Odds) {
        self.contexts[context] = self.odds.len() as u16;
        self.odds.push(odds);
    }

    /// Puts the words in the order of coding, once their rates and groups are set.
    pub(super) fn arrange(&mut self) {
        self.words.iter_mut().filter(|word| word.rate.is_some()).for_each(|word| word.group = Group::Driven);
        self.words.sort_unstable_by_key(|word| (word.group, word.at));
        self.group_starts =
            [Group::Quiet, Group::Secret].map(|group| self.words.partition_point(|word| word.group < group));
    }
}
