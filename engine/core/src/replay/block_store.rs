//! A replay's blocks, validated and indexed by tick.

use super::block::{Block, StoredRpc};
use super::chunks::{self, Chunks, take_u32};
use super::error::{Reason, damaged_at};
use super::header::{ReplayHeader, widths};
use super::{ReplayError, events};
use crate::state::state_list::StateList;
use std::io::{Read, Seek};
use std::ops::Range;

/// The most ticks that may be missing between blocks, so that a small file cannot claim to last for years.
const MAX_LOST_TICKS: u32 = 1 << 18;

struct StoredBlock {
    offset: u64,
    ticks: Range<u32>,
    payload: Vec<u8>,
}

/// A block's ticks, in the replay's own types.
struct DecodedBlock {
    first_tick: u32,
    states: Vec<StateList>,
    events: Vec<StateList>,
    rpcs: Vec<StoredRpc>,
}

pub(super) struct BlockStore {
    /// Never empty.
    pub ticks: Range<u32>,
    pub is_complete: bool,
    /// The first damage that was skipped.
    pub damage: Option<ReplayError>,
    lost_ticks: u32,
    blocks: Vec<StoredBlock>,
    object_widths: Vec<Vec<u8>>,
    event_widths: Vec<Vec<u8>>,
    /// A cache of the last two blocks used, since a frame can lie between two blocks.
    decoded: Vec<DecodedBlock>,
}

impl BlockStore {
    /// Reads the chunks that follow the attachment, and skips those that are damaged.
    pub fn read(chunks: &mut Chunks<impl Read + Seek>, header: &ReplayHeader) -> Result<Self, ReplayError> {
        let mut store = Self {
            ticks: 0..0,
            is_complete: false,
            damage: None,
            lost_ticks: 0,
            blocks: Vec::new(),
            object_widths: widths(&header.objects),
            event_widths: widths(&header.events),
            decoded: Vec::new(),
        };
        while !store.is_complete
            && let Some((chunk, payload)) = chunks.next_valid(&mut store.damage)?
        {
            let outcome = match chunk.tag {
                chunks::BLOCK => store.add(chunk.offset, payload),
                chunks::END => {
                    store.is_complete = true;
                    let is_whole = take_u32(&mut &payload[..]) == Some(store.ticks.end - store.ticks.start);
                    if is_whole { Ok(()) } else { Err("a block is missing") }
                }
                // Later builds may add chunks that this one can do without.
                _ => Ok(()),
            };
            store.damage = store.damage.or(outcome.err().map(damaged_at(chunk.offset)));
        }
        store.is_complete &= store.damage.is_none();
        if store.blocks.is_empty() { Err(store.damage.unwrap_or(ReplayError::Empty)) } else { Ok(store) }
    }

    /// A block that comes after a gap is kept, but the gap is still reported as damage.
    fn add(&mut self, offset: u64, payload: Vec<u8>) -> Result<(), Reason> {
        let ticks = Block::parse(&payload).map(|block| block.first_tick..block.end())?;
        if self.blocks.is_empty() {
            self.ticks = ticks.start..ticks.start;
        }
        let gap =
            ticks.start.checked_sub(self.ticks.end).filter(|gap| *gap <= MAX_LOST_TICKS - self.lost_ticks);
        let gap = gap.ok_or("a block is out of place")?;
        (self.ticks.end, self.lost_ticks) = (ticks.end, self.lost_ticks + gap);
        self.blocks.push(StoredBlock { offset, ticks, payload });
        if gap == 0 { Ok(()) } else { Err("a block is missing") }
    }

    pub fn is_lost(&self, tick: u32) -> bool {
        tick >= self.blocks[self.index_of(tick)].ticks.end
    }

    /// A lost tick has the last states before it.
    pub fn states_at(&mut self, tick: u32) -> Result<&StateList, ReplayError> {
        let block = self.decode(tick)?;
        Ok(&block.states[((tick - block.first_tick) as usize).min(block.states.len() - 1)])
    }

    /// `tick` must not be a lost one.
    pub fn events_at(
        &mut self,
        tick: u32,
    ) -> Result<(&StateList, impl Iterator<Item = &StoredRpc>), ReplayError> {
        let block = self.decode(tick)?;
        let at = tick - block.first_tick;
        Ok((&block.events[at as usize], block.rpcs.iter().filter(move |rpc| rpc.0 == at)))
    }

    /// Calls `visit` with every tick's events, without decoding any state.
    pub fn scan_events(&self, mut visit: impl FnMut(u32, &StateList)) -> Result<(), ReplayError> {
        for stored in &self.blocks {
            let read = |block: Block<'_>| events::read(block.events, &self.event_widths, block.ticks);
            let ticks = Block::parse(&stored.payload).and_then(read).map_err(damaged_at(stored.offset))?;
            ticks.iter().zip(stored.ticks.start..).for_each(|(events, tick)| visit(tick, events));
        }
        Ok(())
    }

    /// The block that holds `tick`, which is one of [`Self::ticks`], or the last before it if it is lost.
    fn index_of(&self, tick: u32) -> usize {
        self.blocks.partition_point(|block| block.ticks.start <= tick) - 1
    }

    fn decode(&mut self, tick: u32) -> Result<&DecodedBlock, ReplayError> {
        let stored = &self.blocks[self.index_of(tick)];
        if let Some(at) = self.decoded.iter().position(|block| block.first_tick == stored.ticks.start) {
            return Ok(&self.decoded[at]);
        }
        let decode = |block: Block<'_>| {
            Ok(DecodedBlock {
                first_tick: block.first_tick,
                states: block.read_states(&self.object_widths)?,
                events: events::read(block.events, &self.event_widths, block.ticks)?,
                rpcs: block.read_rpcs()?,
            })
        };
        let block = Block::parse(&stored.payload).and_then(decode).map_err(damaged_at(stored.offset))?;
        self.decoded.truncate(1);
        self.decoded.insert(0, block);
        Ok(&self.decoded[0])
    }
}
