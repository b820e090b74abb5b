//! What follows a snapshot's header: a bit that says which lessons are in force, then tagged items.

use super::bits::{BitReader, BitWriter};
use super::mask::{self, Mask};
use crate::NetId;
use crate::coding::guess::Ages;
use arrayvec::ArrayVec;

/// Bounds what a server can make a client store.
pub(crate) const MAX_LESSON_BYTES: usize = 32 * 1024;
/// A server lets this long pass between one lesson's coming into force and the start of the next.
pub(crate) const LESSON_PAUSE_SECONDS: f32 = 0.15;
/// Bounds the work that one datagram can ask of a client, since a state can take far less than a bit.
pub(crate) const MAX_STATES: u32 = 2_048;

/// Each is written as that many zeros and a one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    /// A [`ChunkHead`]. For whole states their kind and ids follow. Then one coded run has the states.
    Chunk,
    /// Perhaps which of the datagram's states is its emitter's, then its age, id, header and kind, and a coded run.
    Event,
    End,
    /// An object's id, for how many ticks it has been gone, and whether only from view.
    Grave,
    /// A [`PieceHead`] and its bytes.
    Piece,
}

impl Tag {
    pub const fn bits(self) -> usize {
        self as usize + 1
    }

    pub fn write(self, writer: &mut BitWriter) {
        writer.bits(1 << self as u32, self.bits() as u32);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let tags = [Self::Chunk, Self::Event, Self::End, Self::Grave, Self::Piece];
        let tag = *tags.get(reader.peek(0).trailing_zeros() as usize)?;
        reader.skip(tag.bits()).map(|()| tag)
    }
}

/// Objects of one block that are coded against the same ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ChunkHead {
    pub block: u32,
    pub mask: Mask,
    /// None if they are sent whole.
    pub ages: Ages,
    /// Whether their `owner_only` words are there.
    pub is_owned: bool,
    /// For whole states: whether the objects came into view rather than spawned.
    pub has_entered: bool,
}

/// The block and mask of a datagram's first few chunks. A chunk mostly has the objects of one of
/// those at its baseline, and can say so if that snapshot was a single datagram.
pub(crate) type Outline = ArrayVec<(u32, Mask), 8>;

/// Codes each chunk's head, and each id, against the one before it, which it mostly resembles.
#[derive(Clone, Default)]
pub(crate) struct Previous {
    block: u32,
    ages: Ages,
    root: u32,
    /// The place in an outline after the one that was last named.
    next_model: u32,
}

impl Previous {
    pub fn write_id(&mut self, writer: &mut BitWriter, id: NetId) {
        writer.signed(id.root.wrapping_sub(self.root).wrapping_sub(1) as i32);
        writer.number(id.path);
        self.root = id.root;
    }

    pub fn read_id(&mut self, reader: &mut BitReader<'_>) -> Option<NetId> {
        self.root = self.root.wrapping_add(1).wrapping_add_signed(reader.signed()?);
        Some(NetId { root: self.root, path: reader.number()? })
    }

    /// `outline` is that of the newest baseline, or empty if the client may lack it.
    pub fn write_head(&mut self, writer: &mut BitWriter, head: &ChunkHead, outline: &Outline) {
        writer.flag(head.ages == self.ages);
        if head.ages != self.ages {
            writer.bits(head.ages.len() as u32, 2);
            let (mut newer, mut usual_gap) = (0, 1);
            for &age in &head.ages {
                let gap = u32::from(age - newer);
                writer.flag(gap == usual_gap);
                if gap != usual_gap {
                    writer.number(gap - 1);
                }
                (newer, usual_gap) = (age, gap);
            }
            self.ages.clone_from(&head.ages);
        }
        writer.flag(head.is_owned);
        if head.ages.is_empty() {
            writer.flag(head.has_entered);
        }
        let resembles = |(block, mask): &(u32, Mask)| {
            *block == head.block && 4 * (mask ^ head.mask).count_ones() <= head.mask.count_ones() + 2
        };
        let model = outline.iter().position(resembles);
        writer.flag(model.is_some());
        if let Some(model) = model {
            let difference = outline[model].1 ^ head.mask;
            writer.signed(model as i32 - self.next_model as i32);
            writer.flag(difference != 0);
            if difference != 0 {
                mask::write(writer, difference);
            }
            self.next_model = model as u32 + 1;
        } else {
            writer.signed(head.block.wrapping_sub(self.block) as i32);
            mask::write(writer, head.mask);
        }
        self.block = head.block;
    }

    /// `outline` gives that of the snapshot so many ticks ago.
    pub fn read_head<'a>(
        &mut self,
        reader: &mut BitReader<'_>,
        outline: impl FnOnce(u16) -> Option<&'a Outline>,
    ) -> Option<ChunkHead> {
        /// Above any honest age.
        const MAX_AGE: u32 = 1_000;
        if !reader.flag()? {
            self.ages.clear();
            let (mut age, mut gap) = (0u32, 1);
            for _ in 0..reader.bits(2)? {
                gap = if reader.flag()? { gap } else { reader.number()?.checked_add(1)? };
                age = age.checked_add(gap).filter(|age| *age <= MAX_AGE)?;
                self.ages.push(age as u16);
            }
        }
        let (is_owned, has_entered) = (reader.flag()?, self.ages.is_empty() && reader.flag()?);
        let mut mask;
        if reader.flag()? {
            let model = self.next_model.checked_add_signed(reader.signed()?)?;
            (self.block, mask) = *outline(*self.ages.first()?)?.get(model as usize)?;
            mask ^= if reader.flag()? { mask::read(reader)? } else { 0 };
            self.next_model = model + 1;
        } else {
            (self.block, mask) = (self.block.wrapping_add_signed(reader.signed()?), mask::read(reader)?);
        }
        Some(ChunkHead { block: self.block, mask, ages: self.ages.clone(), is_owned, has_entered })
    }
}

/// Part of a lesson, which is a page for one topic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceHead {
    /// Counted from 1 for each client.
    pub lesson: u32,
    pub topic: u32,
    pub offset: u32,
    pub length: u32,
    pub is_last: bool,
}

impl PieceHead {
    pub fn write(&self, writer: &mut BitWriter) {
        [self.lesson, self.topic, self.offset, self.length]
            .into_iter()
            .for_each(|number| writer.number(number));
        writer.flag(self.is_last);
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let (lesson, topic, offset, length) =
            (reader.number()?, reader.number()?, reader.number()?, reader.number()?);
        Some(Self { lesson, topic, offset, length, is_last: reader.flag()? })
    }
}
