//! Decodes a snapshot's items into a staging area, so that a malformed datagram changes nothing.

use super::model_receiver::ModelsInForce;
use crate::client::joined::bandwidth::BandwidthMeter;
use crate::coding::model_set::ModelKey;
use crate::coding::range::RangeDecoder;
use crate::coding::side_info::{SideInfo, Timing, ZEROS, without_owner_only};
use crate::networked::value::append_words;
use crate::primitives::bits::BitReader;
use crate::simulation::event::EventHeader;
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::wire::item::{Ages, ChunkHeader, ChunkMasks, FragmentHeader, ItemContext, ItemTag, MAX_STATES};
use crate::wire::mask::{SlotAddress, slots, width};
use crate::{NetId, Schema, Tick};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A datagram's items, and what they are decoded against.
pub(crate) struct DecodeContext<'a> {
    pub reader: BitReader<'a>,
    pub meter: Option<&'a mut BandwidthMeter>,
    pub tick: Tick,
    pub schema: &'a Schema,
    pub confirmed: &'a History,
    pub ids_by_slot: &'a FxHashMap<SlotAddress, NetId>,
    pub chunk_masks: &'a VecDeque<(Tick, ChunkMasks)>,
    pub models: ModelsInForce<'a>,
}

#[derive(Default)]
pub(crate) struct DecodedSnapshot {
    pub objects: StateList,
    pub masks: ChunkMasks,
    /// Each delta's object and baseline tick. The baseline state is known to have held until then.
    pub held: Vec<(NetId, Tick)>,
    /// Tombstones: the id, the ticks since it went, and whether it only left the view.
    pub gone: Vec<(NetId, u32, bool)>,
    /// Objects sent in full, and whether they entered the view rather than spawned.
    pub full_states: Vec<(NetId, SlotAddress, bool)>,
    pub events: StateList,
    pub event_ticks: Vec<Tick>,
    pub fragment: Option<FragmentHeader>,
    pub fragment_bytes: Vec<u8>,
    words: Vec<i32>,
}

impl DecodedSnapshot {
    pub fn read(&mut self, context: &mut DecodeContext<'_>) -> Option<()> {
        self.objects.clear();
        self.masks.clear();
        self.held.clear();
        self.gone.clear();
        self.full_states.clear();
        self.events.clear();
        self.event_ticks.clear();
        self.fragment = None;
        let (mut items, mut room) = (ItemContext::default(), MAX_STATES);
        loop {
            let reader = &mut context.reader;
            match ItemTag::read(reader)? {
                ItemTag::Chunk => {
                    let chunk = items.read_chunk_header(reader, |age| {
                        let (masks, tick) = (context.chunk_masks, context.tick - u32::from(age));
                        Some(&masks[masks.binary_search_by_key(&tick, |it| it.0).ok()?].1)
                    })?;
                    _ = self.masks.try_push((chunk.block, chunk.mask));
                    room = room.checked_sub(chunk.mask.count_ones())?;
                    if chunk.ages.is_empty() {
                        self.read_full_states(&chunk, context)?;
                    } else {
                        self.read_deltas(&chunk, context)?;
                    }
                }
                ItemTag::Event => self.read_event(MAX_STATES - room, context)?,
                ItemTag::Tombstone => {
                    self.gone.push((items.read_id(reader)?, reader.number()?, reader.flag()?))
                }
                ItemTag::ModelFragment => {
                    let header = self.fragment.insert(FragmentHeader::read(reader)?);
                    self.fragment_bytes.clear();
                    for _ in 0..header.length {
                        self.fragment_bytes.push(reader.bits(8)? as u8);
                    }
                }
                ItemTag::End => return Some(()),
            }
        }
    }

    fn read_full_states(&mut self, chunk: &ChunkHeader, context: &mut DecodeContext<'_>) -> Option<()> {
        let reader = &mut context.reader;
        let kind = reader.number_below(context.schema.objects.len())? as TypeIndex;
        let (first, mut items) = (self.full_states.len(), ItemContext::default());
        for slot in slots(chunk.mask) {
            self.full_states.push((items.read_id(reader)?, (chunk.block, slot as u8), chunk.has_entered));
        }
        let model = context.models.get(ModelKey::of_object(kind, chunk.ages));
        let timing = Timing::new(context.tick, Ages::NONE);
        let side = SideInfo { timing: &timing, baselines: [&ZEROS; _], is_owned: chunk.is_owned };
        let mut decoder = RangeDecoder::new(reader);
        for (id, ..) in &self.full_states[first..] {
            let bit_counts = context.meter.as_mut().map(|it| &mut it.objects[usize::from(kind)][..]);
            model.decode(&side, &mut decoder, &mut self.words, bit_counts)?;
            self.objects.push(*id, kind, |out| out.append(&mut self.words));
        }
        decoder.finish()
    }

    fn read_deltas(&mut self, chunk: &ChunkHeader, context: &mut DecodeContext<'_>) -> Option<()> {
        let timing = Timing::new(context.tick, chunk.ages);
        let mut decoder = RangeDecoder::new(&mut context.reader);
        for slot in slots(chunk.mask) {
            let id = *context.ids_by_slot.get(&(chunk.block, slot as u8))?;
            let track = context.confirmed.get(id)?;
            let baselines = timing.baselines(|tick| track.words_at(tick))?;
            let side = SideInfo { timing: &timing, baselines, is_owned: chunk.is_owned };
            let model = context.models.get(ModelKey::of_object(track.kind, chunk.ages));
            let bit_counts = context.meter.as_mut().map(|it| &mut it.objects[usize::from(track.kind)][..]);
            model.decode(&side, &mut decoder, &mut self.words, bit_counts)?;
            self.objects.push(id, track.kind, |out| out.append(&mut self.words));
            self.held.push((id, context.tick - u32::from(chunk.ages.newest())));
        }
        decoder.finish()
    }

    /// `states` is the number of states read so far, any of which may be the event's emitter.
    fn read_event(&mut self, states: u32, context: &mut DecodeContext<'_>) -> Option<()> {
        let reader = &mut context.reader;
        let position = if reader.flag()? { Some(reader.bits(width(states))?) } else { None };
        let tick = context.tick - reader.number()?;
        let (id, emitter) = match position {
            Some(position) => {
                let (id, kind, words) = self.objects.iter().nth(position as usize)?;
                let info = context.schema.object_type(kind);
                (id, without_owner_only(&info.layout, words))
            }
            None => (ItemContext::default().read_id(reader)?, ZEROS),
        };
        let header = EventHeader::decode(id, reader)?;
        let kind = reader.number_below(context.schema.events.len())? as TypeIndex;
        let timing = Timing::new(tick, Ages::NONE);
        let side = SideInfo { timing: &timing, baselines: [&ZEROS, &emitter, &ZEROS], is_owned: false };
        let model = context.models.get(ModelKey::of_event(kind, position.is_some(), context.schema));
        let mut decoder = RangeDecoder::new(reader);
        let bit_counts = context.meter.as_mut().map(|it| &mut it.events[usize::from(kind)][..]);
        model.decode(&side, &mut decoder, &mut self.words, bit_counts)?;
        append_words(&header, &mut self.words);
        self.events.push(id, kind, |out| out.append(&mut self.words));
        self.event_ticks.push(tick);
        decoder.finish()
    }
}
