//! A replay's blocks, checked and at hand by tick.

use super::block::{Block, StoredCall};
use super::chunks::{self, Chunks, take_u32};
use super::error::damaged_at;
use super::header::{Header, widths};
use super::{ReplayError, events};
use crate::simulation::queue::Queue;
use std::io::{Read, Seek};
use std::ops::Range;

struct Stored {
    offset: u64,
    first_tick: u32,
    payload: Vec<u8>,
}

/// A block's ticks, in the replay's own types.
struct Decoded {
    first_tick: u32,
    states: Vec<Queue>,
    events: Vec<Queue>,
    calls: Vec<StoredCall>,
}

pub(super) struct Tape {
    /// Never empty.
    pub ticks: Range<u32>,
    pub is_complete: bool,
    blocks: Vec<Stored>,
    object_widths: Vec<Vec<u8>>,
    event_widths: Vec<Vec<u8>>,
    /// The last two that were needed, since a frame can lie between two blocks.
    decoded: Vec<Decoded>,
}

impl Tape {
    /// Reads the chunks that follow the attachment.
    pub fn read(chunks: &mut Chunks<impl Read + Seek>, header: &Header) -> Result<Self, ReplayError> {
        let (mut blocks, mut ticks, mut is_complete) = (Vec::new(), 0..0, false);
        while !is_complete && let Some(chunk) = chunks.next_chunk()? {
            let Some(payload) = chunks.payload(chunk)? else { break };
            let damaged = damaged_at(chunk.offset);
            match chunk.tag {
                chunks::BLOCK => {
                    let block = Block::parse(&payload).map_err(&damaged)?;
                    if !blocks.is_empty() && block.first_tick != ticks.end {
                        return Err(damaged("a block is missing"));
                    }
                    ticks = if blocks.is_empty() { block.first_tick } else { ticks.start }..block.end();
                    blocks.push(Stored { offset: chunk.offset, first_tick: block.first_tick, payload });
                }
                chunks::END if take_u32(&mut &payload[..]) == Some(ticks.end - ticks.start) => {
                    is_complete = true
                }
                chunks::END => return Err(damaged("a block is missing")),
                // Later builds may add chunks that this one can do without.
                _ => {}
            }
        }
        if blocks.is_empty() {
            return Err(ReplayError::Empty);
        }
        let (object_widths, event_widths) = (widths(&header.objects), widths(&header.events));
        Ok(Self { ticks, is_complete, blocks, object_widths, event_widths, decoded: Vec::new() })
    }

    pub fn states_at(&mut self, tick: u32) -> Result<&Queue, ReplayError> {
        self.decode(tick).map(|block| &block.states[(tick - block.first_tick) as usize])
    }

    pub fn news_at(&mut self, tick: u32) -> Result<(&Queue, impl Iterator<Item = &StoredCall>), ReplayError> {
        let block = self.decode(tick)?;
        let at = tick - block.first_tick;
        Ok((&block.events[at as usize], block.calls.iter().filter(move |call| call.0 == at)))
    }

    /// Hands over every tick's events, and decodes no state.
    pub fn scan_events(&self, mut visit: impl FnMut(u32, &Queue)) -> Result<(), ReplayError> {
        for stored in &self.blocks {
            let read = |block: Block<'_>| events::read(block.events, &self.event_widths, block.ticks);
            let ticks = Block::parse(&stored.payload).and_then(read).map_err(damaged_at(stored.offset))?;
            ticks.iter().zip(stored.first_tick..).for_each(|(events, tick)| visit(tick, events));
        }
        Ok(())
    }

    /// The block that holds `tick`, which is one of [`Self::ticks`].
    fn decode(&mut self, tick: u32) -> Result<&Decoded, ReplayError> {
        let stored = &self.blocks[self.blocks.partition_point(|block| block.first_tick <= tick) - 1];
        if let Some(at) = self.decoded.iter().position(|block| block.first_tick == stored.first_tick) {
            return Ok(&self.decoded[at]);
        }
        let decode = |block: Block<'_>| {
            Ok(Decoded {
                first_tick: block.first_tick,
                states: block.read_states(&self.object_widths)?,
                events: events::read(block.events, &self.event_widths, block.ticks)?,
                calls: block.read_calls()?,
            })
        };
        let block = Block::parse(&stored.payload).and_then(decode).map_err(damaged_at(stored.offset))?;
        self.decoded.truncate(1);
        self.decoded.insert(0, block);
        Ok(&self.decoded[0])
    }
}
