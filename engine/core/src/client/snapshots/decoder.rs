//! Decodes a snapshot's items. None of them counts unless the datagram decodes to its end.

use super::lessons::Pages;
use crate::coding::book::Topic;
use crate::coding::guess::{Ages, MAX_BASELINES, Timing};
use crate::coding::range::RangeDecoder;
use crate::coding::record::{Setting, ZEROS, without_secrets};
use crate::simulation::event::EventHeader;
use crate::simulation::queue::Queue;
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::state::value::append_words;
use crate::wire::bits::BitReader;
use crate::wire::item::{ChunkHead, MAX_STATES, Outline, PieceHead, Previous, Tag};
use crate::wire::mask::{Place, slots, width};
use crate::{NetId, Schema, Tick};
use fnv::FnvHashMap;
use std::collections::VecDeque;

/// What a datagram is decoded against.
pub(super) struct Known<'a> {
    pub tick: Tick,
    pub schema: &'a Schema,
    pub confirmed: &'a History,
    pub occupants: &'a FnvHashMap<Place, NetId>,
    pub outlines: &'a VecDeque<(Tick, Outline)>,
    pub pages: Pages<'a>,
}

#[derive(Default)]
pub(super) struct Unpacked {
    pub objects: Queue,
    pub outline: Outline,
    /// Objects whose baseline is known to have held until a tick.
    pub held: Vec<(NetId, Tick)>,
    /// With the ticks that each has been gone, and whether only from view.
    pub gone: Vec<(NetId, u32, bool)>,
    /// Objects sent whole, and whether they entered the view rather than spawned.
    pub arrivals: Vec<(NetId, Place, bool)>,
    pub events: Queue,
    pub event_ticks: Vec<Tick>,
    pub piece: Option<PieceHead>,
    pub piece_bytes: Vec<u8>,
    words: Vec<i32>,
}

fn read_kind(reader: &mut BitReader<'_>, count: usize) -> Option<Kind> {
    reader.number().filter(|kind| (*kind as usize) < count).map(|kind| kind as Kind)
}

impl Unpacked {
    pub fn read(&mut self, reader: &mut BitReader<'_>, known: &Known<'_>) -> Option<()> {
        self.objects.clear();
        self.outline.clear();
        self.held.clear();
        self.gone.clear();
        self.arrivals.clear();
        self.events.clear();
        self.event_ticks.clear();
        self.piece = None;
        let (mut previous, mut room) = (Previous::default(), MAX_STATES);
        loop {
            match Tag::read(reader)? {
                Tag::Chunk => {
                    let head = previous.read_head(reader, |age| {
                        let at =
                            known.outlines.binary_search_by_key(&(known.tick - u32::from(age)), |it| it.0);
                        Some(&known.outlines[at.ok()?].1)
                    })?;
                    _ = self.outline.try_push((head.block, head.mask));
                    room = room.checked_sub(head.mask.count_ones())?;
                    if head.ages.is_empty() {
                        self.read_arrivals(reader, &head, known)?;
                    } else {
                        self.read_updates(reader, &head, known)?;
                    }
                }
                Tag::Event => self.read_event(reader, MAX_STATES - room, known)?,
                Tag::Grave => self.gone.push((previous.read_id(reader)?, reader.number()?, reader.flag()?)),
                Tag::Piece => {
                    let head = self.piece.insert(PieceHead::read(reader)?);
                    self.piece_bytes.clear();
                    for _ in 0..head.length {
                        self.piece_bytes.push(reader.bits(8)? as u8);
                    }
                }
                Tag::End => return Some(()),
            }
        }
    }

    fn read_arrivals(
        &mut self,
        reader: &mut BitReader<'_>,
        head: &ChunkHead,
        known: &Known<'_>,
    ) -> Option<()> {
        let (kind, first) = (read_kind(reader, known.schema.objects.len())?, self.arrivals.len());
        let mut previous = Previous::default();
        for slot in slots(head.mask) {
            self.arrivals.push((previous.read_id(reader)?, (head.block, slot as u8), head.has_entered));
        }
        let (page, timing) =
            (known.pages.get(Topic::of_object(kind, &head.ages)), Timing::new(known.tick, Ages::new()));
        let setting =
            Setting { timing: &timing, baselines: [&ZEROS; MAX_BASELINES], is_owned: head.is_owned };
        let mut decoder = RangeDecoder::new(reader);
        for (id, ..) in &self.arrivals[first..] {
            page.decode(&setting, &mut decoder, &mut self.words)?;
            self.objects.push(*id, kind, |out| out.append(&mut self.words));
        }
        decoder.finish()
    }

    fn read_updates(
        &mut self,
        reader: &mut BitReader<'_>,
        head: &ChunkHead,
        known: &Known<'_>,
    ) -> Option<()> {
        let (timing, mut decoder) = (Timing::new(known.tick, head.ages.clone()), RangeDecoder::new(reader));
        for slot in slots(head.mask) {
            let id = *known.occupants.get(&(head.block, slot as u8))?;
            let track = known.confirmed.get(id)?;
            let baselines = timing.baselines(|tick| track.words_at(tick))?;
            let setting = Setting { timing: &timing, baselines, is_owned: head.is_owned };
            known.pages.get(Topic::of_object(track.kind, &head.ages)).decode(
                &setting,
                &mut decoder,
                &mut self.words,
            )?;
            self.objects.push(id, track.kind, |out| out.append(&mut self.words));
            self.held.push((id, known.tick - u32::from(head.ages[0])));
        }
        decoder.finish()
    }

    /// `states` is how many have been read.
    fn read_event(&mut self, reader: &mut BitReader<'_>, states: u32, known: &Known<'_>) -> Option<()> {
        let position = if reader.flag()? { Some(reader.bits(width(states))?) } else { None };
        let tick = known.tick - reader.number()?;
        let (id, emitter) = match position {
            Some(position) => {
                let (id, kind, words) = self.objects.iter().nth(position as usize)?;
                let info = known.schema.object_type(kind);
                (id, without_secrets(&info.layout, words))
            }
            None => (Previous::default().read_id(reader)?, ZEROS),
        };
        let header = EventHeader::decode(id, reader)?;
        let (kind, timing) = (read_kind(reader, known.schema.events.len())?, Timing::new(tick, Ages::new()));
        let setting = Setting { timing: &timing, baselines: [&ZEROS, &emitter, &ZEROS], is_owned: false };
        let (page, mut decoder) = (
            known.pages.get(Topic::of_event(kind, position.is_some(), known.schema)),
            RangeDecoder::new(reader),
        );
        page.decode(&setting, &mut decoder, &mut self.words)?;
        append_words(&header, &mut self.words);
        self.events.push(id, kind, |out| out.append(&mut self.words));
        self.event_ticks.push(tick);
        decoder.finish()
    }
}
