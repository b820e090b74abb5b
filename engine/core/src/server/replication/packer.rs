//! Packs one snapshot into datagrams, each of which decodes without the others.

use super::flights::{Cargo, Flights};
use crate::Packet;
use crate::wire::bits::BitWriter;
use crate::wire::item::{ChunkHead, MAX_STATES, Outline, Previous, Tag};
use crate::wire::mask::{self, Place};
use crate::wire::snapshot::SnapshotHeader;
use bytes::{Bytes, BytesMut};
use std::ops::Range;

const MAX_BITS: usize = Packet::MAX_DATAGRAM_BYTES * 8 - Tag::End.bits();
/// The longest run that fits beside any header and head. `MAX_WORDS` makes sure that one state does.
pub(super) const MAX_RUN_BITS: usize = MAX_BITS - 400;

/// Memory for datagrams, which is used again once the transport has dropped them.
#[derive(Default)]
pub(super) struct Paper {
    writer: BitWriter,
    /// The first is being written on. Each comes round again when all the others have been filled.
    sheets: std::collections::VecDeque<BytesMut>,
}

impl Paper {
    const SHEET_BYTES: usize = 16 * 1024;
    const MAX_SHEETS: usize = 256;

    fn tear_off(&mut self) -> Bytes {
        let bytes = self.writer.as_bytes();
        if self.sheets.is_empty() {
            self.sheets.extend([(); 4].map(|()| BytesMut::with_capacity(Self::SHEET_BYTES)));
        }
        if self.sheets[0].capacity() < bytes.len() {
            self.sheets.rotate_left(1);
            if !self.sheets[0].try_reclaim(Self::SHEET_BYTES) {
                // One that stays in use must not hold up the rest, so it goes to the back or is let go.
                self.sheets.rotate_left(1);
                self.sheets.truncate(Self::MAX_SHEETS - 1);
                self.sheets.push_front(BytesMut::with_capacity(Self::SHEET_BYTES));
            }
        }
        self.sheets[0].extend_from_slice(bytes);
        self.sheets[0].split().freeze()
    }
}

pub(super) struct Packer<'a, F> {
    header: SnapshotHeader,
    /// Whether the client has had an odd number of lessons.
    is_odd: bool,
    paper: &'a mut Paper,
    previous: Previous,
    states: u32,
    /// The last that was looked up, and its age.
    outline: (u16, Outline),
    flights: &'a mut Flights,
    send: F,
}

impl<'a, F: FnMut(Bytes)> Packer<'a, F> {
    pub fn new(
        header: SnapshotHeader,
        is_odd: bool,
        paper: &'a mut Paper,
        flights: &'a mut Flights,
        send: F,
    ) -> Self {
        let mut packer = Self {
            header,
            is_odd,
            paper,
            previous: Previous::default(),
            states: 0,
            outline: <_>::default(),
            flights,
            send,
        };
        packer.begin();
        packer
    }

    fn begin(&mut self) {
        (self.header.sequence, self.previous, self.states) =
            (self.flights.next_sequence, Previous::default(), 0);
        self.paper.writer.truncate(0);
        self.header.write(&mut self.paper.writer, self.flights.newest_landed);
        self.paper.writer.flag(self.is_odd);
        self.header.echo = None;
    }

    /// How an event of `bits` would name the object, if both would be in the same datagram: a
    /// number and its width.
    pub fn reference(&self, place: Place, bits: impl FnOnce() -> usize) -> Option<(u32, u32)> {
        let (position, width) = (self.flights.position_of(place)?, mask::width(self.states));
        let end = self.paper.writer.len() + Tag::Event.bits() + 1 + width as usize + bits();
        (end <= MAX_BITS).then_some((position, width))
    }

    /// Adds a chunk whose states are the bits `run` of `encoded`.
    pub fn add_chunk(&mut self, head: &ChunkHead, run: (&BitWriter, Range<usize>)) {
        let age = head.ages.first().copied().unwrap_or(0);
        if age != self.outline.0 {
            let outline = if age == 0 {
                Outline::new()
            } else {
                self.flights.outline(self.header.tick - u32::from(age))
            };
            self.outline = (age, outline);
        }
        let (cargo, outline) =
            (Cargo::Chunk { block: head.block, mask: head.mask, age }, self.outline.1.clone());
        self.add(cargo, |writer, previous| previous.write_head(writer, head, &outline), run);
    }

    /// Adds an item: what `head` writes, and then the bits `run` of `encoded`.
    pub fn add(
        &mut self,
        cargo: Cargo,
        mut head: impl FnMut(&mut BitWriter, &mut Previous),
        (encoded, run): (&BitWriter, Range<usize>),
    ) {
        let (tag, states) = match cargo {
            Cargo::Chunk { mask, .. } => (Tag::Chunk, mask.count_ones()),
            Cargo::Grave(_) => (Tag::Grave, 0),
            Cargo::Event(_) => (Tag::Event, 0),
            Cargo::Piece { .. } => (Tag::Piece, 0),
        };
        let start = self.paper.writer.len();
        tag.write(&mut self.paper.writer);
        head(&mut self.paper.writer, &mut self.previous);
        if self.paper.writer.len() + run.len() > MAX_BITS || self.states + states > MAX_STATES {
            self.paper.writer.truncate(start);
            self.finish();
            self.begin();
            tag.write(&mut self.paper.writer);
            head(&mut self.paper.writer, &mut self.previous);
        }
        self.paper.writer.append(encoded, run);
        self.states += states;
        self.flights.load(cargo);
    }

    pub fn finish(&mut self) {
        Tag::End.write(&mut self.paper.writer);
        let datagram = self.paper.tear_off();
        self.flights.depart(self.header.tick, datagram.len());
        (self.send)(datagram);
    }
}
