//! Which of the latest datagrams arrived.

use super::bits::{BitReader, BitWriter};
use super::mask::slots;

/// The newest sequence number received, and a bit for it and each of the 31 before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Acks {
    newest: u16,
    mask: u32,
}

impl Acks {
    /// Notes `sequence`, and returns how many numbers it is ahead of all earlier ones: 0 if it is
    /// late, and `None` if it is a repeat.
    pub fn receive(&mut self, sequence: u16) -> Option<u32> {
        let ahead = sequence.wrapping_sub(self.newest) as i16;
        if self.mask == 0 {
            *self = Self { newest: sequence, mask: 1 };
            Some(1)
        } else if ahead > 0 {
            *self = Self { newest: sequence, mask: self.mask.unbounded_shl(ahead as u32) | 1 };
            Some(ahead as u32)
        } else {
            let bit = 1u32.unbounded_shl(ahead.unsigned_abs().into());
            let repeated = self.mask & bit != 0;
            self.mask |= bit;
            (!repeated).then_some(0)
        }
    }

    /// The sequence numbers that `earlier` lacks, oldest first.
    pub fn since(self, earlier: Self) -> impl Iterator<Item = u16> {
        let known = earlier.mask.unbounded_shl(self.newest.wrapping_sub(earlier.newest).into());
        slots((self.mask & !known).reverse_bits().into())
            .map(move |bit| self.newest.wrapping_sub(31 - bit as u16))
    }

    pub fn write(self, writer: &mut BitWriter) {
        writer.bits(self.newest.into(), 16);
        writer.flag(self.mask == u32::MAX);
        if self.mask != u32::MAX {
            writer.bits(self.mask, 32);
        }
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let newest = reader.bits(16)? as u16;
        Some(Self { newest, mask: if reader.flag()? { u32::MAX } else { reader.bits(32)? } })
    }
}

/// The share of a peer's datagrams that never arrive, over about the last 300.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LossMeter {
    expected: f32,
    received: f32,
}

impl LossMeter {
    /// Counts a datagram, with what [`Acks::receive`] said of it.
    pub fn count(&mut self, ahead: u32) {
        const KEEP: f32 = 1.0 - 1.0 / 300.0;
        // A long gap is an outage, which says little about the link after it.
        const LONGEST_GAP: u32 = 8;
        self.expected = self.expected * KEEP + ahead.min(LONGEST_GAP) as f32;
        self.received = self.received * KEEP + 1.0;
    }

    pub fn share(&self) -> f32 {
        (1.0 - self.received / self.expected.max(1.0)).clamp(0.0, 1.0) * self.received.min(1.0)
    }
}
