//! The events that clients may still need, and which of them one client does.

use crate::interest::{Acquaintance, Lens, Sector};
use crate::simulation::event::EventHeader;
use crate::simulation::queue::Queue;
use crate::state::schema::Kind;
use crate::{NetId, Schema, Tick};
use std::collections::VecDeque;
use std::ops::Range;

/// Room that is made ahead, so that a busy moment allocates nothing.
const USUAL_EVENTS: usize = 1_024;

pub(super) struct LoggedEvent {
    pub id: NetId,
    pub tick: Tick,
    pub kind: Kind,
    pub header: EventHeader,
    sector: Sector,
    /// Counted from the first word ever logged.
    words: Range<usize>,
}

/// Events are numbered in order.
#[derive(Default)]
pub(in crate::server) struct EventLog {
    events: VecDeque<LoggedEvent>,
    first: u64,
    words: Vec<i32>,
    dropped_words: usize,
}

impl EventLog {
    pub(super) fn add(&mut self, tick: Tick, events: &Queue, schema: &Schema) {
        if self.words.capacity() == 0 {
            self.events.reserve(USUAL_EVENTS);
            self.words.reserve(16 * USUAL_EVENTS);
        }
        for (id, kind, words) in events.iter().filter(|it| !schema.event_type(it.1).audience.is_nobody) {
            let (words, header) = EventHeader::split(words);
            let sector = schema.event_type(kind).audience.place(words, schema.cell_size).sector;
            let start = self.dropped_words.wrapping_add(self.words.len());
            self.words.extend(words);
            self.events.push_back(LoggedEvent {
                id,
                tick,
                kind,
                header,
                sector,
                words: start..start.wrapping_add(words.len()),
            });
        }
    }

    pub(super) fn forget_before(&mut self, tick: Tick) {
        while self.events.pop_front_if(|event| event.tick < tick).is_some() {
            self.first += 1;
        }
        let stale = self
            .events
            .front()
            .map_or(self.words.len(), |it| it.words.start.wrapping_sub(self.dropped_words));
        // Dropping in bulk keeps the cost per tick constant.
        if 2 * stale >= self.words.len() {
            self.words.drain(..stale);
            self.dropped_words = self.dropped_words.wrapping_add(stale);
        }
    }

    fn end(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// `number` is one that an [`EventFeed`] gave in this snapshot.
    pub(super) fn get(&self, number: u64) -> (&LoggedEvent, &[i32]) {
        let event = &self.events[(number - self.first) as usize];
        let [start, end] = [event.words.start, event.words.end].map(|at| at.wrapping_sub(self.dropped_words));
        (event, &self.words[start..end])
    }
}

struct Pending {
    number: u64,
    sends: u32,
    last_sent: Tick,
}

/// The events that one client may see and has not acknowledged.
pub(super) struct EventFeed {
    /// Oldest first.
    pending: VecDeque<Pending>,
    next: u64,
}

impl EventFeed {
    /// Events that are in `log` already are never sent: a joiner sees no old effects.
    pub fn new(log: &EventLog) -> Self {
        Self { pending: VecDeque::with_capacity(128), next: log.end() }
    }

    pub fn take_new(&mut self, log: &EventLog, lens: &Lens<'_>) {
        while self.pending.pop_front_if(|event| event.number < log.first).is_some() {}
        let visible = (self.next.max(log.first)..log.end()).filter(|number| {
            let (event, words) = log.get(*number);
            lens.reaches(&event.sector, Acquaintance::InView)
                && lens.passes(&lens.world.schema.event_type(event.kind).audience, words)
        });
        self.pending.extend(visible.map(|number| Pending { number, sends: 0, last_sent: Tick(0) }));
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
        self.find(number).and_then(|index| self.pending.remove(index));
    }
}
