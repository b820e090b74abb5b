//! What one snapshot to one client will carry.

use super::encoder::Encoder;
use super::knowledge::Knowledge;
use super::ration::{GRAVE_BITS, HEAD_BITS, Ration};
use super::source::Source;
use super::subject::Subject;
use super::tutor::Tutor;
use super::view::BlockView;
use crate::interest::Lens;
use crate::wire::item::ChunkHead;

/// It keeps its memory from one client to the next.
pub(super) struct Plan {
    /// These go every time, since the client must know them at exactly this tick.
    pub predicted: Vec<ChunkHead>,
    pub others: Vec<ChunkHead>,
    /// By their places among the client's graves.
    pub graves: Vec<u32>,
    pub events: Vec<u64>,
    ration: Ration,
}

impl Plan {
    pub fn new() -> Self {
        const ROOM: usize = 128;
        let (predicted, others) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let (graves, events) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        Self { predicted, others, graves, events, ration: Ration::with_room(4 * ROOM) }
    }

    /// Lists all that the client lacks.
    pub fn begin(&mut self, knowledge: &Knowledge, events: impl Iterator<Item = u64>, source: &Source<'_>) {
        self.predicted.clear();
        self.others.clear();
        self.graves.clear();
        self.events.clear();
        knowledge.chunks(source, |view| view.predicted, &mut self.predicted);
        knowledge.chunks(source, BlockView::wanted, &mut self.others);
        self.graves.extend(0..knowledge.graves.all().len() as u32);
        self.events.extend(events);
    }

    /// Nothing goes, and all grows more urgent.
    pub fn skip(&mut self, knowledge: &mut Knowledge, source: &Source<'_>, lens: &Lens<'_>) {
        self.ration.weigh(knowledge, &self.others, source, lens);
    }

    /// Cuts all but the predicted down to `room` bits.
    pub fn fit(
        &mut self,
        mut room: usize,
        (knowledge, source, lens): (&mut Knowledge, &Source<'_>, &Lens<'_>),
        (encoder, tutor): (&mut Encoder, &Tutor),
    ) {
        let mut bits_of = |subject| encoder.encode(&subject, source, tutor).len();
        let event_bits: usize = self.events.iter().map(|number| bits_of(Subject::Event(*number, None))).sum();
        let left = room.checked_sub(event_bits + GRAVE_BITS * self.graves.len());
        let mut chunk_bits = self.others.iter().map(|head| HEAD_BITS + bits_of(Subject::Chunk(head.clone())));
        if left.and_then(|left| chunk_bits.try_fold(left, usize::checked_sub)).is_some() {
            return;
        }
        // Events take a share of the room before objects, and whatever those leave after them.
        let any_overdue = self.ration.weigh(knowledge, &self.others, source, lens);
        let reserved = event_bits.min(room / if any_overdue { 8 } else { 2 });
        room -= reserved;
        self.ration.choose((&mut self.others, &mut self.graves), &mut room, |head, slot| {
            encoder.estimate(head, slot, source, tutor)
        });
        room += reserved;
        let last = self.events.iter().position(|number| {
            room = room.saturating_sub(encoder.encode(&Subject::Event(*number, None), source, tutor).len());
            room == 0
        });
        self.events.truncate(last.map_or(usize::MAX, |last| last + 1));
    }
}
