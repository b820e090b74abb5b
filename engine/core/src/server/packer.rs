//! Packs one snapshot into datagrams.

use crate::wire::bits::BitWriter;
use crate::wire::snapshot::{Previous, SnapshotHeader};
use crate::{NetId, Packet, Tick};
use bytes::Bytes;
use std::collections::VecDeque;

/// What a datagram carried, until it is acknowledged.
#[derive(Default)]
pub(super) struct Sent {
    pub tick: Tick,
    pub bytes: usize,
    pub objects: Vec<NetId>,
    pub events: Vec<u64>,
}

/// Fills datagrams, each of which decodes without the others.
pub(super) struct Packer<'a, F> {
    pub header: SnapshotHeader,
    writer: BitWriter,
    previous: Previous,
    contents: Sent,
    in_events: bool,
    in_flight: &'a mut VecDeque<Option<Sent>>,
    send: F,
}

impl<'a, F: FnMut(Bytes)> Packer<'a, F> {
    /// Leaves room to end both lists.
    const MAX_BITS: usize = Packet::MAX_DATAGRAM_BYTES * 8 - 2;

    pub fn new(header: SnapshotHeader, in_flight: &'a mut VecDeque<Option<Sent>>, send: F) -> Self {
        let mut writer = BitWriter::default();
        header.write(&mut writer);
        Self {
            header,
            writer,
            previous: Previous::default(),
            contents: Sent::default(),
            in_events: false,
            in_flight,
            send,
        }
    }

    pub fn add(&mut self, mut write: impl FnMut(&mut BitWriter, &mut Previous)) -> &mut Sent {
        let start = self.writer.len();
        self.writer.flag(true);
        write(&mut self.writer, &mut self.previous);
        if self.writer.len() > Self::MAX_BITS {
            self.writer.truncate(start);
            self.flush();
            self.header.write(&mut self.writer);
            if self.in_events {
                self.writer.flag(false);
            }
            // `MAX_WORDS` makes sure that one item fits an empty datagram.
            self.writer.flag(true);
            write(&mut self.writer, &mut self.previous);
        }
        &mut self.contents
    }

    pub fn begin_events(&mut self) {
        self.writer.flag(false);
        self.in_events = true;
    }

    pub fn flush(&mut self) {
        self.writer.bits(0, if self.in_events { 1 } else { 2 });
        (self.send)(Bytes::copy_from_slice(self.writer.as_bytes()));
        self.in_flight.push_back(Some(Sent {
            tick: self.header.tick,
            bytes: self.writer.as_bytes().len(),
            ..std::mem::take(&mut self.contents)
        }));
        self.header.sequence = self.header.sequence.wrapping_add(1);
        self.header.echo = None;
        self.previous = Previous::default();
        self.writer.truncate(0);
    }
}
