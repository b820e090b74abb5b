//! The probability of each symbol in one context.

use super::range::{Interval, RangeDecoder};
use super::symbol::{SYMBOLS, Symbol};
use crate::primitives::bits::{BitReader, BitWriter};

/// Probabilities are multiples of 2^-`BITS`, so no symbol costs more bits than this.
pub(super) const BITS: u8 = 14;

pub(super) type SymbolCounts = [u16; SYMBOLS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Probabilities {
    /// Each symbol's weight is 2 to this power. Only the exponents are sent.
    exponents: [u8; SYMBOLS],
    /// The end of each symbol's interval.
    cumulative: [u16; SYMBOLS],
}

impl Probabilities {
    const MAX_EXPONENT: u8 = 15;

    pub fn from_exponents(exponents: [u8; SYMBOLS]) -> Self {
        let total: u32 = exponents.iter().map(|exponent| 1 << exponent).sum();
        // Every symbol gets a non-zero probability, so that any model can code any state.
        let (spare, mut weight) = ((1 << BITS) - SYMBOLS as u64, 0);
        let cumulative = std::array::from_fn(|symbol| {
            weight += 1u64 << exponents[symbol];
            (weight * spare / u64::from(total)) as u16 + symbol as u16 + 1
        });
        Self { exponents, cumulative }
    }

    pub fn from_counts(counts: &SymbolCounts) -> Self {
        // Exponent 0 stands for a count of 0.2, unless the most frequent symbol would then exceed the maximum.
        let most = f32::from(counts.iter().copied().max().unwrap_or(0).max(1));
        let top = (libm::log2f(5.0 * most).round()).min(Self::MAX_EXPONENT.into());
        Self::from_exponents(counts.map(|count| (top + libm::log2f(f32::from(count) / most)).round() as u8))
    }

    #[inline]
    pub fn interval(&self, symbol: Symbol) -> Interval {
        let start = usize::from(symbol).checked_sub(1).map_or(0, |before| self.cumulative[before]);
        Interval { start, size: self.cumulative[usize::from(symbol)] - start, bits: BITS }
    }

    #[inline]
    pub fn decode(&self, decoder: &mut RangeDecoder<'_, '_>) -> Option<Symbol> {
        let place = decoder.locate(BITS)?;
        let symbol = if place < self.cumulative[0] {
            0
        } else {
            self.cumulative.iter().map(|end| Symbol::from(*end <= place)).sum()
        };
        decoder.take(self.interval(symbol)).map(|()| symbol)
    }

    /// The bits that these symbols would take.
    pub fn cost(&self, counts: &SymbolCounts) -> f32 {
        let seen = (0..).zip(counts).filter(|(_, count)| **count > 0);
        seen.map(|(symbol, count)| f32::from(*count) * self.interval(symbol).cost()).sum()
    }

    /// Zero exponents are run-length coded, and each other one is a delta from the one before.
    pub fn write(&self, writer: &mut BitWriter) {
        let (mut next, mut before) = (0, 0);
        for (symbol, &exponent) in (0..).zip(&self.exponents).filter(|(_, exponent)| **exponent > 0) {
            writer.flag(true);
            writer.number(symbol - next);
            let step = i32::from(exponent) - i32::from(before);
            writer.flag((-1..=2).contains(&step));
            match step {
                -1..=2 => writer.bits((step + 1) as u32, 2),
                _ => writer.bits(exponent.into(), 4),
            }
            (next, before) = (symbol + 1, exponent);
        }
        writer.flag(false);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let (mut exponents, mut next, mut exponent) = ([0; SYMBOLS], 0usize, 0);
        while reader.flag()? {
            let symbol = next.checked_add(reader.number()? as usize)?;
            exponent =
                if reader.flag()? { (exponent + reader.bits(2)?).checked_sub(1)? } else { reader.bits(4)? };
            *exponents.get_mut(symbol)? =
                Some(exponent as u8).filter(|exponent| *exponent <= Self::MAX_EXPONENT)?;
            next = symbol + 1;
        }
        Some(Self::from_exponents(exponents))
    }
}
