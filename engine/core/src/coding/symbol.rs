//! One word as a symbol, which says how it stands to its guess, and the plain bits that some need.

use super::range::{RangeDecoder, Share};
use crate::state::layout::WordKind;

pub(super) type Symbol = u8;

/// As guessed.
pub(super) const HIT: Symbol = 0;
/// As in the newest baseline.
pub(super) const UNCHANGED: Symbol = 1;
pub(super) const ZERO: Symbol = 2;
pub(super) const ONE_OVER: Symbol = 3;
pub(super) const ONE_UNDER: Symbol = ONE_OVER + 1;
/// Those after `ONE_UNDER` give the error's highest bit, from 1. Its sign and lower bits follow.
const HIGHEST_BIT: u8 = 17;
/// The whole error follows.
pub(super) const ESCAPE: Symbol = ONE_UNDER + HIGHEST_BIT + 1;
const FIRST_STEP: Symbol = ESCAPE + 1;
const FIRST_LEVEL: Symbol = FIRST_STEP + FAVOURITES as Symbol;
pub(super) const SYMBOLS: usize = FIRST_LEVEL as usize + FAVOURITES;

pub(super) const FAVOURITES: usize = 12;

/// What a word often turns out to be. Zeros fill the unused places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Favourites {
    /// Errors of the guess, such as a tick's acceleration.
    pub steps: [i32; FAVOURITES],
    /// Values, such as a top speed.
    pub levels: [i32; FAVOURITES],
}

/// What both peers know of a word before it is coded.
#[derive(Clone, Copy)]
pub(super) struct Expectation<'a> {
    pub kind: WordKind,
    pub guess: i32,
    pub last: i32,
    pub favourites: &'a Favourites,
}

impl Expectation<'_> {
    #[inline]
    pub fn error(&self, value: i32) -> i32 {
        self.kind.difference(value, self.guess)
    }

    #[inline(always)]
    pub fn symbol(&self, value: i32) -> Symbol {
        let error = self.error(value);
        // Without branches, so that it takes a few vector instructions.
        let among = |favourites: &[i32; FAVOURITES], value| {
            let found =
                (0..).zip(favourites).fold(0u32, |found, (at, it)| found | u32::from(*it == value) << at);
            (found != 0).then_some(found.trailing_zeros())
        };
        match error {
            0 => HIT,
            1 => ONE_OVER,
            -1 => ONE_UNDER,
            _ if value == self.last => UNCHANGED,
            _ if value == 0 => ZERO,
            _ => match (among(&self.favourites.levels, value), among(&self.favourites.steps, error)) {
                (Some(level), _) => FIRST_LEVEL + level as Symbol,
                (_, Some(step)) => FIRST_STEP + step as Symbol,
                _ => (ONE_UNDER + error.unsigned_abs().ilog2() as Symbol).min(ESCAPE),
            },
        }
    }

    #[inline]
    pub fn decode(&self, symbol: Symbol, decoder: &mut RangeDecoder<'_, '_>) -> Option<i32> {
        let error = match symbol {
            HIT => 0,
            UNCHANGED => return Some(self.last),
            ZERO => return Some(0),
            FIRST_STEP..FIRST_LEVEL => self.favourites.steps[usize::from(symbol - FIRST_STEP)],
            FIRST_LEVEL.. => {
                return Some(self.kind.wrap(self.favourites.levels[usize::from(symbol - FIRST_LEVEL)]));
            }
            ONE_OVER => 1,
            ONE_UNDER => -1,
            _ => {
                let count = plain_count(symbol);
                let mut plain = decoder.plain(count.min(16))?;
                if count > 16 {
                    plain |= decoder.plain(count - 16)? << 16;
                }
                let size = (plain >> 1 | 1 << (count - 1)) as i32;
                match symbol {
                    ESCAPE => plain as i32,
                    _ if plain & 1 == 1 => -size,
                    _ => size,
                }
            }
        };
        Some(self.kind.wrap(self.guess.wrapping_add(error)))
    }
}

/// How many plain bits follow `symbol`.
#[inline]
pub(super) fn plain_count(symbol: Symbol) -> u8 {
    match symbol {
        ..=ONE_UNDER | FIRST_STEP.. => 0,
        ESCAPE => 32,
        _ => symbol - ONE_UNDER + 1,
    }
}

/// Gives `put` the plain bits that follow `symbol`.
#[inline]
pub(super) fn put_plain(symbol: Symbol, error: i32, mut put: impl FnMut(Share)) {
    let count = plain_count(symbol);
    if count > 0 {
        let plain =
            if symbol == ESCAPE { error as u32 } else { error.unsigned_abs() << 1 | u32::from(error < 0) };
        put(Share::plain(plain, count.min(16)));
        if count > 16 {
            put(Share::plain(plain >> 16, count - 16));
        }
    }
}
