//! Shows each event once, however often it is predicted, resimulated or received.

use super::event_matching::{Event, EventMatcher};
use crate::simulation::event::EventHeader;
use crate::state::schema::TypeIndex;
use crate::state::state_list::StateList;
use crate::wire::snapshot::EVENT_SECONDS;
use crate::{NetId, Scene, Tick, TickRate};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

/// Bounds what a server can make a client store.
const MAX_REMEMBERED: usize = 1 << 17;

#[derive(Default)]
pub(crate) struct EventInbox {
    /// The server's events by tick, id and index, to filter out its repeats.
    received: BTreeSet<(Tick, NetId, u32)>,
    /// By emitter and type.
    matchers: BTreeMap<(NetId, TypeIndex), EventMatcher>,
    /// The newest tick whose state is the server's. Only later events are predictions.
    reconciled: Tick,
    /// Confirmed events that were not predicted, in tick order, until the interpolated timeline reaches them.
    waiting: VecDeque<(NetId, TypeIndex, Event)>,
    /// Numbers the events, so that those of one tick are shown in the order in which they were emitted.
    sequence: u64,
}

impl EventInbox {
    /// Takes one of the server's events. `words` end with its header.
    pub fn confirm(&mut self, tick: Tick, id: NetId, kind: TypeIndex, words: &[i32]) {
        let index = EventHeader::split(words).1.index;
        if self.received.len() < MAX_REMEMBERED && self.received.insert((tick, id, index)) {
            let event = self.event(tick, words);
            match id.emitter() {
                Some(emitter) => self.matchers.entry((emitter, kind)).or_default().confirm(event),
                None => self.wait(id, kind, event),
            }
        }
    }

    /// Takes the events of a tick that was predicted, for the first time or again.
    pub fn predict(&mut self, tick: Tick, events: &StateList) {
        for (emitter, kind, words) in events.iter() {
            let event = self.event(tick, words);
            self.matchers.entry((emitter, kind)).or_default().predict(event);
        }
    }

    /// Notes that the server has confirmed `tick`, while prediction has reached `present`.
    pub fn reconcile(&mut self, tick: Tick, present: Tick) {
        self.reconciled = tick;
        self.matchers.values_mut().for_each(|matcher| matcher.reconcile(tick, present));
    }

    /// Discards the predicted events, before their ticks are resimulated.
    pub fn roll_back(&mut self) {
        self.matchers.values_mut().for_each(EventMatcher::roll_back);
    }

    /// Drops what the server, at `newest`, no longer repeats, with a margin for late presses and datagrams.
    pub fn forget_old(&mut self, newest: Tick, rate: TickRate) {
        let expired = newest - EVENT_SECONDS * rate.hz();
        let forgotten = expired - 2 * rate.hz();
        while self.waiting.pop_front_if(|(.., event)| event.tick < expired).is_some() {}
        while self.received.first().is_some_and(|(tick, ..)| *tick < forgotten) {
            self.received.pop_first();
        }
        self.matchers.values_mut().for_each(|matcher| matcher.forget_before(forgotten, rate));
        self.matchers.retain(|_, matcher| !matcher.is_empty());
    }

    /// Adds the events that are due to `scene`. `ticks` run from the world's first tick to the one that is drawn.
    pub fn show(&mut self, ticks: RangeInclusive<Tick>, scene: &mut Scene) {
        let (mut confirmed, mut predicted) = (Vec::new(), Vec::new());
        for (&(id, kind), matcher) in &mut self.matchers {
            for event in matcher.take_new(self.reconciled, scene.rate()) {
                let list = if event.tick <= self.reconciled { &mut confirmed } else { &mut predicted };
                list.push((id, kind, event));
            }
        }
        confirmed.into_iter().for_each(|(id, kind, event)| self.wait(id, kind, event));
        predicted.sort_unstable_by_key(|(.., event)| event.order());
        let due = self.waiting.partition_point(|(.., event)| event.tick <= *ticks.end());
        for (id, kind, event) in self.waiting.drain(..due).chain(predicted) {
            if event.tick >= *ticks.start() {
                scene.push_event(id, kind, &event.words);
            }
        }
    }

    fn event(&mut self, tick: Tick, words: &[i32]) -> Event {
        let (words, header) = EventHeader::split(words);
        self.sequence += 1;
        Event { tick, sequence: self.sequence, press: header.press(tick), words: words.to_vec() }
    }

    fn wait(&mut self, id: NetId, kind: TypeIndex, event: Event) {
        let at = self.waiting.partition_point(|(.., earlier)| earlier.order() <= event.order());
        self.waiting.insert(at, (id, kind, event));
    }
}
