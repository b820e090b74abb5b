//! What one snapshot to one client will carry.

use super::block_view::BlockView;
use super::client_view::ClientView;
use super::encoder::ChunkEncoder;
use super::model_sender::ModelSender;
use super::priority::{CHUNK_HEADER_BITS, PriorityAccumulator, TOMBSTONE_BITS};
use super::tick_state::TickState;
use super::unit::CodingUnit;
use crate::state::interest::ClientInterest;
use crate::wire::item::ChunkHeader;

/// Reused from one client to the next.
pub(super) struct SnapshotPlan {
    /// Always sent, since the client reconciles against their states at exactly this tick.
    pub predicted: Vec<ChunkHeader>,
    pub others: Vec<ChunkHeader>,
    /// Indexes into the client's tombstones.
    pub tombstones: Vec<u32>,
    pub events: Vec<u64>,
    pub priorities: PriorityAccumulator,
}

impl SnapshotPlan {
    pub fn new() -> Self {
        const ROOM: usize = 128;
        let (predicted, others) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let (tombstones, events) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        Self {
            predicted,
            others,
            tombstones,
            events,
            priorities: PriorityAccumulator::with_capacity(4 * ROOM),
        }
    }

    /// Lists all that the client lacks.
    pub fn begin(&mut self, client: &ClientView, events: impl Iterator<Item = u64>, shared: &TickState<'_>) {
        self.predicted.clear();
        self.others.clear();
        self.tombstones.clear();
        self.events.clear();
        client.chunks(shared, |view| view.predicted, &mut self.predicted);
        client.chunks(shared, BlockView::outdated, &mut self.others);
        self.tombstones.extend(0..client.tombstones.all.len() as u32);
        self.events.extend(events);
    }

    /// Trims everything but the predicted objects to `room` bits.
    pub fn fit(
        &mut self,
        mut room: usize,
        (client, shared, interest): (&mut ClientView, &TickState<'_>, &ClientInterest<'_>),
        (encoder, models): (&mut ChunkEncoder, &ModelSender),
    ) {
        let mut bits_of = |unit| encoder.encode(&unit, shared, models).len();
        let event_bits: usize =
            self.events.iter().map(|number| bits_of(CodingUnit::Event(*number, None))).sum();
        let left = room.checked_sub(event_bits + TOMBSTONE_BITS * self.tombstones.len());
        let mut chunk_bits =
            self.others.iter().map(|chunk| CHUNK_HEADER_BITS + bits_of(CodingUnit::Chunk(chunk.clone())));
        if left.and_then(|left| chunk_bits.try_fold(left, usize::checked_sub)).is_some() {
            return;
        }
        // Part of the room is reserved for events, which also get whatever the objects leave.
        let any_overdue = self.priorities.accumulate(client, &self.others, shared, interest);
        let reserved = event_bits.min(room / if any_overdue { 8 } else { 2 });
        room -= reserved;
        self.priorities.choose((&mut self.others, &mut self.tombstones), &mut room, |chunk, slot| {
            encoder.estimate(chunk, slot, shared, models)
        });
        room += reserved;
        let last = self.events.iter().position(|number| {
            room =
                room.saturating_sub(encoder.encode(&CodingUnit::Event(*number, None), shared, models).len());
            room == 0
        });
        self.events.truncate(last.map_or(usize::MAX, |last| last + 1));
    }
}
