//! What goes in a snapshot when a client's budget is too short for everything.

use super::knowledge::Knowledge;
use super::source::Source;
use super::view::Wait;
use crate::interest::Lens;
use crate::wire::item::ChunkHead;
use crate::wire::mask::{Mask, slots};

/// How much more than an update a client needs a first sight, a removal, or news that has waited
/// for `OVERDUE_SECONDS`, from near or far.
const URGENT_WEIGHT: f32 = 8.0;
const OVERDUE_SECONDS: f32 = 0.3;
/// A state that is on its way already is repeated mostly with bytes to spare.
const REPEAT_WEIGHT: f32 = 0.25;

/// About what a chunk's tag and head take, and what a grave does.
pub(super) const HEAD_BITS: usize = 24;
pub(super) const GRAVE_BITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// By its place among the graves.
    Grave(u32),
    /// By its chunk's place among the heads, and its slot.
    Object(u32, u8),
}

pub(super) struct Ration {
    /// With their priorities.
    needs: Vec<(f32, Need)>,
    chosen: Vec<Mask>,
}

impl Ration {
    pub fn with_room(needs: usize) -> Self {
        Self { needs: Vec::with_capacity(needs), chosen: Vec::with_capacity(needs) }
    }

    /// Raises the priority of all that the client lacks, which is `heads` and the graves. A priority
    /// grows every snapshot until its object is sent. Returns whether anything is overdue.
    pub fn weigh(
        &mut self,
        knowledge: &mut Knowledge,
        heads: &[ChunkHead],
        source: &Source<'_>,
        lens: &Lens<'_>,
    ) -> bool {
        let (patience, mut any_overdue) = (source.info.tick_rate.ticks(OVERDUE_SECONDS), false);
        self.needs.clear();
        for (index, head) in (0..).zip(heads) {
            let (view, block) =
                (&mut knowledge.views[head.block as usize], &source.catalog.blocks[head.block as usize]);
            slots(head.mask & !view.waiting)
                .for_each(|slot| view.waits[slot] = Wait { since: source.tick, priority: 0.0 });
            view.waiting |= head.mask;
            for slot in slots(head.mask) {
                let wait = &mut view.waits[slot];
                let is_overdue = source.tick.since(wait.since) > patience;
                any_overdue |= is_overdue;
                wait.priority += source.schema.object_type(block.kind).priority
                    * match lens.closeness(block.entries[slot].placement) {
                        _ if is_overdue => URGENT_WEIGHT,
                        closeness if view.sent >> slot & 1 == 0 => closeness * URGENT_WEIGHT,
                        closeness if view.told >> slot & 1 == 0 => closeness,
                        closeness => closeness * REPEAT_WEIGHT,
                    };
                self.needs.push((wait.priority, Need::Object(index, slot as u8)));
            }
        }
        for (index, grave) in (0..).zip(knowledge.graves.all_mut()) {
            grave.priority += URGENT_WEIGHT;
            self.needs.push((grave.priority, Need::Grave(index)));
        }
        any_overdue
    }

    /// Narrows `heads` to the most needed, and lists the `graves` that go, taking their bits from
    /// `room`. The first always goes and the last may overdraw, so that nothing is too large ever to be sent.
    pub fn choose(
        &mut self,
        (heads, graves): (&mut Vec<ChunkHead>, &mut Vec<u32>),
        room: &mut usize,
        mut bits_of: impl FnMut(&ChunkHead, usize) -> usize,
    ) {
        self.needs
            .sort_unstable_by(|first, second| second.0.total_cmp(&first.0).then(first.1.cmp(&second.1)));
        self.chosen.clear();
        self.chosen.resize(heads.len(), 0);
        graves.clear();
        for (_, need) in &self.needs {
            *room = room.saturating_sub(match *need {
                Need::Grave(index) => {
                    graves.push(index);
                    GRAVE_BITS
                }
                Need::Object(index, slot) => {
                    let (head, chosen) = (&heads[index as usize], &mut self.chosen[index as usize]);
                    let head_bits = if *chosen == 0 { HEAD_BITS } else { 0 };
                    *chosen |= 1 << slot;
                    head_bits + bits_of(head, slot.into())
                }
            });
            if *room == 0 {
                break;
            }
        }
        graves.sort_unstable();
        heads.iter_mut().zip(&self.chosen).for_each(|(head, chosen)| head.mask = *chosen);
        heads.retain(|head| head.mask != 0);
    }
}
