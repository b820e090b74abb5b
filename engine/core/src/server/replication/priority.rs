//! A priority accumulator, which chooses what to send when a client's budget is too small for everything.

use super::client_view::ClientView;
use super::tick_state::TickState;
use crate::state::interest::ClientInterest;
use crate::wire::item::ChunkHeader;
use crate::wire::mask::{Mask, SLOTS, slots};

/// The weight of an object's first state, a tombstone, or an update that is overdue. An ordinary update weighs 1.
const URGENT_WEIGHT: f32 = 8.0;
/// That of the client's own object until it has it, since a newcomer to a crowd cannot play without.
const OWN_WEIGHT: f32 = 64.0;
const OVERDUE_SECONDS: f32 = 0.3;
/// The weight of a state that is sent but not yet acknowledged, so that repeats mostly use spare bytes.
const REPEAT_WEIGHT: f32 = 0.25;

/// Approximate sizes, including the item's tag.
pub(super) const CHUNK_HEADER_BITS: usize = 24;
pub(super) const TOMBSTONE_BITS: usize = 32;

/// An object or a tombstone with its priority, in one integer that is lower for a higher priority. That sorts fastest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

/// By index into the tombstones or the chunks.
enum CandidateItem {
    Tombstone(u32),
    Object { chunk: usize, slot: usize },
}

impl Candidate {
    const IS_OBJECT: u32 = 1 << 31;

    /// `priority` is never negative, so its bits are in its order.
    fn new(priority: f32, item: u32) -> Self {
        Self(u64::from(!priority.to_bits()) << 32 | u64::from(item))
    }

    fn object(priority: f32, chunk: u32, slot: usize) -> Self {
        Self::new(priority, Self::IS_OBJECT | (chunk * SLOTS as u32 + slot as u32))
    }

    fn item(self) -> CandidateItem {
        let index = (self.0 as u32 & !Self::IS_OBJECT) as usize;
        if self.0 as u32 & Self::IS_OBJECT == 0 {
            CandidateItem::Tombstone(index as u32)
        } else {
            CandidateItem::Object { chunk: index / SLOTS, slot: index % SLOTS }
        }
    }
}

pub(super) struct PriorityAccumulator {
    candidates: Vec<Candidate>,
    chosen: Vec<Mask>,
}

impl PriorityAccumulator {
    pub fn with_capacity(candidates: usize) -> Self {
        Self { candidates: Vec::with_capacity(candidates), chosen: Vec::with_capacity(candidates) }
    }

    /// Raises the priority of each object in `chunks` and of each tombstone. A priority grows at every snapshot until
    /// its object is sent. Returns whether any object is overdue.
    pub fn accumulate(
        &mut self,
        client: &mut ClientView,
        chunks: &[ChunkHeader],
        shared: &TickState<'_>,
        interest: &ClientInterest<'_>,
    ) -> bool {
        let (overdue_ticks, mut any_overdue) = (shared.info.tick_rate.ticks(OVERDUE_SECONDS), false);
        self.candidates.clear();
        for (index, chunk) in (0..).zip(chunks) {
            let (view, block) =
                (&mut client.blocks[chunk.block as usize], &shared.objects.blocks[chunk.block as usize]);
            slots(chunk.mask & !view.deferred).for_each(|slot| {
                (view.objects[slot].deferred_since, view.objects[slot].priority) = (shared.tick, 0.0)
            });
            view.deferred |= chunk.mask;
            for slot in slots(chunk.mask) {
                let object = &mut view.objects[slot];
                let is_overdue = shared.tick.since(object.deferred_since) > overdue_ticks;
                any_overdue |= is_overdue;
                object.priority += shared.schema.object_type(block.kind).priority
                    * match interest.closeness(block.entries[slot].placement) {
                        _ if (view.owned & !view.acked) >> slot & 1 == 1 => OWN_WEIGHT,
                        _ if is_overdue => URGENT_WEIGHT,
                        closeness if view.sent >> slot & 1 == 0 => closeness * URGENT_WEIGHT,
                        closeness if view.sent_since_change >> slot & 1 == 0 => closeness,
                        closeness => closeness * REPEAT_WEIGHT,
                    };
                self.candidates.push(Candidate::object(object.priority, index, slot));
            }
        }
        for (index, tombstone) in (0..).zip(&mut client.tombstones.all) {
            tombstone.priority += URGENT_WEIGHT;
            self.candidates.push(Candidate::new(tombstone.priority, index));
        }
        any_overdue
    }

    /// Keeps the candidates of highest priority in `chunks` and `tombstones`, and deducts their bits from `bits_left`. The
    /// first is always kept and the last may overdraw, so that nothing is too large ever to be sent.
    pub fn choose(
        &mut self,
        (chunks, tombstones): (&mut Vec<ChunkHeader>, &mut Vec<u32>),
        bits_left: &mut usize,
        mut bits_of: impl FnMut(&ChunkHeader, usize) -> usize,
    ) {
        self.candidates.sort_unstable();
        self.chosen.clear();
        self.chosen.resize(chunks.len(), 0);
        tombstones.clear();
        for candidate in &self.candidates {
            *bits_left = bits_left.saturating_sub(match candidate.item() {
                CandidateItem::Tombstone(index) => {
                    tombstones.push(index);
                    TOMBSTONE_BITS
                }
                CandidateItem::Object { chunk: index, slot } => {
                    let (chunk, chosen) = (&chunks[index], &mut self.chosen[index]);
                    let header_bits = if *chosen == 0 { CHUNK_HEADER_BITS } else { 0 };
                    *chosen |= 1 << slot;
                    header_bits + bits_of(chunk, slot)
                }
            });
            if *bits_left == 0 {
                break;
            }
        }
        tombstones.sort_unstable();
        chunks.iter_mut().zip(&self.chosen).for_each(|(chunk, chosen)| chunk.mask = *chosen);
        chunks.retain(|chunk| chunk.mask != 0);
    }
}
