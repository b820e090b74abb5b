//! Chooses whose changes are sent, for a type whose [updates are limited](crate::Declared::limit_updates). The choice
//! is the same for all clients, so that they share the encoding.

use super::object_block::ObjectBlock;
use crate::config::server::CROWD_THRESHOLD;
use crate::state::history::History;
use crate::state::schema::TypeIndex;
use crate::wire::mask::{SLOTS, slots};
use crate::{Schema, Tick, TickRate};

/// One release in this many goes by weight. The others go by the wait alone, which bounds it.
const RELEASES_PER_WEIGHTED_RELEASE: u32 = 3;
/// An urgent change may be lost, and a later change must not hold back its repeats.
const URGENT_SECONDS: u32 = 1;

#[derive(Clone, Copy, Default)]
struct QueuedObject {
    weight: f32,
    /// The weight of the state that clients have. A leader who falls is updated as soon as one who rises.
    sent_weight: f32,
    urgent_hash: u64,
    /// Until then nothing of it is held back.
    urgent_until: Tick,
    /// In snapshots.
    wait: u32,
}

impl QueuedObject {
    fn priority(&self, is_weighted: bool) -> f32 {
        self.wait as f32 * if is_weighted { self.weight.max(self.sent_weight) } else { 1.0 }
    }

    fn release(&mut self, block: &mut ObjectBlock, slot: usize) {
        (block.held_back, block.released) = (block.held_back & !(1 << slot), block.released | 1 << slot);
        (self.sent_weight, self.wait) = (self.weight, 0);
    }
}

pub(super) struct UpdateQueue {
    kind: TypeIndex,
    /// How many updates may be sent now.
    credit: f32,
    /// Since the last weighted one.
    releases: u32,
    /// By the type's blocks, and slot.
    objects: Vec<[QueuedObject; SLOTS]>,
    /// Scratch: each held-back object's index among all blocks, among the type's, and its slot.
    waiting: Vec<(usize, usize, usize)>,
}

impl UpdateQueue {
    pub fn new(kind: TypeIndex) -> Self {
        Self { kind, credit: 0.0, releases: 0, objects: Vec::new(), waiting: Vec::new() }
    }

    /// Sets the blocks' `held_back`, for the snapshot of `tick`, which follows that of `previous`.
    pub fn update(
        &mut self,
        blocks: &mut [ObjectBlock],
        history: &History,
        schema: &Schema,
        (previous, tick): (Tick, Tick),
        rate: TickRate,
    ) {
        let (kind, Some(limit)) = (self.kind, &schema.object_type(self.kind).update_limit) else { return };
        let count: u32 = blocks.iter().filter(|it| it.kind == kind).map(|it| it.live.count_ones()).sum();
        self.objects
            .resize(blocks.iter().filter(|it| it.kind == kind).count(), [QueuedObject::default(); SLOTS]);
        for (block, objects) in blocks.iter_mut().filter(|it| it.kind == kind).zip(&mut self.objects) {
            block.held_back = (block.held_back | block.changed) & block.live;
            for slot in slots(block.held_back) {
                let object = &mut objects[slot];
                if block.changed >> slot & 1 == 1
                    && let Some(words) =
                        history.nth(block.entries[slot].track as usize).newest().and_then(|it| it.words)
                {
                    let (weight, hash) = (limit.weight_and_urgent_hash)(words);
                    if hash != object.urgent_hash || block.spawned >> slot & 1 == 1 {
                        object.urgent_until = tick + URGENT_SECONDS * rate.hz();
                    }
                    (object.weight, object.urgent_hash) = (weight, hash);
                }
                object.wait += 1;
                if count as usize <= CROWD_THRESHOLD || tick < object.urgent_until {
                    object.release(block, slot);
                }
            }
        }
        self.credit =
            self.credit.fract() + limit.per_second * (rate.seconds(tick.since(previous)) as f32).min(1.0);
        self.release_most_due(blocks, self.credit as u32);
    }

    fn release_most_due(&mut self, blocks: &mut [ObjectBlock], count: u32) {
        let Self { kind, releases, objects, waiting, .. } = self;
        let weighted = (*releases + count) / RELEASES_PER_WEIGHTED_RELEASE;
        *releases = (*releases + count) % RELEASES_PER_WEIGHTED_RELEASE;
        waiting.clear();
        for (of_type, (at, block)) in blocks.iter().enumerate().filter(|(_, it)| it.kind == *kind).enumerate()
        {
            waiting.extend(slots(block.held_back).map(|slot| (at, of_type, slot)));
        }
        for (is_weighted, count) in [(true, weighted), (false, count - weighted)] {
            let first = waiting.len().saturating_sub(count as usize);
            if first < waiting.len() {
                let priority = |&(_, of_type, slot): &(usize, usize, usize)| {
                    objects[of_type][slot].priority(is_weighted)
                };
                waiting.select_nth_unstable_by(first, |a, b| priority(a).total_cmp(&priority(b)));
            }
            waiting
                .drain(first..)
                .for_each(|(at, of_type, slot)| objects[of_type][slot].release(&mut blocks[at], slot));
        }
    }
}
