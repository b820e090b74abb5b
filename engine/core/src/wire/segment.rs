//! The datagrams of the input-only netcodes: a segment of the turn stream, and its acknowledgement.

use super::snapshot::{HeaderContext, SnapshotHeader};
use crate::primitives::bits::{BitReader, BitWriter};
use crate::{PlayerId, Tick};
use arrayvec::ArrayVec;

/// What is left of a datagram after the longest header.
pub(crate) const MAX_SEGMENT_BYTES: usize = 1_024;
/// The most consecutive datagrams that carry the same turn.
pub(crate) const MAX_COPIES: u32 = 8;
/// The most ticks from one datagram to the next.
const MAX_INTERVAL: u32 = 8;

/// The first few players whose input the match is waiting for.
pub(crate) type AwaitedPlayers = ArrayVec<PlayerId, 4>;

pub(crate) struct TurnSegment<'a> {
    /// Its tick is the server's tick count, which keeps advancing while the match waits.
    pub header: SnapshotHeader,
    /// The last tick confirmed.
    pub confirmed: Tick,
    pub awaited: AwaitedPlayers,
    /// Where `bytes` start in the stream.
    pub offset: u64,
    pub bytes: &'a [u8],
}

impl<'a> TurnSegment<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let writer = &mut BitWriter::default();
        SnapshotHeader { input_ack: self.header.tick, ..self.header }.write(writer, None);
        writer.number(self.header.tick.since(self.confirmed));
        writer.signed(self.header.input_ack.0.wrapping_sub(self.confirmed.0) as i32);
        writer.number(self.awaited.len() as u32);
        self.awaited.iter().for_each(|player| writer.number(player.0));
        write_offset(writer, self.offset);
        [writer.as_bytes(), self.bytes].concat()
    }

    /// `expected` is an estimate of the server's tick count.
    pub fn read(datagram: &'a [u8], expected: Tick) -> Option<Self> {
        let reader = &mut BitReader::new(datagram);
        let mut header = SnapshotHeader::read(reader, expected, &HeaderContext::default())?;
        let confirmed = header.tick - reader.number()?;
        header.input_ack = Tick(confirmed.0.wrapping_add_signed(reader.signed()?));
        let mut awaited = AwaitedPlayers::new();
        for _ in 0..reader.number()? {
            awaited.try_push(PlayerId(reader.number()?)).ok()?;
        }
        Some(Self { header, confirmed, awaited, offset: read_offset(reader)?, bytes: reader.rest() })
    }
}

/// A client's acknowledgement of the turn stream, sent with its inputs.
#[derive(Clone, Copy)]
pub(crate) struct TurnAck {
    /// The client needs nothing before this offset.
    pub offset: u64,
    /// The low bits of the newest server tick count that it has received.
    pub tick_count: u16,
    /// How many consecutive datagrams should carry each turn, given the loss that it measures.
    pub copies: u32,
    /// How many ticks should share one datagram, to fit its link's bandwidth.
    pub interval: u32,
}

impl TurnAck {
    pub fn write(&self, writer: &mut BitWriter) {
        write_offset(writer, self.offset);
        writer.bits(self.tick_count.into(), 16);
        writer.bits(self.copies.clamp(1, MAX_COPIES) - 1, MAX_COPIES.ilog2());
        writer.bits(self.interval.clamp(1, MAX_INTERVAL) - 1, MAX_INTERVAL.ilog2());
    }

    pub fn read(reader: &mut BitReader<'_>) -> Option<Self> {
        let (offset, tick_count) = (read_offset(reader)?, reader.bits(16)? as u16);
        let (copies, interval) =
            (reader.bits(MAX_COPIES.ilog2())? + 1, reader.bits(MAX_INTERVAL.ilog2())? + 1);
        Some(Self { offset, tick_count, copies, interval })
    }
}

fn write_offset(writer: &mut BitWriter, offset: u64) {
    writer.number((offset >> 20) as u32);
    writer.bits(offset as u32, 20);
}

fn read_offset(reader: &mut BitReader<'_>) -> Option<u64> {
    Some(u64::from(reader.number()?) << 20 | u64::from(reader.bits(20)?))
}
