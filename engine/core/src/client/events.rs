//! Shows each event once, however often it is predicted, resimulated or received.

use crate::simulation::queue::Queue;
use crate::state::schema::Kind;
use crate::wire::snapshot::EVENT_SECONDS;
use crate::{NetId, Scene, Tick, TickRate};
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

/// Bounds what a server can make a client store.
const MAX_REMEMBERED: usize = 1 << 17;

struct Waiting {
    tick: Tick,
    id: NetId,
    kind: Kind,
    words: Vec<i32>,
}

#[derive(Default)]
pub(super) struct EventInbox {
    /// The tick of each event that has been shown or is waiting to be, and whether the server has made it.
    known: BTreeMap<(NetId, Kind), (Tick, bool)>,
    /// Confirmed events, by tick, until the picture gets there.
    waiting: VecDeque<Waiting>,
    predicted: Queue,
}

impl EventInbox {
    pub fn confirm(&mut self, tick: Tick, id: NetId, kind: Kind, words: &[i32]) {
        if self.known.len() < MAX_REMEMBERED && self.known.insert((id, kind), (tick, true)).is_none() {
            let at = self.waiting.partition_point(|earlier| earlier.tick <= tick);
            self.waiting.insert(at, Waiting { tick, id, kind, words: words.to_vec() });
        }
    }

    /// An id that was predicted through `refused_through` and never confirmed is free again: the
    /// server did not make that event, and will give the id to this one.
    pub fn predict(&mut self, tick: Tick, events: &Queue, refused_through: Option<Tick>) {
        for (id, kind, words) in events.iter() {
            let refused = |&(at, confirmed): &(Tick, bool)| !confirmed && Some(at) <= refused_through;
            if self.known.get(&(id, kind)).is_none_or(refused) {
                self.known.insert((id, kind), (tick, false));
                self.predicted.push(id, kind, |out| out.extend(words));
            }
        }
    }

    /// Frees the ids of events that were predicted through `tick` and never made, for later ones.
    pub fn forget_refused(&mut self, tick: Tick) {
        self.known.retain(|_, (at, confirmed)| *confirmed || *at > tick);
    }

    /// Drops what the server, at `newest`, no longer repeats, with a margin for late datagrams.
    pub fn forget_old(&mut self, newest: Tick, rate: TickRate) {
        let expired = newest - EVENT_SECONDS * rate.hz();
        while self.waiting.pop_front_if(|event| event.tick < expired).is_some() {}
        self.known.retain(|_, (tick, _)| *tick >= expired - 2 * rate.hz());
    }

    pub fn discard_predicted(&mut self) {
        self.predicted.clear();
    }

    /// `ticks` run from the world's first to the one that is drawn.
    pub fn show(&mut self, ticks: RangeInclusive<Tick>, scene: &mut Scene) {
        while let Some(event) = self.waiting.pop_front_if(|event| event.tick <= *ticks.end()) {
            if ticks.contains(&event.tick) {
                scene.announce(event.id, event.kind, &event.words);
            }
        }
        self.predicted.iter().for_each(|(id, kind, words)| scene.announce(id, kind, words));
        self.predicted.clear();
    }
}
