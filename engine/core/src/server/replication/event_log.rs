//! The log of recent events, and each client's list of those that it has not acknowledged.

use super::object_index::ObjectIndex;
use crate::primitives::prefetch::prefetch_queue;
use crate::simulation::event::EventHeader;
use crate::state::interest::{Cells, ClientInterest, Sector};
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::wire::mask::SlotAddress;
use crate::wire::snapshot::EVENT_SECONDS;
use crate::{NetId, Schema, Tick, TickRate};
use std::collections::VecDeque;
use std::ops::Range;

/// Capacity reserved in advance, so that a busy moment allocates nothing.
const USUAL_EVENTS: usize = 1_024;

pub(super) struct LoggedEvent {
    pub id: NetId,
    pub tick: Tick,
    pub kind: TypeIndex,
    pub header: EventHeader,
    /// Where its emitter is in each cohort's object index, as of its newest snapshot.
    pub emitters: [Option<SlotAddress>; super::MAX_COHORTS],
    sector: Sector,
    /// Counted from the first word ever logged.
    words: Range<usize>,
}

/// Events are numbered in order.
#[derive(Default)]
pub(in crate::server) struct EventLog {
    events: VecDeque<LoggedEvent>,
    /// Where each is. Every client tests every new one, so these are kept close together.
    cells: VecDeque<Cells>,
    first: u64,
    words: Vec<i32>,
    dropped_words: usize,
}

impl EventLog {
    /// Adds the events of `tick`, and forgets those that are too old to send.
    pub fn add(&mut self, tick: Tick, events: &StateList, schema: &Schema, rate: TickRate) {
        if self.words.capacity() == 0 {
            self.events.reserve(USUAL_EVENTS);
            self.cells.reserve(USUAL_EVENTS);
            self.words.reserve(16 * USUAL_EVENTS);
        }
        for (id, kind, words) in events.iter().filter(|it| !schema.event_type(it.1).audience.is_nobody) {
            let (words, header) = EventHeader::split(words);
            let sector = schema.event_type(kind).audience.place(words, schema.cell_size).sector;
            self.cells.push_back(sector.cells.unwrap_or(Cells::EVERYWHERE));
            let start = self.dropped_words.wrapping_add(self.words.len());
            self.words.extend(words);
            let words = start..start.wrapping_add(words.len());
            self.events.push_back(LoggedEvent {
                id,
                tick,
                kind,
                header,
                emitters: <_>::default(),
                sector,
                words,
            });
        }
        self.forget_before(tick - EVENT_SECONDS * rate.hz());
    }

    fn forget_before(&mut self, tick: Tick) {
        while self.events.pop_front_if(|event| event.tick < tick).is_some() {
            self.cells.pop_front();
            self.first += 1;
        }
        let oldest = self.events.front();
        let stale = oldest.map_or(self.words.len(), |it| it.words.start.wrapping_sub(self.dropped_words));
        // Dropping in bulk keeps the cost per tick constant.
        if 2 * stale >= self.words.len() {
            self.words.drain(..stale);
            self.dropped_words = self.dropped_words.wrapping_add(stale);
        }
    }

    /// Call it for each snapshot. An object keeps its address, so one that has been found is only checked.
    pub(super) fn find_emitters(&mut self, objects: &ObjectIndex, cohort: usize) {
        for event in &mut self.events {
            event.emitters[cohort] = match event.tick > objects.previous {
                true => event.id.emitter().and_then(|id| objects.address_of(id)),
                false => event.emitters[cohort]
                    .filter(|(block, slot)| objects.blocks[*block as usize].live >> slot & 1 == 1),
            };
        }
    }

    fn end(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// `number` must come from [`PendingEvents::due`] in this snapshot.
    pub(super) fn get(&self, number: u64) -> (&LoggedEvent, &[i32]) {
        let event = &self.events[(number - self.first) as usize];
        let [start, end] = [event.words.start, event.words.end].map(|at| at.wrapping_sub(self.dropped_words));
        (event, &self.words[start..end])
    }
}

struct PendingEvent {
    number: u64,
    sends: u32,
    last_sent: Tick,
}

/// The events that one client may see and has not acknowledged.
pub(super) struct PendingEvents {
    /// Oldest first.
    pending: VecDeque<PendingEvent>,
    next: u64,
}

impl PendingEvents {
    /// Events that are in `log` already are never sent: a joiner sees no old effects.
    pub fn new(log: &EventLog) -> Self {
        Self { pending: VecDeque::with_capacity(128), next: log.end() }
    }

    pub fn prefetch(&self) {
        prefetch_queue(&self.pending, 8);
    }

    pub fn take_new(&mut self, log: &EventLog, interest: &ClientInterest<'_>) {
        while self.pending.pop_front_if(|event| event.number < log.first).is_some() {}
        let (first, view) =
            (self.next.max(log.first), interest.sector.cells.map_or(Cells::EVERYWHERE, Cells::with_slack));
        let near = (first..)
            .zip(log.cells.range((first - log.first) as usize..))
            .filter(|(_, its)| view.overlap(**its));
        let visible = near.map(|(number, _)| number).filter(|number| {
            let (event, words) = log.get(*number);
            interest.shares_group(&event.sector)
                && interest.passes(&interest.world.schema.event_type(event.kind).audience, words)
        });
        self.pending.extend(visible.map(|number| PendingEvent { number, sends: 0, last_sent: Tick(0) }));
        self.next = log.end();
    }

    /// Those sent fewer than `eager_sends` times, or not since `lost_before`, oldest first.
    pub fn due(&self, eager_sends: u32, lost_before: Tick) -> impl Iterator<Item = u64> {
        let due = self.pending.iter().filter(move |it| it.sends < eager_sends || it.last_sent < lost_before);
        due.map(|event| event.number)
    }

    fn find(&self, number: u64) -> Option<usize> {
        self.pending.binary_search_by_key(&number, |event| event.number).ok()
    }

    pub fn note_sent(&mut self, number: u64, tick: Tick) {
        if let Some(event) = self.find(number).map(|index| &mut self.pending[index]) {
            (event.sends, event.last_sent) = (event.sends + 1, tick);
        }
    }

    pub fn acknowledge(&mut self, number: u64) {
        // It is usually the oldest.
        if self.pending.pop_front_if(|event| event.number == number).is_none() {
            self.find(number).and_then(|index| self.pending.remove(index));
        }
    }
}
