//! A model's wire format, which is a delta against its prior.

use super::estimator::{Derivative, Estimator};
use super::model::{EntropyModel, WordCoding, WordGroup};
use super::probabilities::Probabilities;
use super::symbol::FREQUENT_VALUES;
use crate::primitives::bits::{BitReader, BitWriter};

impl WordCoding {
    fn write(&self, prior: &Self, writer: &mut BitWriter) {
        // Most words of a wide type seldom change, and training leaves them alone.
        writer.flag(self != prior);
        if self == prior {
            return;
        }
        match (prior.group, self.derivative) {
            (WordGroup::Moving, Some(derivative)) => {
                writer.flag(true);
                writer.number(derivative.word.into());
                writer.signed(derivative.scale);
            }
            _ => writer.flag(self.group == WordGroup::Volatile),
        }
        if self.group < WordGroup::Static {
            writer.flag(self.hint_word.is_some());
            self.hint_word.into_iter().for_each(|hint_word| writer.number(hint_word.into()));
        }
        for frequent in [self.frequent.errors, self.frequent.values] {
            let count = frequent.iter().rposition(|it| *it != 0).map_or(0, |last| last + 1);
            writer.number(count as u32);
            frequent[..count].iter().for_each(|value| writer.signed(*value));
        }
        let has_estimators = self.estimators != prior.estimators;
        writer.flag(has_estimators);
        for (estimator, usual) in self.estimators.iter().zip(&prior.estimators).filter(|_| has_estimators) {
            writer.flag(estimator != usual);
            if estimator != usual {
                estimator.write(writer);
            }
        }
    }

    /// `self` must start as the prior's word.
    fn read(&mut self, reader: &mut BitReader<'_>, words: usize) -> Option<()> {
        if !reader.flag()? {
            return Some(());
        }
        match self.group {
            _ if !reader.flag()? => {}
            WordGroup::Moving => {
                self.derivative =
                    Some(Derivative { word: reader.number_below(words)? as u8, scale: reader.signed()? })
            }
            WordGroup::Static => self.group = WordGroup::Volatile,
            _ => return None,
        }
        if self.group < WordGroup::Static && reader.flag()? {
            self.hint_word = Some(reader.number_below(words)? as u8);
        }
        for frequent in [&mut self.frequent.errors, &mut self.frequent.values] {
            let count = reader.number_below(FREQUENT_VALUES + 1)?;
            for value in &mut frequent[..count] {
                *value = reader.signed()?;
            }
        }
        let has_estimators = reader.flag()?;
        for estimator in &mut self.estimators {
            if has_estimators && reader.flag()? {
                *estimator = Estimator::read(reader, words)?;
            }
        }
        Some(())
    }
}

impl EntropyModel {
    pub fn write(&self, prior: &Self, writer: &mut BitWriter) {
        for original in &prior.words {
            let trained = self.words.iter().filter(|word| word.index == original.index);
            trained.for_each(|word| word.write(original, writer));
        }
        let mut next = 0;
        for context in (0..self.contexts.len()).filter(|it| self.contexts[*it] != prior.contexts[*it]) {
            writer.flag(true);
            writer.number((context - next) as u32);
            self.table(context).write(writer);
            next = context + 1;
        }
        writer.flag(false);
    }

    pub fn read(prior: &Self, reader: &mut BitReader<'_>) -> Option<Self> {
        let (mut model, mut next) = (prior.clone(), 0usize);
        model.words.iter_mut().try_for_each(|word| word.read(reader, prior.words.len()))?;
        while reader.flag()? {
            let context =
                next.checked_add(reader.number()? as usize).filter(|it| *it < model.contexts.len())?;
            model.set_table(context, Probabilities::read(reader)?);
            next = context + 1;
        }
        model.sort_words();
        model.looks_only_back().then_some(model)
    }

    /// Whether each word is estimated only from those that are coded before it, which are all that a decoder has.
    fn looks_only_back(&self) -> bool {
        self.words.iter().enumerate().all(|(place, word)| {
            let neighbours = word
                .estimators
                .iter()
                .filter_map(|it| if let Estimator::Word(at) = it { Some(*at) } else { None });
            let mut sources = neighbours.chain(word.derivative.map(|it| it.word));
            sources.all(|source| self.words[..place].iter().any(|earlier| earlier.index == source))
        })
    }
}
