//! Turns a word into a symbol that describes its estimate's error, followed by raw bits if the error is large.

use super::range::{Interval, RangeDecoder};
use crate::networked::layout::WordKind;
use std::hint::select_unpredictable;

pub(super) type Symbol = u8;

/// Equal to the estimate.
pub(super) const HIT: Symbol = 0;
/// Equal to the newest baseline.
pub(super) const UNCHANGED: Symbol = 1;
pub(super) const ZERO: Symbol = 2;
pub(super) const ONE_OVER: Symbol = 3;
pub(super) const ONE_UNDER: Symbol = ONE_OVER + 1;
/// The symbols after `ONE_UNDER` give the error's highest set bit, from 1 to this. Its sign and lower bits follow
/// raw.
const HIGHEST_BIT: u8 = 17;
/// All 32 bits of the error follow raw.
pub(super) const ESCAPE: Symbol = ONE_UNDER + HIGHEST_BIT + 1;
const FIRST_ERROR: Symbol = ESCAPE + 1;
const FIRST_VALUE: Symbol = FIRST_ERROR + FREQUENT_VALUES as Symbol;
pub(super) const SYMBOLS: usize = FIRST_VALUE as usize + FREQUENT_VALUES;

pub(super) const FREQUENT_VALUES: usize = 12;

/// A word's most frequent errors and values, each of which has its own symbol. Unused entries are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct FrequentValues {
    /// Errors of the estimate, such as one tick's acceleration.
    pub errors: [i32; FREQUENT_VALUES],
    /// Values, such as a top speed.
    pub values: [i32; FREQUENT_VALUES],
}

/// What both peers know of a word before it is coded.
#[derive(Clone, Copy)]
pub(super) struct Expectation<'a> {
    pub kind: WordKind,
    pub estimate: i32,
    pub last: i32,
    pub frequent: &'a FrequentValues,
}

impl Expectation<'_> {
    #[inline]
    pub fn error(&self, value: i32) -> i32 {
        self.kind.difference(value, self.estimate)
    }

    #[inline(always)]
    pub fn symbol(&self, value: i32) -> Symbol {
        let error = self.error(value);
        if error == 0 {
            return HIT;
        }
        // It has few branches, since no processor could predict them. A later choice overrides an earlier one.
        let (errors, values) = (&self.frequent.errors, &self.frequent.values);
        let mut symbol = (ONE_UNDER + error.unsigned_abs().ilog2() as Symbol).min(ESCAPE);
        let is_frequent =
            |frequent: &[i32], number| frequent.iter().fold(false, |found, it| found | (*it == number));
        if is_frequent(errors, error) | is_frequent(values, value) {
            let find = |frequent: &[i32; FREQUENT_VALUES], number| {
                (0..).zip(frequent).fold(0u32, |found, (at, it)| found | u32::from(*it == number) << at)
            };
            let (as_error, as_value) = (find(errors, error), find(values, value));
            let (first, found) =
                select_unpredictable(as_value != 0, (FIRST_VALUE, as_value), (FIRST_ERROR, as_error));
            symbol = first + found.trailing_zeros() as Symbol;
        }
        symbol = select_unpredictable(value == 0, ZERO, symbol);
        symbol = select_unpredictable(value == self.last, UNCHANGED, symbol);
        select_unpredictable(error.unsigned_abs() == 1, ONE_OVER + Symbol::from(error < 0), symbol)
    }

    #[inline]
    pub fn decode(&self, symbol: Symbol, decoder: &mut RangeDecoder<'_, '_>) -> Option<i32> {
        let error = match symbol {
            HIT => 0,
            UNCHANGED => return Some(self.last),
            ZERO => return Some(0),
            FIRST_ERROR..FIRST_VALUE => self.frequent.errors[usize::from(symbol - FIRST_ERROR)],
            FIRST_VALUE.. => {
                return Some(self.kind.wrap(self.frequent.values[usize::from(symbol - FIRST_VALUE)]));
            }
            ONE_OVER => 1,
            ONE_UNDER => -1,
            _ => {
                let count = raw_bit_count(symbol);
                let mut raw = decoder.raw(count.min(16))?;
                if count > 16 {
                    raw |= decoder.raw(count - 16)? << 16;
                }
                let size = (raw >> 1 | 1 << (count - 1)) as i32;
                match symbol {
                    ESCAPE => raw as i32,
                    _ if raw & 1 == 1 => -size,
                    _ => size,
                }
            }
        };
        Some(self.kind.wrap(self.estimate.wrapping_add(error)))
    }
}

#[inline]
pub(super) fn raw_bit_count(symbol: Symbol) -> u8 {
    match symbol {
        ..=ONE_UNDER | FIRST_ERROR.. => 0,
        ESCAPE => 32,
        _ => symbol - ONE_UNDER + 1,
    }
}

/// Passes `put` the raw bits that follow `symbol`.
#[inline]
pub(super) fn put_raw_bits(symbol: Symbol, error: i32, mut put: impl FnMut(Interval)) {
    let count = raw_bit_count(symbol);
    if count > 0 {
        let raw =
            if symbol == ESCAPE { error as u32 } else { error.unsigned_abs() << 1 | u32::from(error < 0) };
        put(Interval::raw(raw, count.min(16)));
        if count > 16 {
            put(Interval::raw(raw >> 16, count - 16));
        }
    }
}
