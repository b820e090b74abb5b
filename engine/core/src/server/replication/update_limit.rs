//! Chooses whose changes are sent, for a type whose [updates are limited](crate::Declared::limit_updates). The choice
//! is the same for all clients, so that they share the encoding.

use super::object_index::ObjectBlock;
use crate::Schema;
use crate::state::history::History;
use crate::state::schema::{TypeIndex, UpdateLimit};
use crate::wire::mask::{SLOTS, slots};

#[derive(Clone, Copy, Default)]
struct QueuedObject {
    weight: f32,
    /// The weight of the state that clients have. A leader who falls is updated as soon as one who rises.
    sent_weight: f32,
    priority: f32,
}

pub(super) struct UpdateQueue {
    kind: TypeIndex,
    /// How many updates may be sent now.
    credit: f32,
    /// By the type's blocks, and slot.
    objects: Vec<[QueuedObject; SLOTS]>,
}

impl UpdateQueue {
    pub fn new(kind: TypeIndex) -> Self {
        Self { kind, credit: 0.0, objects: Vec::new() }
    }

    /// Sets the blocks' `held_back`, for a snapshot that is `seconds` after the previous one.
    pub fn update(&mut self, blocks: &mut [ObjectBlock], history: &History, schema: &Schema, seconds: f32) {
        let (kind, Some(limit)) = (self.kind, &schema.object_type(self.kind).update_limit) else { return };
        let count: u32 = blocks.iter().filter(|it| it.kind == kind).map(|it| it.live.count_ones()).sum();
        if count <= UpdateLimit::FREE_OBJECTS {
            return blocks
                .iter_mut()
                .filter(|it| it.kind == kind)
                .for_each(|it| it.released = std::mem::take(&mut it.held_back));
        }
        self.objects
            .resize(blocks.iter().filter(|it| it.kind == kind).count(), [QueuedObject::default(); SLOTS]);
        for (block, objects) in blocks.iter_mut().filter(|it| it.kind == kind).zip(&mut self.objects) {
            slots(block.spawned).for_each(|slot| objects[slot] = QueuedObject::default());
            block.held_back = (block.held_back | block.changed) & block.live & !block.spawned;
            for slot in slots(block.changed & block.live) {
                let newest = history.nth(block.entries[slot].track as usize).newest();
                objects[slot].weight = newest.and_then(|it| it.words).map_or(0.0, &limit.weight);
            }
            for slot in slots(block.held_back) {
                objects[slot].priority += objects[slot].weight.max(objects[slot].sent_weight).max(1.0);
            }
        }
        self.credit = self.credit.fract() + limit.per_second * seconds.min(1.0);
        for _ in 0..self.credit as u32 {
            let of_type = blocks.iter_mut().filter(|it| it.kind == kind).zip(&mut self.objects);
            let firsts = of_type.filter_map(|(block, objects)| {
                let slot = slots(block.held_back)
                    .max_by(|a, b| objects[*a].priority.total_cmp(&objects[*b].priority))?;
                Some((block, slot, &mut objects[slot]))
            });
            let Some((block, slot, object)) = firsts.max_by(|a, b| a.2.priority.total_cmp(&b.2.priority))
            else {
                break;
            };
            (block.held_back, block.released) = (block.held_back ^ 1 << slot, block.released | 1 << slot);
            (object.sent_weight, object.priority) = (object.weight, 0.0);
        }
    }
}
