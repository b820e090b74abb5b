//! The bits of objects and events, encoded once for all clients that need the same ones.

use crate::interest::Placement;
use crate::simulation::queue::Queue;
use crate::state::history::Track;
use crate::state::schema::Kind;
use crate::state::schema::{MAX_WORDS, TypeInfo};
use crate::wire::bits::BitWriter;
use crate::wire::delta::{self, Baseline, MAX_BASELINES};
use crate::wire::snapshot::Basis;
use crate::{NetId, PlayerId, Schema, Tick};
use arrayvec::ArrayVec;
use fnv::FnvHashMap;
use std::collections::VecDeque;
use std::ops::Range;

/// Room for the engine's header too.
type Words = ArrayVec<i32, { MAX_WORDS + 8 }>;

/// The object, its baselines' ages, and in which of the states the client is the owner.
type Key = (NetId, [u32; MAX_BASELINES], u8);

/// This tick's records.
#[derive(Default)]
pub(super) struct RecordCache {
    bits: BitWriter,
    encoded: FnvHashMap<Key, Range<usize>>,
}

impl RecordCache {
    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.encoded.clear();
    }

    /// Writes what follows a record's id and basis: the object at `tick`, as `viewer` may see it.
    pub fn write(&mut self, writer: &mut BitWriter, record: &Record<'_>, tick: Tick, viewer: PlayerId) {
        let range = self.encode(record, tick, viewer);
        writer.append(&self.bits, range);
    }

    /// Where those bits are in the cache, and so how many they are.
    pub fn encode(&mut self, record: &Record<'_>, tick: Tick, viewer: PlayerId) -> Range<usize> {
        let Some((track, info)) = record.object else { return 0..0 };
        let ages: &[u32] = if let Basis::States(ages) = &record.basis { ages } else { &[] };
        let state =
            |age: &u32| track.words_at(tick - *age).expect("a record names only states that are kept");
        let states: ArrayVec<&[i32], { MAX_BASELINES + 1 }> = [0].iter().chain(ages).map(state).collect();
        let owns = |words: &[i32]| info.layout.owner(words) == Some(viewer);
        let ownership = states.iter().fold(0, |bits, words| bits << 1 | u8::from(owns(words)));
        let key = (record.id, std::array::from_fn(|index| ages.get(index).copied().unwrap_or(0)), ownership);

        let range = self.encoded.entry(key).or_insert_with(|| {
            let visible = |words: &&[i32]| -> Words {
                let owner = owns(words);
                let hide = |(word, about): (&i32, &crate::state::layout::Word)| {
                    if about.owner_only && !owner { 0 } else { *word }
                };
                words.iter().zip(&info.layout.words).map(hide).collect()
            };
            let states: ArrayVec<Words, { MAX_BASELINES + 1 }> = states.iter().map(visible).collect();
            let baselines: ArrayVec<_, MAX_BASELINES> =
                ages.iter().zip(&states[1..]).map(|(&age, words)| Baseline { age, words }).collect();
            let start = self.bits.len();
            if baselines.is_empty() {
                self.bits.number(track.kind.into());
            }
            delta::write(&mut self.bits, &info.layout, &states[0], &baselines);
            start..self.bits.len()
        });
        range.clone()
    }
}

/// An object that a client needs news of.
pub(super) struct Record<'a> {
    pub id: NetId,
    pub basis: Basis,
    /// `None` when it is gone.
    pub object: Option<(&'a Track, &'a TypeInfo)>,
}

pub(super) struct LoggedEvent {
    pub id: NetId,
    pub tick: Tick,
    pub kind: Kind,
    pub words: Vec<i32>,
    pub placement: Placement,
    /// Its kind and fields.
    pub bits: BitWriter,
}

/// The events that clients may still need, numbered in order.
#[derive(Default)]
pub(super) struct EventLog {
    events: VecDeque<LoggedEvent>,
    first: u64,
}

impl EventLog {
    pub fn add(&mut self, tick: Tick, events: &Queue, schema: &Schema) {
        for (id, kind, words) in events.iter() {
            let mut bits = BitWriter::default();
            bits.number(kind.into());
            delta::write(&mut bits, &schema.event_type(kind).layout, words, &[]);
            let placement = schema.event_type(kind).audience.place(words);
            self.events.push_back(LoggedEvent { id, tick, kind, words: words.to_vec(), placement, bits });
        }
    }

    pub fn forget_before(&mut self, tick: Tick) {
        while self.events.pop_front_if(|event| event.tick < tick).is_some() {
            self.first += 1;
        }
    }

    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.events.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&LoggedEvent> {
        self.events.get(number.checked_sub(self.first)? as usize)
    }
}
