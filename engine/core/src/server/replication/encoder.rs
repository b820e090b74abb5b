//! Encodes chunks and events, and caches the bits for other clients that need the same ones.
//!
//! Clients with different views need different chunks of the same objects. So each state's intervals are cached too,
//! and only the range coding is repeated for each chunk.

use super::model_sender::ModelSender;
use super::tick_state::TickState;
use super::unit::CodingUnit;
use crate::coding::range::{Interval, RangeEncoder};
use crate::primitives::bits::BitWriter;
use crate::wire::item::ChunkHeader;
use crate::wire::mask::{Mask, SLOTS, slots};
use fnv::FnvHashMap;
use std::ops::Range;

/// Keyed by the unit and the model version's number.
type Cache<T> = FnvHashMap<(CodingUnit, u32), T>;

/// The intervals of one block's states, for one set of baselines and one model.
struct BlockIntervals {
    done: Mask,
    /// The start and length of each slot's intervals.
    spans: [(u32, u16); SLOTS],
}

impl BlockIntervals {
    fn span(&self, slot: usize) -> Range<usize> {
        let (start, count) = self.spans[slot];
        start as usize..start as usize + usize::from(count)
    }
}

/// Its caches are valid for one tick.
pub(super) struct ChunkEncoder {
    pub bits: BitWriter,
    encoded: Cache<Range<usize>>,
    intervals: Vec<Interval>,
    blocks: Vec<BlockIntervals>,
    /// Indexes into `blocks`, keyed by chunks with an empty mask.
    index: Cache<usize>,
    range: RangeEncoder,
}

impl ChunkEncoder {
    pub fn new() -> Self {
        Self {
            bits: BitWriter::with_capacity(32 * 1024),
            encoded: Cache::with_capacity_and_hasher(440, <_>::default()),
            intervals: Vec::with_capacity(32 * 1024),
            blocks: Vec::with_capacity(220),
            index: Cache::with_capacity_and_hasher(220, <_>::default()),
            range: RangeEncoder::default(),
        }
    }

    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.encoded.clear();
        self.intervals.clear();
        self.blocks.clear();
        self.index.clear();
    }

    /// Computes any missing intervals of the chunk's states, and returns their index in `blocks`.
    fn intervals_of(&mut self, chunk: &ChunkHeader, shared: &TickState<'_>, models: &ModelSender) -> usize {
        let with_slots = |mask| CodingUnit::Chunk(ChunkHeader { mask, has_entered: false, ..chunk.clone() });
        let (number, model) = models.model(with_slots(0).key(shared), shared.models);
        let at = *self.index.entry((with_slots(0), number)).or_insert(self.blocks.len());
        if at == self.blocks.len() {
            self.blocks.push(BlockIntervals { done: 0, spans: [(0, 0); SLOTS] });
        }
        let block = &mut self.blocks[at];
        let missing = chunk.mask & !block.done;
        if missing != 0 {
            let mut slots = slots(missing);
            with_slots(missing).states(shared, |side, state| {
                let start = self.intervals.len();
                model.encode(side, state, |interval| self.intervals.push(interval));
                let span = (start as u32, (self.intervals.len() - start) as u16);
                slots.next().into_iter().for_each(|slot| block.spans[slot] = span);
            });
            block.done |= missing;
        }
        at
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
        let at = self.intervals_of(&ChunkHeader { mask: 1 << slot, ..chunk.clone() }, shared, models);
        let intervals = self.intervals[self.blocks[at].span(slot)].iter();
        let bits: f32 = intervals.map(|it| it.approximate_cost()).sum();
        bits as usize + ADDRESS_BITS[usize::from(chunk.ages.is_empty())]
    }

    /// Encodes `unit` with the model that this client has, and returns its range in `bits`.
    pub fn encode(
        &mut self,
        unit: &CodingUnit,
        shared: &TickState<'_>,
        models: &ModelSender,
    ) -> Range<usize> {
        let (number, model) = models.model(unit.key(shared), shared.models);
        let (cache_key, start) = ((unit.clone(), number), self.bits.len());
        if let Some(run) = self.encoded.get(&cache_key) {
            return run.clone();
        }
        unit.write_prefix(shared, &mut self.bits);
        if let CodingUnit::Chunk(chunk) = unit {
            let at = self.intervals_of(chunk, shared, models);
            slots(chunk.mask).for_each(|slot| self.range.put(&self.intervals[self.blocks[at].span(slot)]));
        } else {
            unit.states(shared, |side, state| model.encode(side, state, |it| self.range.put(&[it])));
        }
        self.range.finish(&mut self.bits);
        self.encoded.insert(cache_key, start..self.bits.len());
        start..self.bits.len()
    }
}
