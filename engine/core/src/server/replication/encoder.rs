//! Encodes chunks and events, and caches the bits for other clients that need the same ones.
//!
//! Clients with different views need different chunks of the same objects. So each state's intervals are cached too,
//! and only the range coding is repeated for each chunk.

use super::model_sender::ModelSender;
use super::side_info::EventItem;
use super::tick_state::TickState;
use crate::coding::model::EntropyModel;
use crate::coding::range::{Interval, RangeEncoder};
use crate::coding::side_info::Timing;
use crate::primitives::bits::BitWriter;
use crate::wire::item::{Ages, ChunkHeader, ItemContext};
use crate::wire::mask::{Mask, SLOTS, slots};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many chunks of the same states are cached.
const CACHED_RUNS: usize = 4;

/// A range of [`ChunkEncoder::bits`].
pub(super) type Run = Range<usize>;

/// One block's states, as coded against one set of baselines with one model.
struct CodedBlock {
    timing: Timing,
    done: Mask,
    /// The start and end of each done slot's intervals.
    spans: [(u32, u32); SLOTS],
    /// The most recently used first.
    runs: [(Mask, u32, u32); CACHED_RUNS],
}

impl CodedBlock {
    fn span(&self, slot: usize) -> Range<usize> {
        self.spans[slot].0 as usize..self.spans[slot].1 as usize
    }
}

/// Its caches are valid for one tick. Their keys end in the model version's number.
pub(super) struct ChunkEncoder {
    pub bits: BitWriter,
    intervals: Vec<Interval>,
    /// Only as many as `block_index` has are in use.
    blocks: Vec<CodedBlock>,
    /// By the block, the ages and whether they are owned.
    block_index: FxHashMap<(u32, u64, u32), usize>,
    events: FxHashMap<(EventItem, u32), Run>,
    range: RangeEncoder,
}

impl ChunkEncoder {
    pub fn new() -> Self {
        /// Enough that a match of 16 never allocates.
        const CAPACITY: usize = 220;
        Self {
            bits: BitWriter::with_capacity(32 * 1024),
            intervals: Vec::with_capacity(32 * 1024),
            blocks: Vec::with_capacity(CAPACITY),
            block_index: FxHashMap::with_capacity_and_hasher(CAPACITY, <_>::default()),
            events: FxHashMap::with_capacity_and_hasher(CAPACITY, <_>::default()),
            range: RangeEncoder::default(),
        }
    }

    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.intervals.clear();
        self.block_index.clear();
        self.events.clear();
    }

    /// Computes any missing intervals of the chunk's states, and returns their index in `blocks`.
    #[inline]
    fn code_states(&mut self, chunk: &ChunkHeader, shared: &TickState<'_>, models: &ModelSender) -> usize {
        let (number, model) = models.model(shared.chunk_key(chunk), shared.models);
        let baselines =
            chunk.ages.0.iter().fold(u64::from(chunk.is_owned), |key, age| key << 16 | u64::from(*age));
        let unused = self.block_index.len();
        let at = *self.block_index.entry((chunk.block, baselines, number)).or_insert(unused);
        if at == unused {
            self.begin_block(at, Timing::new(shared.tick, chunk.ages));
        }
        let mask = chunk.mask & !self.blocks[at].done;
        if mask != 0 {
            self.code_missing(at, &ChunkHeader { mask, ..*chunk }, shared, model);
        }
        at
    }

    fn begin_block(&mut self, at: usize, timing: Timing) {
        match self.blocks.get_mut(at) {
            Some(block) => (block.timing, block.done, block.runs) = (timing, 0, <_>::default()),
            None => {
                self.blocks.push(CodedBlock { timing, done: 0, spans: [(0, 0); SLOTS], runs: <_>::default() })
            }
        }
    }

    fn code_missing(&mut self, at: usize, chunk: &ChunkHeader, shared: &TickState<'_>, model: &EntropyModel) {
        let (CodedBlock { timing, done, spans, .. }, intervals) = (&mut self.blocks[at], &mut self.intervals);
        shared.visit_chunk(chunk, timing, |slot, side, state| {
            let start = intervals.len() as u32;
            model.encode(side, state, |interval| intervals.push(interval));
            spans[slot] = (start, intervals.len() as u32);
        });
        *done |= chunk.mask;
    }

    /// Roughly the bits that one slot adds to `chunk`.
    pub fn estimate(
        &mut self,
        chunk: &ChunkHeader,
        slot: usize,
        shared: &TickState<'_>,
        models: &ModelSender,
    ) -> usize {
        /// The cost of its bit in the mask, and for a full state of its id too.
        const ADDRESS_BITS: [usize; 2] = [2, 12];
        let at = self.code_states(&ChunkHeader { mask: 1 << slot, ..*chunk }, shared, models);
        let intervals = self.intervals[self.blocks[at].span(slot)].iter();
        let bits: f32 = intervals.map(|it| it.approximate_cost()).sum();
        bits as usize + ADDRESS_BITS[usize::from(chunk.ages == Ages::NONE)]
    }

    /// Encodes a chunk with the model that this client has. Full states come after their type and ids.
    pub fn chunk(&mut self, chunk: &ChunkHeader, shared: &TickState<'_>, models: &ModelSender) -> Run {
        let at = self.code_states(chunk, shared, models);
        let (coded, start) = (&mut self.blocks[at], self.bits.len());
        if let Some(found) = coded.runs.iter().position(|(mask, ..)| *mask == chunk.mask) {
            coded.runs[..=found].rotate_right(1);
            return coded.runs[0].1 as usize..coded.runs[0].2 as usize;
        }
        if chunk.ages == Ages::NONE {
            let (block, mut context) = (&shared.objects.blocks[chunk.block as usize], ItemContext::default());
            self.bits.number(block.kind.into());
            slots(chunk.mask).for_each(|slot| context.write_id(&mut self.bits, block.entries[slot].id));
        }
        slots(chunk.mask).for_each(|slot| self.range.put(&self.intervals[coded.span(slot)]));
        self.range.finish(&mut self.bits);
        coded.runs.rotate_right(1);
        coded.runs[0] = (chunk.mask, start as u32, self.bits.len() as u32);
        start..self.bits.len()
    }

    /// Encodes an event with the model that this client has, after its fields that depend on no other item.
    pub fn event(&mut self, item: EventItem, shared: &TickState<'_>, models: &ModelSender) -> Run {
        let (number, model) = models.model(shared.event_key(item), shared.models);
        let Self { bits, range, events, .. } = self;
        let encode = || {
            let ((event, _), start) = (shared.events.get(item.number), bits.len());
            bits.number(shared.tick.since(event.tick));
            if item.emitter.is_none() {
                ItemContext::default().write_id(bits, event.id);
            }
            event.header.encode(event.id, bits);
            bits.number(event.kind.into());
            shared.visit_event(item, |side, state| model.encode(side, state, |it| range.put(&[it])));
            range.finish(bits);
            start..bits.len()
        };
        events.entry((item, number)).or_insert_with(encode).clone()
    }
}
