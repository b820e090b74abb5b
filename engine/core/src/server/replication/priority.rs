//! A priority accumulator, which chooses what to send when a client's budget is too small for everything.

use super::block_view::DeferredObject;
use super::client_view::ClientView;
use super::tick_state::TickState;
use crate::state::interest::ClientInterest;
use crate::wire::item::ChunkHeader;
use crate::wire::mask::{Mask, slots};

/// The weight of an object's first state, a tombstone, or an update that is overdue. An ordinary update weighs 1.
const URGENT_WEIGHT: f32 = 8.0;
const OVERDUE_SECONDS: f32 = 0.3;
/// The weight of a state that is sent but not yet acknowledged, so that repeats mostly use spare bytes.
const REPEAT_WEIGHT: f32 = 0.25;

/// Approximate sizes, including the item's tag.
pub(super) const CHUNK_HEADER_BITS: usize = 24;
pub(super) const TOMBSTONE_BITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    /// An index into the tombstones.
    Tombstone(u32),
    /// An index into the chunks, and a slot.
    Object(u32, u8),
}

pub(super) struct PriorityAccumulator {
    /// With their priorities.
    candidates: Vec<(f32, Candidate)>,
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
                view.deferred_objects[slot] = DeferredObject { since: shared.tick, priority: 0.0 }
            });
            view.deferred |= chunk.mask;
            for slot in slots(chunk.mask) {
                let object = &mut view.deferred_objects[slot];
                let is_overdue = shared.tick.since(object.since) > overdue_ticks;
                any_overdue |= is_overdue;
                object.priority += shared.schema.object_type(block.kind).priority
                    * match interest.closeness(block.entries[slot].placement) {
                        _ if is_overdue => URGENT_WEIGHT,
                        closeness if view.sent >> slot & 1 == 0 => closeness * URGENT_WEIGHT,
                        closeness if view.sent_since_change >> slot & 1 == 0 => closeness,
                        closeness => closeness * REPEAT_WEIGHT,
                    };
                self.candidates.push((object.priority, Candidate::Object(index, slot as u8)));
            }
        }
        for (index, tombstone) in (0..).zip(&mut client.tombstones.all) {
            tombstone.priority += URGENT_WEIGHT;
            self.candidates.push((tombstone.priority, Candidate::Tombstone(index)));
        }
        any_overdue
    }

    /// Keeps the candidates of highest priority in `chunks` and `tombstones`, and deducts their bits from `room`. The
    /// first is always kept and the last may overdraw, so that nothing is too large ever to be sent.
    pub fn choose(
        &mut self,
        (chunks, tombstones): (&mut Vec<ChunkHeader>, &mut Vec<u32>),
        room: &mut usize,
        mut bits_of: impl FnMut(&ChunkHeader, usize) -> usize,
    ) {
        self.candidates
            .sort_unstable_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(&second.1)));
        self.chosen.clear();
        self.chosen.resize(chunks.len(), 0);
        tombstones.clear();
        for (_, candidate) in &self.candidates {
            *room = room.saturating_sub(match *candidate {
                Candidate::Tombstone(index) => {
                    tombstones.push(index);
                    TOMBSTONE_BITS
                }
                Candidate::Object(index, slot) => {
                    let (chunk, chosen) = (&chunks[index as usize], &mut self.chosen[index as usize]);
                    let header_bits = if *chosen == 0 { CHUNK_HEADER_BITS } else { 0 };
                    *chosen |= 1 << slot;
                    header_bits + bits_of(chunk, slot.into())
                }
            });
            if *room == 0 {
                break;
            }
        }
        tombstones.sort_unstable();
        chunks.iter_mut().zip(&self.chosen).for_each(|(chunk, chosen)| chunk.mask = *chosen);
        chunks.retain(|chunk| chunk.mask != 0);
    }
}
