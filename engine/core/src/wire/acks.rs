//! Acknowledgement bitfields, and packet loss.

use super::mask::slots;
use crate::primitives::bits::{BitReader, BitWriter};

/// The newest sequence number received, and a bit for it and each of the 31 before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Acks {
    newest: u16,
    mask: u32,
}

impl Acks {
    /// Records `sequence`, and returns how far it is ahead of the newest so far: 0 if it came out of
    /// order, and `None` if it is a duplicate.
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
            let is_duplicate = self.mask & bit != 0;
            self.mask |= bit;
            (!is_duplicate).then_some(0)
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

/// The fraction of a peer's datagrams that are lost, over about the last 300.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LossMeter {
    expected: f32,
    received: f32,
}

impl LossMeter {
    /// Counts a datagram. `ahead` is what [`Acks::receive`] returned for it.
    pub fn count(&mut self, ahead: u32) {
        const DECAY: f32 = 1.0 - 1.0 / 300.0;
        // A long gap is an outage, which says little about the link after it.
        const LONGEST_GAP: u32 = 8;
        self.expected = self.expected * DECAY + ahead.min(LONGEST_GAP) as f32;
        self.received = self.received * DECAY + 1.0;
    }

    pub fn fraction(&self) -> f32 {
        (1.0 - self.received / self.expected.max(1.0)).clamp(0.0, 1.0) * self.received.min(1.0)
    }
}
