//! Encodes frames as a replay.

use super::block::{Block, MAX_RPC_JSON_BYTES, StoredRpc};
use super::header::{ReplayHeader, unversioned, widths};
use super::models::{FULL_BLOCK_WEIGHT, MAX_TICK_WEIGHT, NewItemModel, weight};
use super::range::BinaryEncoder;
use super::states::StatesModel;
use super::{Frame, ReplayError, chunks, events};
use crate::simulation::schedule::complete_schema;
use crate::state::state_list::StateList;
use crate::{Game, Schema, TickRate};
use serde::Serialize;

/// The block that is being filled.
struct OpenBlock {
    first_tick: u32,
    ticks: u32,
    weight: usize,
    states: (StatesModel, BinaryEncoder),
    events: (NewItemModel, BinaryEncoder),
    /// JSON, without the closing bracket.
    rpcs: Vec<u8>,
}

/// Writes one replay. The bytes taken so far are always a playable, if incomplete, replay.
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
        let header = ReplayHeader::new::<G>(&schema, rate, about).map_err(ReplayError::Unrecordable)?;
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
        let weigh = |items: &StateList| items.iter().map(|it| weight(it.2.len())).sum::<usize>();
        let heavier = weigh(&frame.objects).max(weigh(&frame.events));
        if heavier > MAX_TICK_WEIGHT {
            return Err(ReplayError::Unrecordable("one tick holds over 262,144 words"));
        }
        let block = self.block.get_or_insert_with(|| OpenBlock {
            first_tick: tick,
            ticks: 0,
            weight: 0,
            states: (StatesModel::new(self.object_widths.len()), BinaryEncoder::new()),
            events: (NewItemModel::new(self.event_widths.len()), BinaryEncoder::new()),
            rpcs: Vec::new(),
        });
        block.states.0.write(&mut block.states.1, &self.object_widths, &frame.objects);
        events::write(&mut block.events.0, &mut block.events.1, &self.event_widths, &frame.events);
        for rpc in &frame.rpcs {
            let info = &self.schema.client_rpcs[usize::from(rpc.kind)];
            let Some(fields) = (info.to_json)(&rpc.payload) else { continue };
            let stored: StoredRpc = (block.ticks, unversioned(info.name).to_owned(), fields);
            // RPCs over the limit are dropped, so that a flood of them does not end the recording.
            let fits = |json: &Vec<u8>| block.rpcs.len() + json.len() + 2 <= MAX_RPC_JSON_BYTES;
            if let Some(json) = serde_json::to_vec(&stored).ok().filter(fits) {
                block.rpcs.push(if block.rpcs.is_empty() { b'[' } else { b',' });
                block.rpcs.extend(json);
            }
        }
        (block.ticks, block.weight) = (block.ticks + 1, block.weight + heavier);
        (self.ticks, self.next_tick) = (self.ticks + 1, Some(tick + 1));
        if block.ticks == self.rate.hz() || block.weight >= FULL_BLOCK_WEIGHT {
            self.flush();
        }
        Ok(())
    }

    /// Ends the open block early, as when a match is paused.
    pub fn flush(&mut self) {
        if let Some(OpenBlock { first_tick, ticks, states, events, mut rpcs, .. }) = self.block.take() {
            rpcs.extend((!rpcs.is_empty()).then_some(b']'));
            let (states, events) = (&states.1.finish(), &events.1.finish());
            let block = Block { first_tick, ticks, states, events, rpcs: &rpcs };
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
