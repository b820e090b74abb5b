//! A page as it is taught: how it differs from its prior.

use super::guess::{Guess, Rate};
use super::odds::Odds;
use super::page::{Group, Page, WordPlan};
use super::symbol::FAVOURITES;
use crate::wire::bits::{BitReader, BitWriter};

fn read_word(reader: &mut BitReader<'_>, words: usize) -> Option<u8> {
    Some(reader.number()?).filter(|at| (*at as usize) < words).map(|at| at as u8)
}

impl WordPlan {
    fn write(&self, prior: &Self, writer: &mut BitWriter) {
        match (prior.group, self.rate) {
            (Group::Moving, Some(rate)) => {
                writer.flag(true);
                writer.number(rate.word.into());
                writer.signed(rate.scale);
            }
            _ => writer.flag(self.group == Group::Restless),
        }
        if self.group < Group::Quiet {
            writer.flag(self.cue.is_some());
            self.cue.into_iter().for_each(|cue| writer.number(cue.into()));
        }
        for favourites in [self.favourites.steps, self.favourites.levels] {
            let count = favourites.iter().rposition(|it| *it != 0).map_or(0, |last| last + 1);
            writer.number(count as u32);
            favourites[..count].iter().for_each(|favourite| writer.signed(*favourite));
        }
        writer.flag(self.guesses != prior.guesses);
        for (guess, usual) in
            self.guesses.iter().zip(&prior.guesses).filter(|_| self.guesses != prior.guesses)
        {
            writer.flag(guess != usual);
            if guess != usual {
                guess.write(writer);
            }
        }
    }

    /// It begins as its prior.
    fn read(&mut self, reader: &mut BitReader<'_>, words: usize) -> Option<()> {
        match self.group {
            _ if !reader.flag()? => {}
            Group::Moving => {
                self.rate = Some(Rate { word: read_word(reader, words)?, scale: reader.signed()? })
            }
            Group::Quiet => self.group = Group::Restless,
            _ => return None,
        }
        if self.group < Group::Quiet && reader.flag()? {
            self.cue = Some(read_word(reader, words)?);
        }
        for favourites in [&mut self.favourites.steps, &mut self.favourites.levels] {
            let count = Some(reader.number()? as usize).filter(|count| *count <= FAVOURITES)?;
            for favourite in &mut favourites[..count] {
                *favourite = reader.signed()?;
            }
        }
        let has_guesses = reader.flag()?;
        for guess in &mut self.guesses {
            if has_guesses && reader.flag()? {
                *guess = Guess::read(reader, words)?;
            }
        }
        Some(())
    }
}

impl Page {
    pub fn write(&self, prior: &Self, writer: &mut BitWriter) {
        for plain in &prior.words {
            self.words.iter().filter(|word| word.at == plain.at).for_each(|word| word.write(plain, writer));
        }
        let mut next = 0;
        for context in (0..self.contexts.len()).filter(|it| self.contexts[*it] != prior.contexts[*it]) {
            writer.flag(true);
            writer.number((context - next) as u32);
            self.odds(context).write(writer);
            next = context + 1;
        }
        writer.flag(false);
    }

    pub fn read(prior: &Self, reader: &mut BitReader<'_>) -> Option<Self> {
        let (mut page, mut next) = (prior.clone(), 0usize);
        page.words.iter_mut().try_for_each(|word| word.read(reader, prior.words.len()))?;
        while reader.flag()? {
            let context =
                next.checked_add(reader.number()? as usize).filter(|it| *it < page.contexts.len())?;
            page.set_odds(context, Odds::read(reader)?);
            next = context + 1;
        }
        page.arrange();
        Some(page)
    }
}
