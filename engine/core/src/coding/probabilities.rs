//! How likely each symbol is in one context.

use super::range::{RangeDecoder, Share};
use super::symbol::{SYMBOLS, Symbol};
use crate::wire::bits::{BitReader, BitWriter};

/// The rarest symbol takes this many bits.
pub(super) const BITS: u8 = 14;

/// How often each symbol came up.
pub(super) type Counts = [u16; SYMBOLS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Odds {
    /// The base 2 logarithm of each symbol's weight. Only these travel.
    ranks: [u8; SYMBOLS],
    /// Where each symbol's share ends.
    ends: [u16; SYMBOLS],
}

impl Odds {
    const TOP_RANK: u8 = 15;

    pub fn from_ranks(ranks: [u8; SYMBOLS]) -> Self {
        let total: u32 = ranks.iter().map(|rank| 1 << rank).sum();
        // Every symbol keeps a step of its own, so that any state can be coded with any odds.
        let (spare, mut weight) = ((1 << BITS) - SYMBOLS as u64, 0);
        let ends = std::array::from_fn(|symbol| {
            weight += 1u64 << ranks[symbol];
            (weight * spare / u64::from(total)) as u16 + symbol as u16 + 1
        });
        Self { ranks, ends }
    }

    pub fn from_counts(counts: &Counts) -> Self {
        // Rank 0 stands for a fifth of one sighting, unless the commonest would not fit above it.
        let most = f32::from(counts.iter().copied().max().unwrap_or(0).max(1));
        let top = (libm::log2f(5.0 * most).round()).min(Self::TOP_RANK.into());
        Self::from_ranks(counts.map(|count| (top + libm::log2f(f32::from(count) / most)).round() as u8))
    }

    #[inline]
    pub fn share(&self, symbol: Symbol) -> Share {
        let start = usize::from(symbol).checked_sub(1).map_or(0, |before| self.ends[before]);
        Share { start, size: self.ends[usize::from(symbol)] - start, bits: BITS }
    }

    #[inline]
    pub fn decode(&self, decoder: &mut RangeDecoder<'_, '_>) -> Option<Symbol> {
        let place = decoder.locate(BITS)?;
        let symbol = if place < self.ends[0] {
            0
        } else {
            self.ends.iter().map(|end| Symbol::from(*end <= place)).sum()
        };
        decoder.take(self.share(symbol)).map(|()| symbol)
    }

    /// The bits that these symbols would take.
    pub fn cost(&self, counts: &Counts) -> f32 {
        let seen = (0..).zip(counts).filter(|(_, count)| **count > 0);
        seen.map(|(symbol, count)| f32::from(*count) * self.share(symbol).cost()).sum()
    }

    /// Runs of rank 0 are counted, and each other rank is coded against the one before it.
    pub fn write(&self, writer: &mut BitWriter) {
        let (mut next, mut before) = (0, 0);
        for (symbol, &rank) in (0..).zip(&self.ranks).filter(|(_, rank)| **rank > 0) {
            writer.flag(true);
            writer.number(symbol - next);
            let step = i32::from(rank) - i32::from(before);
            writer.flag((-1..=2).contains(&step));
            match step {
                -1..=2 => writer.bits((step + 1) as u32, 2),
                _ => writer.bits(rank.into(), 4),
            }
            (next, before) = (symbol + 1, rank);
        }
        writer.flag(false);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let (mut ranks, mut next, mut rank) = ([0; SYMBOLS], 0usize, 0);
        while reader.flag()? {
            let symbol = next.checked_add(reader.number()? as usize)?;
            rank = if reader.flag()? { (rank + reader.bits(2)?).checked_sub(1)? } else { reader.bits(4)? };
            *ranks.get_mut(symbol)? = Some(rank as u8).filter(|rank| *rank <= Self::TOP_RANK)?;
            next = symbol + 1;
        }
        Some(Self::from_ranks(ranks))
    }
}
