//! From frames to a replay's bytes.

use super::block::{Block, MAX_CALL_BYTES, StoredCall};
use super::header::{Header, family, widths};
use super::numbers::{FULL_BLOCK_WEIGHT, MAX_TICK_WEIGHT, Newcomers, weight};
use super::range::Packer;
use super::states::States;
use super::{Frame, ReplayError, chunks, events};
use crate::simulation::queue::Queue;
use crate::simulation::schedule::complete_schema;
use crate::{Game, Schema, TickRate};
use serde::Serialize;

/// The block that is being filled.
struct OpenBlock {
    first_tick: u32,
    ticks: u32,
    weight: usize,
    states: (States, Packer),
    events: (Newcomers, Packer),
    /// JSON, without the closing bracket.
    calls: Vec<u8>,
}

/// Writes one replay. Whatever it has handed out so far is a replay too, though not a complete one.
pub struct Encoder {
    schema: Schema,
    rate: TickRate,
    object_widths: Vec<Vec<u8>>,
    event_widths: Vec<Vec<u8>>,
    block: Option<OpenBlock>,
    ticks: u32,
    next_tick: Option<u32>,
    bytes: Vec<u8>,
}

impl Encoder {
    /// Begins a replay of `G`. `about` describes the match, and is stored as JSON, by field name.
    /// `attachment` is for what is large, such as the map.
    ///
    /// # Errors
    /// If `about` is over 1 MiB or `attachment` over 32 MiB, or two of the game's types have one name.
    pub fn new<G: Game>(
        rate: TickRate,
        about: &impl Serialize,
        attachment: &[u8],
    ) -> Result<Self, ReplayError> {
        if attachment.len() > chunks::MAX_PAYLOAD_BYTES {
            return Err(ReplayError::Unrecordable("its attachment is over 32 MiB"));
        }
        let (schema, mut bytes) = (complete_schema::<G>(), chunks::preamble());
        let header = Header::new::<G>(&schema, rate, about).map_err(ReplayError::Unrecordable)?;
        chunks::append(chunks::HEADER, &header.to_bytes().map_err(ReplayError::Unrecordable)?, &mut bytes);
        chunks::append(chunks::ATTACHMENT, attachment, &mut bytes);
        let (object_widths, event_widths) = (widths(&header.objects), widths(&header.events));
        Ok(Self { schema, rate, object_widths, event_widths, block: None, ticks: 0, next_tick: None, bytes })
    }

    /// Adds the next tick. A block is ready after each second of them.
    ///
    /// # Errors
    /// If a tick was skipped, or this one holds over 2¹⁸ words. What was pushed before is unharmed.
    ///
    /// # Panics
    /// It may, if the frame is another game's.
    pub fn push(&mut self, frame: &Frame) -> Result<(), ReplayError> {
        let tick = frame.tick().0;
        if self.next_tick.is_some_and(|next| next != tick) || tick == u32::MAX {
            return Err(ReplayError::Unrecordable("a tick is missing"));
        }
        let weigh = |items: &Queue| items.iter().map(|it| weight(it.2.len())).sum::<usize>();
        let heavier = weigh(&frame.objects).max(weigh(&frame.events));
        if heavier > MAX_TICK_WEIGHT {
            return Err(ReplayError::Unrecordable("one tick holds over 262,144 words"));
        }
        let block = self.block.get_or_insert_with(|| OpenBlock {
            first_tick: tick,
            ticks: 0,
            weight: 0,
            states: (States::new(self.object_widths.len()), Packer::new()),
            events: (Newcomers::new(self.event_widths.len()), Packer::new()),
            calls: Vec::new(),
        });
        block.states.0.write(&mut block.states.1, &self.object_widths, &frame.objects);
        events::write(&mut block.events.0, &mut block.events.1, &self.event_widths, &frame.events);
        for call in &frame.calls {
            let info = &self.schema.client_rpcs[usize::from(call.kind)];
            let Some(fields) = (info.to_json)(&call.payload) else { continue };
            let stored: StoredCall = (block.ticks, family(info.name).to_owned(), fields);
            // A flood of calls is no reason to lose the match.
            let fits = |json: &Vec<u8>| block.calls.len() + json.len() + 2 <= MAX_CALL_BYTES;
            if let Some(json) = serde_json::to_vec(&stored).ok().filter(fits) {
                block.calls.push(if block.calls.is_empty() { b'[' } else { b',' });
                block.calls.extend(json);
            }
        }
        (block.ticks, block.weight) = (block.ticks + 1, block.weight + heavier);
        (self.ticks, self.next_tick) = (self.ticks + 1, Some(tick + 1));
        if block.ticks == self.rate.hz() || block.weight >= FULL_BLOCK_WEIGHT {
            self.flush();
        }
        Ok(())
    }

    /// Makes a block of the ticks that wait for one, as when a match stands still.
    pub fn flush(&mut self) {
        if let Some(OpenBlock { first_tick, ticks, states, events, mut calls, .. }) = self.block.take() {
            calls.extend((!calls.is_empty()).then_some(b']'));
            let (states, events) = (&states.1.finish(), &events.1.finish());
            let block = Block { first_tick, ticks, states, events, calls: &calls };
            chunks::append(chunks::BLOCK, &block.to_bytes(), &mut self.bytes);
        }
    }

    /// The bytes that are ready and have not been taken yet, often none.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// The last bytes, which mark the replay as complete.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        chunks::append(chunks::END, &self.ticks.to_le_bytes(), &mut self.bytes);
        self.bytes
    }
}
