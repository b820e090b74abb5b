//! What one snapshot to one client will carry.

use super::block_view::BlockStatus;
use super::client_view::ClientView;
use super::encoder::{ChunkEncoder, Run};
use super::model_sender::ModelSender;
use super::priority::{CHUNK_HEADER_BITS, PriorityAccumulator, TOMBSTONE_BITS};
use super::side_info::EventItem;
use super::tick_state::TickState;
use crate::state::interest::{Cells, ClientInterest};
use crate::wire::item::ChunkHeader;

/// Reused from one client to the next.
pub(super) struct SnapshotPlan {
    /// Always sent, since the client reconciles against their states at exactly this tick.
    pub predicted: Vec<ChunkHeader>,
    pub others: Vec<ChunkHeader>,
    /// The runs of as many of the chunks as have been encoded: first `predicted`, then `others`.
    pub runs: Vec<Run>,
    /// Indexes into the client's tombstones.
    pub tombstones: Vec<u32>,
    pub events: Vec<u64>,
    pub priorities: PriorityAccumulator,
}

impl SnapshotPlan {
    pub fn new() -> Self {
        const CAPACITY: usize = 128;
        Self {
            predicted: Vec::with_capacity(CAPACITY),
            others: Vec::with_capacity(CAPACITY),
            runs: Vec::with_capacity(2 * CAPACITY),
            tombstones: Vec::with_capacity(CAPACITY),
            events: Vec::with_capacity(CAPACITY),
            priorities: PriorityAccumulator::with_capacity(4 * CAPACITY),
        }
    }

    /// Lists the objects and tombstones that the client lacks, but for objects outside `within`.
    pub fn begin(&mut self, client: &ClientView, within: Option<Cells>, shared: &TickState<'_>) {
        self.predicted.clear();
        self.others.clear();
        self.runs.clear();
        self.tombstones.clear();
        self.events.clear();
        for (index, _) in (0..).zip(&client.statuses).filter(|(_, it)| **it == BlockStatus::Sending) {
            let (view, block) = (&client.blocks[index as usize], &shared.objects.blocks[index as usize]);
            let (predicted, outdated) = (view.predicted(), view.outdated_within(block, within));
            for (mask, chunks) in [(predicted, &mut self.predicted), (outdated, &mut self.others)] {
                if mask != 0 {
                    view.chunks(index, mask, shared, |chunk| chunks.push(chunk));
                }
            }
        }
        self.tombstones.extend(0..client.tombstones.all.len() as u32);
    }

    /// Encodes the predicted objects, and returns their bits.
    pub fn encode_predicted(
        &mut self,
        shared: &TickState<'_>,
        encoder: &mut ChunkEncoder,
        models: &ModelSender,
    ) -> usize {
        self.runs.extend(self.predicted.iter().map(|chunk| encoder.chunk(chunk, shared, models)));
        self.runs.iter().map(|run| CHUNK_HEADER_BITS + run.len()).sum()
    }

    /// Adds `events`, and trims everything but the predicted objects, which have been encoded, to `bits_left`.
    pub fn fit(
        &mut self,
        mut bits_left: usize,
        mut events: impl Iterator<Item = u64>,
        (client, shared, interest): (&mut ClientView, &TickState<'_>, &ClientInterest<'_>),
        (encoder, models): (&mut ChunkEncoder, &ModelSender),
    ) {
        let bits_of = |encoder: &mut ChunkEncoder, number: &u64| {
            encoder.event(EventItem { number: *number, emitter: None }, shared, models).len()
        };
        // A backlog can be thousands of events, of which only those that could fit are listed.
        let add_event = |sum: usize, number| {
            Some(sum + bits_of(encoder, self.events.push_mut(number))).filter(|sum| *sum <= bits_left)
        };
        let event_bits = events.try_fold(0, add_event).unwrap_or(bits_left + 1);
        let left = bits_left.checked_sub(event_bits + TOMBSTONE_BITS * self.tombstones.len());
        let runs = self.others.iter().map(|chunk| encoder.chunk(chunk, shared, models));
        let mut chunk_bits = runs.map(|run| CHUNK_HEADER_BITS + self.runs.push_mut(run).len());
        if left.and_then(|left| chunk_bits.try_fold(left, usize::checked_sub)).is_some() {
            return;
        }
        self.runs.truncate(self.predicted.len());
        // Some bits are reserved for events, which also get whatever the objects leave.
        let any_overdue = self.priorities.accumulate(client, &self.others, shared, interest);
        let reserved = event_bits.min(bits_left / if any_overdue { 8 } else { 2 });
        bits_left -= reserved;
        self.priorities.choose((&mut self.others, &mut self.tombstones), &mut bits_left, |chunk, slot| {
            encoder.estimate(chunk, slot, shared, models)
        });
        bits_left += reserved;
        let last = self.events.iter().position(|number| {
            bits_left = bits_left.saturating_sub(bits_of(encoder, number));
            bits_left == 0
        });
        self.events.truncate(last.map_or(usize::MAX, |last| last + 1));
    }
}
