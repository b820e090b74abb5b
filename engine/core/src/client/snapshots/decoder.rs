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

/// What a datagram is decoded against.
pub(crate) struct KnownState<'a> {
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
    pub fn read(
        &mut self,
        reader: &mut BitReader<'_>,
        known: &KnownState<'_>,
        meter: &mut Option<BandwidthMeter>,
    ) -> Option<()> {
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
            match ItemTag::read(reader)? {
                ItemTag::Chunk => {
                    let chunk = items.read_chunk_header(reader, |age| {
                        let at =
                            known.chunk_masks.binary_search_by_key(&(known.tick - u32::from(age)), |it| it.0);
                        Some(&known.chunk_masks[at.ok()?].1)
                    })?;
                    _ = self.masks.try_push((chunk.block, chunk.mask));
                    room = room.checked_sub(chunk.mask.count_ones())?;
                    if chunk.ages.is_empty() {
                        self.read_full_states(reader, &chunk, known, meter)?;
                    } else {
                        self.read_deltas(reader, &chunk, known, meter)?;
                    }
                }
                ItemTag::Event => self.read_event(reader, MAX_STATES - room, known, meter)?,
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

    fn read_full_states(
        &mut self,
        reader: &mut BitReader<'_>,
        chunk: &ChunkHeader,
        known: &KnownState<'_>,
        meter: &mut Option<BandwidthMeter>,
    ) -> Option<()> {
        let kind = reader.number_below(known.schema.objects.len())? as TypeIndex;
        let (first, mut items) = (self.full_states.len(), ItemContext::default());
        for slot in slots(chunk.mask) {
            self.full_states.push((items.read_id(reader)?, (chunk.block, slot as u8), chunk.has_entered));
        }
        let (model, timing) =
            (known.models.get(ModelKey::of_object(kind, chunk.ages)), Timing::new(known.tick, Ages::NONE));
        let side = SideInfo { timing: &timing, baselines: [&ZEROS; _], is_owned: chunk.is_owned };
        let mut decoder = RangeDecoder::new(reader);
        for (id, ..) in &self.full_states[first..] {
            model.decode(
                &side,
                &mut decoder,
                &mut self.words,
                meter.as_mut().map(|it| &mut it.objects[usize::from(kind)][..]),
            )?;
            self.objects.push(*id, kind, |out| out.append(&mut self.words));
        }
        decoder.finish()
    }

    fn read_deltas(
        &mut self,
        reader: &mut BitReader<'_>,
        chunk: &ChunkHeader,
        known: &KnownState<'_>,
        meter: &mut Option<BandwidthMeter>,
    ) -> Option<()> {
        let (timing, mut decoder) = (Timing::new(known.tick, chunk.ages), RangeDecoder::new(reader));
        for slot in slots(chunk.mask) {
            let id = *known.ids_by_slot.get(&(chunk.block, slot as u8))?;
            let track = known.confirmed.get(id)?;
            let baselines = timing.baselines(|tick| track.words_at(tick))?;
            let side = SideInfo { timing: &timing, baselines, is_owned: chunk.is_owned };
            let model = known.models.get(ModelKey::of_object(track.kind, chunk.ages));
            model.decode(
                &side,
                &mut decoder,
                &mut self.words,
                meter.as_mut().map(|it| &mut it.objects[usize::from(track.kind)][..]),
            )?;
            self.objects.push(id, track.kind, |out| out.append(&mut self.words));
            self.held.push((id, known.tick - u32::from(chunk.ages.newest())));
        }
        decoder.finish()
    }

    /// `states` is the number of states read so far, any of which may be the event's emitter.
    fn read_event(
        &mut self,
        reader: &mut BitReader<'_>,
        states: u32,
        known: &KnownState<'_>,
        meter: &mut Option<BandwidthMeter>,
    ) -> Option<()> {
        let position = if reader.flag()? { Some(reader.bits(width(states))?) } else { None };
        let tick = known.tick - reader.number()?;
        let (id, emitter) = match position {
            Some(position) => {
                let (id, kind, words) = self.objects.iter().nth(position as usize)?;
                let info = known.schema.object_type(kind);
                (id, without_owner_only(&info.layout, words))
            }
            None => (ItemContext::default().read_id(reader)?, ZEROS),
        };
        let header = EventHeader::decode(id, reader)?;
        let kind = reader.number_below(known.schema.events.len())? as TypeIndex;
        let timing = Timing::new(tick, Ages::NONE);
        let side = SideInfo { timing: &timing, baselines: [&ZEROS, &emitter, &ZEROS], is_owned: false };
        let model = known.models.get(ModelKey::of_event(kind, position.is_some(), known.schema));
        let mut decoder = RangeDecoder::new(reader);
        model.decode(
            &side,
            &mut decoder,
            &mut self.words,
            meter.as_mut().map(|it| &mut it.events[usize::from(kind)][..]),
        )?;
        append_words(&header, &mut self.words);
        self.events.push(id, kind, |out| out.append(&mut self.words));
        self.event_ticks.push(tick);
        decoder.finish()
    }
}
