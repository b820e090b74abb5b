//! A replay's blocks, checked and at hand by tick.

use super::block::{Block, StoredCall};
use super::chunks::{self, Chunks, take_u32};
use super::error::{Fault, damaged_at};
use super::header::{Header, widths};
use super::{ReplayError, events};
use crate::simulation::queue::Queue;
use std::io::{Read, Seek};
use std::ops::Range;

/// The most ticks that may be missing between blocks, so that a small file cannot claim to last for years.
const MAX_LOST_TICKS: u32 = 1 << 18;

struct Stored {
    offset: u64,
    ticks: Range<u32>,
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
    /// The first thing that was passed over.
    pub damage: Option<ReplayError>,
    lost_ticks: u32,
    blocks: Vec<Stored>,
    object_widths: Vec<Vec<u8>>,
    event_widths: Vec<Vec<u8>>,
    /// The last two that were needed, since a frame can lie between two blocks.
    decoded: Vec<Decoded>,
}

impl Tape {
    /// Reads the chunks that follow the attachment, and passes over those that are damaged.
    pub fn read(chunks: &mut Chunks<impl Read + Seek>, header: &Header) -> Result<Self, ReplayError> {
        let mut tape = Self {
            ticks: 0..0,
            is_complete: false,
            damage: None,
            lost_ticks: 0,
            blocks: Vec::new(),
            object_widths: widths(&header.objects),
            event_widths: widths(&header.events),
            decoded: Vec::new(),
        };
        while !tape.is_complete
            && let Some((chunk, payload)) = chunks.next_sound(&mut tape.damage)?
        {
            let outcome = match chunk.tag {
                chunks::BLOCK => tape.add(chunk.offset, payload),
                chunks::END => {
                    tape.is_complete = true;
                    let is_all_there = take_u32(&mut &payload[..]) == Some(tape.ticks.end - tape.ticks.start);
                    if is_all_there { Ok(()) } else { Err("a block is missing") }
                }
                // Later builds may add chunks that this one can do without.
                _ => Ok(()),
            };
            tape.damage = tape.damage.or(outcome.err().map(damaged_at(chunk.offset)));
        }
        tape.is_complete &= tape.damage.is_none();
        if tape.blocks.is_empty() { Err(tape.damage.unwrap_or(ReplayError::Empty)) } else { Ok(tape) }
    }

    /// A block that comes after a gap is kept, and is a fault all the same.
    fn add(&mut self, offset: u64, payload: Vec<u8>) -> Result<(), Fault> {
        let ticks = Block::parse(&payload).map(|block| block.first_tick..block.end())?;
        if self.blocks.is_empty() {
            self.ticks = ticks.start..ticks.start;
        }
        let gap =
            ticks.start.checked_sub(self.ticks.end).filter(|gap| *gap <= MAX_LOST_TICKS - self.lost_ticks);
        let gap = gap.ok_or("a block is out of place")?;
        (self.ticks.end, self.lost_ticks) = (ticks.end, self.lost_ticks + gap);
        self.blocks.push(Stored { offset, ticks, payload });
        if gap == 0 { Ok(()) } else { Err("a block is missing") }
    }

    pub fn is_lost(&self, tick: u32) -> bool {
        tick >= self.blocks[self.place_of(tick)].ticks.end
    }

    /// A lost tick has the last states before it.
    pub fn states_at(&mut self, tick: u32) -> Result<&Queue, ReplayError> {
        let block = self.decode(tick)?;
        Ok(&block.states[((tick - block.first_tick) as usize).min(block.states.len() - 1)])
    }

    /// Not for a lost tick.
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
            ticks.iter().zip(stored.ticks.start..).for_each(|(events, tick)| visit(tick, events));
        }
        Ok(())
    }

    /// The block that holds `tick`, which is one of [`Self::ticks`], or the last before it if it is lost.
    fn place_of(&self, tick: u32) -> usize {
        self.blocks.partition_point(|block| block.ticks.start <= tick) - 1
    }

    fn decode(&mut self, tick: u32) -> Result<&Decoded, ReplayError> {
        let stored = &self.blocks[self.place_of(tick)];
        if let Some(at) = self.decoded.iter().position(|block| block.first_tick == stored.ticks.start) {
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
