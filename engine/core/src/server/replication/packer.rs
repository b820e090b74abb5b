//! Packs one snapshot into datagrams, each of which decodes without the others.

use super::sent_packets::{SentItem, SentPacketLog};
use crate::primitives::bits::BitWriter;
use crate::state::schema::BASELINE_SECONDS;
use crate::wire::item::{ChunkHeader, ChunkMasks, ItemContext, ItemTag, MAX_STATES};
use crate::wire::mask::{self, SlotAddress};
use crate::wire::snapshot::SnapshotHeader;
use crate::{Packet, TickRate};
use bytes::{Bytes, BytesMut};
use std::ops::Range;

const MAX_BITS: usize = Packet::MAX_DATAGRAM_BYTES * 8 - ItemTag::End.bits();
/// The longest run that fits beside any snapshot and item header. `MAX_WORDS` ensures that a single state fits.
pub(super) const MAX_RUN_BITS: usize = MAX_BITS - 400;

/// Buffers for datagrams, which are reused once the transport has dropped them.
#[derive(Default)]
pub(super) struct BufferPool {
    writer: BitWriter,
    /// A ring. Datagrams are split off the first buffer until it is full.
    buffers: std::collections::VecDeque<BytesMut>,
}

impl BufferPool {
    const BUFFER_BYTES: usize = 16 * 1024;
    const MAX_BUFFERS: usize = 256;

    fn take_datagram(&mut self) -> Bytes {
        let bytes = self.writer.as_bytes();
        if self.buffers.is_empty() {
            self.buffers.extend([(); 4].map(|()| BytesMut::with_capacity(Self::BUFFER_BYTES)));
        }
        if self.buffers[0].capacity() < bytes.len() {
            self.buffers.rotate_left(1);
            if !self.buffers[0].try_reclaim(Self::BUFFER_BYTES) {
                // A buffer that is still in use goes to the back, or is dropped, so that it does not block the rest.
                self.buffers.rotate_left(1);
                self.buffers.truncate(Self::MAX_BUFFERS - 1);
                self.buffers.push_front(BytesMut::with_capacity(Self::BUFFER_BYTES));
            }
        }
        self.buffers[0].extend_from_slice(bytes);
        self.buffers[0].split().freeze()
    }
}

/// The chunk masks of the baseline snapshots that have been looked up.
pub(super) struct BaselineMasks {
    /// The client keeps no older ones.
    max_age: u32,
    by_age: [(u16, ChunkMasks); Self::CACHED],
}

impl BaselineMasks {
    const CACHED: usize = 8;

    pub fn new(rate: TickRate) -> Self {
        Self { max_age: BASELINE_SECONDS * rate.hz(), by_age: <_>::default() }
    }
}

pub(super) struct DatagramPacker<'a, F> {
    header: SnapshotHeader,
    /// The parity of the model updates that the client has acknowledged.
    model_parity: bool,
    pool: &'a mut BufferPool,
    context: ItemContext,
    states: u32,
    sent: &'a mut SentPacketLog,
    send: F,
}

impl<'a, F: FnMut(Bytes)> DatagramPacker<'a, F> {
    pub fn new(
        header: SnapshotHeader,
        model_parity: bool,
        pool: &'a mut BufferPool,
        sent: &'a mut SentPacketLog,
        send: F,
    ) -> Self {
        let (context, states) = Default::default();
        let mut packer = Self { header, model_parity, pool, context, states, sent, send };
        packer.begin();
        packer
    }

    fn begin(&mut self) {
        (self.header.sequence, self.context, self.states) =
            (self.sent.next_sequence, ItemContext::default(), 0);
        self.pool.writer.truncate(0);
        self.header.write(&mut self.pool.writer, self.sent.newest_acked);
        self.pool.writer.flag(self.model_parity);
        self.header.echo = None;
    }

    /// An event's reference to its emitter: the state's position in this datagram, and the bit width of that. `None`
    /// if the emitter is not in this datagram, or an event of `bits` would not fit.
    pub fn reference(&self, address: SlotAddress, bits: impl FnOnce() -> usize) -> Option<(u32, u32)> {
        let (position, width) = (self.sent.position_of(address)?, mask::width(self.states));
        let end = self.pool.writer.len() + ItemTag::Event.bits() + 1 + width as usize + bits();
        (end <= MAX_BITS).then_some((position, width))
    }

    /// Adds a chunk whose states are the bits `run` of `encoded`.
    pub fn add_chunk(
        &mut self,
        chunk: &ChunkHeader,
        baseline_masks: &mut BaselineMasks,
        run: (&BitWriter, Range<usize>),
    ) {
        let age = chunk.ages.newest();
        let (cached_age, masks) = &mut baseline_masks.by_age[usize::from(age) % BaselineMasks::CACHED];
        if std::mem::replace(cached_age, age) != age {
            masks.clear();
            if (1..=baseline_masks.max_age).contains(&age.into()) {
                self.sent.add_masks(self.header.tick - u32::from(age), masks);
            }
        }
        let item = SentItem::Chunk { block: chunk.block, mask: chunk.mask, age };
        self.add(item, |writer, context| context.write_chunk_header(writer, chunk, masks), run);
    }

    /// Adds an item: what `write_header` writes, and then the bits `run` of `encoded`.
    pub fn add(
        &mut self,
        item: SentItem,
        mut write_header: impl FnMut(&mut BitWriter, &mut ItemContext),
        (encoded, run): (&BitWriter, Range<usize>),
    ) {
        let (tag, states) = match item {
            SentItem::Chunk { mask, .. } => (ItemTag::Chunk, mask.count_ones()),
            SentItem::Tombstone(_) => (ItemTag::Tombstone, 0),
            SentItem::Event(_) => (ItemTag::Event, 0),
            SentItem::ModelFragment { .. } => (ItemTag::ModelFragment, 0),
        };
        let start = self.pool.writer.len();
        tag.write(&mut self.pool.writer);
        write_header(&mut self.pool.writer, &mut self.context);
        if self.pool.writer.len() + run.len() > MAX_BITS || self.states + states > MAX_STATES {
            self.pool.writer.truncate(start);
            self.finish();
            self.begin();
            tag.write(&mut self.pool.writer);
            write_header(&mut self.pool.writer, &mut self.context);
        }
        self.pool.writer.append(encoded, run);
        self.states += states;
        self.sent.add_item(item);
    }

    pub fn finish(&mut self) {
        ItemTag::End.write(&mut self.pool.writer);
        let datagram = self.pool.take_datagram();
        self.sent.finish_packet(self.header.tick, datagram.len());
        (self.send)(datagram);
    }
}
