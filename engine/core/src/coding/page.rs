//! All that is assumed of one type's states at one distance from their baselines: each word's guess
//! and odds. A server learns pages and teaches them; both peers begin with the same prior.

use super::guess::{ACTIVITIES, Guess, Rate};
use super::odds::Odds;
use super::symbol::{self, FAVOURITES, Favourites, SYMBOLS};
use crate::state::layout::{Layout, WordKind};
use crate::wire::bits::{BitReader, BitWriter};

/// The most words of a type that are expected to move all the time. Each costs a page many odds.
pub(super) const MAX_MOVING: usize = 16;
/// How many sizes of the error before it a word's odds tell apart.
pub(super) const SURPRISES: usize = 3;

/// Which words are coded together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    /// Always coded, with a guess for each activity.
    Moving,
    /// The same, after those that are their rates.
    Driven,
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
    pub favourites: Favourites,
    pub guesses: [Guess; ACTIVITIES],
    /// Its odds follow this context, by activity and then by surprise.
    pub first_context: usize,
}

impl WordPlan {
    pub fn activities(&self) -> usize {
        if self.group < Group::Quiet { ACTIVITIES } else { 1 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Page {
    /// In the order of coding.
    pub(super) words: Vec<WordPlan>,
    /// Where the quiet and the secret words begin.
    pub(super) group_starts: [usize; 2],
    /// By context. The first are for the quiet and the secret group, by surprise.
    pub(super) odds: Vec<Odds>,
}

/// Odds that suit nothing badly. `sureness` is the rank of a hit.
fn vague_odds(sureness: u8, is_word: bool) -> Odds {
    let mut ranks = [0; SYMBOLS];
    if is_word {
        let sizes = ranks[usize::from(symbol::ONE_OVER)..].iter_mut();
        sizes
            .zip([8, 8, 9, 8, 8, 8, 8, 7, 7, 7, 6, 6, 6, 6, 5, 5, 4, 4, 3, 4])
            .for_each(|(it, rank)| *it = rank);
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
        page.odds.extend([vague_odds(if whole { 11 } else { 14 }, false); 2 * SURPRISES]);
        let mut moving = if whole { 0 } else { MAX_MOVING };
        for (at, word) in (0..).zip(&layout.words) {
            let group = match word.kind.is_continuous() {
                _ if word.owner_only => Group::Secret,
                true if moving > 0 => Group::Moving,
                _ => Group::Quiet,
            };
            moving -= usize::from(group == Group::Moving);
            let (last, line) = (Guess::LAST, Guess::LINE);
            let guesses = [
                if word.kind.is_continuous() { line } else { last },
                last,
                last,
                line,
                Guess::PARABOLA,
                line,
            ];
            let (kind, favourites, first_context) = (word.kind, Favourites::default(), page.odds.len());
            page.words.push(WordPlan { at, kind, group, rate: None, favourites, guesses, first_context });
            let sureness: &[u8] = match group {
                Group::Moving => &[11, 15, 14, 13, 10, 9],
                _ if whole => &[11],
                _ => &[14],
            };
            page.odds.extend(sureness.iter().flat_map(|rank| [vague_odds(*rank, true); SURPRISES]));
        }
        page.arrange();
        page
    }

    /// Makes it the same as `other`, in the memory that it has.
    pub(super) fn copy(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.odds.clone_from(&other.odds);
        self.group_starts = other.group_starts;
    }

    /// Puts the words in the order of coding, once their rates are set.
    pub(super) fn arrange(&mut self) {
        self.words.iter_mut().filter(|word| word.rate.is_some()).for_each(|word| word.group = Group::Driven);
        self.words.sort_unstable_by_key(|word| (word.group, word.at));
        self.group_starts =
            [Group::Quiet, Group::Secret].map(|group| self.words.partition_point(|word| word.group < group));
    }

    /// Writes how it differs from its `prior`.
    pub fn write(&self, prior: &Self, writer: &mut BitWriter) {
        for plain in &prior.words {
            let Some(word) = self.words.iter().find(|word| word.at == plain.at) else { continue };
            if plain.group == Group::Moving {
                writer.flag(word.rate.is_some());
                if let Some(rate) = word.rate {
                    writer.number(rate.word.into());
                    writer.signed(rate.scale);
                }
            }
            for favourites in [word.favourites.steps, word.favourites.levels] {
                let count = favourites.iter().rposition(|it| *it != 0).map_or(0, |last| last + 1);
                writer.number(count as u32);
                favourites[..count].iter().for_each(|favourite| writer.signed(*favourite));
            }
            for (guess, usual) in word.guesses.iter().zip(&plain.guesses).take(word.activities()) {
                writer.flag(guess != usual);
                if guess != usual {
                    guess.write(writer);
                }
            }
        }
        for (odds, usual) in self.odds.iter().zip(&prior.odds) {
            writer.flag(odds != usual);
            if odds != usual {
                odds.write(writer);
            }
        }
    }

    pub fn read(prior: &Self, reader: &mut BitReader<'_>) -> Option<Self> {
        let (mut page, count) = (prior.clone(), prior.words.len());
        for word in &mut page.words {
            if word.group == Group::Moving && reader.flag()? {
                let rate = Some(reader.number()?).filter(|at| (*at as usize) < count)?;
                word.rate = Some(Rate { word: rate as u8, scale: reader.signed()? });
            }
            for favourites in [&mut word.favourites.steps, &mut word.favourites.levels] {
                let count = Some(reader.number()? as usize).filter(|count| *count <= FAVOURITES)?;
                for favourite in &mut favourites[..count] {
                    *favourite = reader.signed()?;
                }
            }
            for activity in 0..word.activities() {
                if reader.flag()? {
                    word.guesses[activity] = Guess::read(reader, count)?;
                }
            }
        }
        for odds in &mut page.odds {
            if reader.flag()? {
                *odds = Odds::read(reader)?;
            }
        }
        page.arrange();
        Some(page)
    }
}
