//! A snapshot's body: a bit that says which model update is in force, then tagged items.

use super::mask::{self, Mask};
use crate::NetId;
use crate::primitives::bits::{BitReader, BitWriter};
use arrayvec::ArrayVec;
use std::ops::Deref;

/// Bounds what a server can make a client store.
pub(crate) const MAX_MODEL_UPDATE_BYTES: usize = 32 * 1024;
/// The least time from one model update taking effect until the server starts sending the next.
pub(crate) const MODEL_UPDATE_PAUSE_SECONDS: f32 = 0.15;
/// Bounds the work that one datagram can cause a client, since a state can take far less than a bit.
pub(crate) const MAX_STATES: u32 = 2_048;

pub(crate) const MAX_BASELINES: usize = 3;

/// The age of each of a state's baselines in ticks, newest first. Empty for a state sent in full.
///
/// No age is 0, which marks the unused entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ages(pub [u16; MAX_BASELINES]);

impl Ages {
    pub const NONE: Self = Self([0; MAX_BASELINES]);

    /// The age of the newest baseline, or 0.
    pub fn newest(self) -> u16 {
        self.0[0]
    }
}

impl Deref for Ages {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        &self.0[..self.0.iter().filter(|age| **age != 0).count()]
    }
}

/// Written in unary: as many zeros as the variant's index, then a one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ItemTag {
    /// A [`ChunkHeader`]. Without a baseline, the objects' type and ids follow. Then the range-coded states.
    Chunk,
    /// Optionally the index of its emitter's state in this datagram, then its age, id, header, type and coded words.
    Event,
    End,
    /// An object's id, for how many ticks it has been gone, and whether it only left the view.
    Tombstone,
    /// A [`FragmentHeader`] and its bytes.
    ModelFragment,
}

impl ItemTag {
    pub const fn bits(self) -> usize {
        self as usize + 1
    }

    pub fn write(self, writer: &mut BitWriter) {
        writer.bits(1 << self as u32, self.bits() as u32);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let tags = [Self::Chunk, Self::Event, Self::End, Self::Tombstone, Self::ModelFragment];
        let tag = *tags.get(reader.peek(0).trailing_zeros() as usize)?;
        reader.skip(tag.bits()).map(|()| tag)
    }
}

/// Objects of one block that are coded against the same ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChunkHeader {
    pub block: u32,
    pub mask: Mask,
    /// Empty if they are sent without a baseline.
    pub ages: Ages,
    /// Whether their `owner_only` words are included.
    pub is_owned: bool,
    /// Without a baseline: whether the objects came into view rather than spawned.
    pub has_entered: bool,
}

/// The block and mask of a datagram's first few chunks. A chunk usually holds the same objects as
/// one in its baseline snapshot, and can refer to that one if the snapshot was a single datagram.
pub(crate) type ChunkMasks = ArrayVec<(u32, Mask), 8>;

/// Encodes each chunk header and each id against the previous one, which is usually similar.
#[derive(Clone, Default)]
pub(crate) struct ItemContext {
    block: u32,
    ages: Ages,
    root: u32,
    /// The index in the [`ChunkMasks`] after the one that was last referred to.
    next_similar: u32,
}

impl ItemContext {
    pub fn write_id(&mut self, writer: &mut BitWriter, id: NetId) {
        writer.signed(id.root.wrapping_sub(self.root).wrapping_sub(1) as i32);
        writer.number(id.path);
        self.root = id.root;
    }

    pub fn read_id(&mut self, reader: &mut BitReader<'_>) -> Option<NetId> {
        self.root = self.root.wrapping_add(1).wrapping_add_signed(reader.signed()?);
        Some(NetId { root: self.root, path: reader.number()? })
    }

    /// `masks` are those of the newest baseline, or empty if the client may lack them.
    pub fn write_chunk_header(&mut self, writer: &mut BitWriter, header: &ChunkHeader, masks: &ChunkMasks) {
        writer.flag(header.ages == self.ages);
        if header.ages != self.ages {
            writer.bits(header.ages.len() as u32, 2);
            let (mut newer, mut usual_gap) = (0, 1);
            for &age in header.ages.iter() {
                let gap = u32::from(age - newer);
                writer.flag(gap == usual_gap);
                if gap != usual_gap {
                    writer.number(gap - 1);
                }
                (newer, usual_gap) = (age, gap);
            }
            self.ages = header.ages;
        }
        writer.flag(header.is_owned);
        if header.ages.is_empty() {
            writer.flag(header.has_entered);
        }
        let is_similar = |(block, mask): &(u32, Mask)| {
            *block == header.block && 4 * (mask ^ header.mask).count_ones() <= header.mask.count_ones() + 2
        };
        let similar = masks.iter().position(is_similar);
        writer.flag(similar.is_some());
        if let Some(similar) = similar {
            let difference = masks[similar].1 ^ header.mask;
            writer.signed(similar as i32 - self.next_similar as i32);
            writer.flag(difference != 0);
            if difference != 0 {
                mask::write(writer, difference);
            }
            self.next_similar = similar as u32 + 1;
        } else {
            writer.signed(header.block.wrapping_sub(self.block) as i32);
            mask::write(writer, header.mask);
        }
        self.block = header.block;
    }

    /// `masks` looks up those of the snapshot with a given age.
    pub fn read_chunk_header<'a>(
        &mut self,
        reader: &mut BitReader<'_>,
        masks: impl FnOnce(u16) -> Option<&'a ChunkMasks>,
    ) -> Option<ChunkHeader> {
        /// Above any age that a real server sends.
        const MAX_AGE: u32 = 4_000;
        if !reader.flag()? {
            self.ages = Ages::NONE;
            let (mut age, mut gap) = (0u32, 1);
            for index in 0..reader.bits(2)? as usize {
                gap = if reader.flag()? { gap } else { reader.number()?.checked_add(1)? };
                age = age.checked_add(gap).filter(|age| *age <= MAX_AGE)?;
                self.ages.0[index] = age as u16;
            }
        }
        let (is_owned, has_entered) = (reader.flag()?, self.ages.is_empty() && reader.flag()?);
        let mut mask;
        if reader.flag()? {
            let similar = self.next_similar.checked_add_signed(reader.signed()?)?;
            (self.block, mask) = *masks(*self.ages.first()?)?.get(similar as usize)?;
            mask ^= if reader.flag()? { mask::read(reader)? } else { 0 };
            self.next_similar = similar + 1;
        } else {
            (self.block, mask) = (self.block.wrapping_add_signed(reader.signed()?), mask::read(reader)?);
        }
        Some(ChunkHeader { block: self.block, mask, ages: self.ages, is_owned, has_entered })
    }
}

/// Precedes a fragment of a model update, which carries the entropy model for one model key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FragmentHeader {
    /// Counted from 1 for each client.
    pub update: u32,
    pub key: u32,
    pub offset: u32,
    pub length: u32,
    pub is_last: bool,
}

impl FragmentHeader {
    pub fn write(&self, writer: &mut BitWriter) {
        [self.update, self.key, self.offset, self.length].into_iter().for_each(|it| writer.number(it));
        writer.flag(self.is_last);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let (update, key, offset, length) =
            (reader.number()?, reader.number()?, reader.number()?, reader.number()?);
        Some(Self { update, key, offset, length, is_last: reader.flag()? })
    }
}
