//! One client's view of one block: which objects it may see, and which it still needs.

use super::baselines::AckedBaselines;
use super::object_index::ObjectBlock;
use super::tick_state::TickState;
use super::tombstones::Tombstones;
use crate::state::interest::{ClientInterest, Relation};
use crate::wire::item::ChunkHeader;
use crate::wire::mask::{self, Mask, SLOTS, slots};
use crate::wire::snapshot::BASELINE_SECONDS;
use crate::{Tick, TickRate};

/// Since when the budget has held an object back, and the priority that it has accumulated.
#[derive(Clone, Copy, Default)]
pub(super) struct DeferredObject {
    pub since: Tick,
    pub priority: f32,
}

#[derive(Default)]
pub(super) struct BlockView {
    pub in_view: Mask,
    owned: Mask,
    pub predicted: Mask,
    /// Objects that came into view, as opposed to spawning in it.
    entered: Mask,
    /// Objects that the client may have heard of. Only these get a tombstone, which would otherwise reveal an id.
    announced: Mask,
    /// Objects sent since they came into view.
    pub sent: Mask,
    pub sent_since_change: Mask,
    /// Objects whose current state the client has acknowledged.
    up_to_date: Mask,
    baselines: AckedBaselines,
    /// When each came into view, and the latest such tick. Acknowledgements from before that are ignored.
    entered_at: Vec<Tick>,
    last_entry: Tick,
    /// Objects whose entry in `deferred_objects` is in use.
    pub deferred: Mask,
    pub deferred_objects: Vec<DeferredObject>,
}

impl BlockView {
    pub fn new() -> Self {
        let (entered_at, deferred_objects) = (vec![Tick(0); SLOTS], vec![DeferredObject::default(); SLOTS]);
        Self { baselines: AckedBaselines::new(), entered_at, deferred_objects, ..Self::default() }
    }

    /// Whether the object has been in view since `tick` or before, and has been sent at all.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent_by(&self, slot: usize, tick: Tick) -> bool {
        self.entered_at[slot] <= tick && self.sent >> slot & 1 == 1
    }

    /// Notes that the client has the objects of `mask` at `tick`. Call it before this snapshot's [`Self::update`].
    pub fn acknowledge(&mut self, block: &ObjectBlock, mask: Mask, tick: Tick, rate: TickRate) {
        let mut mask = mask & self.in_view & !self.up_to_date;
        if tick < self.last_entry {
            mask = mask::filter(mask, |slot| tick >= self.entered_at[slot]);
        }
        self.baselines.acknowledge(mask, tick, rate.hz() / 10);
        let resting = mask & block.live & !block.changed_twice & !self.predicted;
        self.up_to_date |= mask::filter(resting, |slot| block.entries[slot].held_since <= tick);
    }

    /// Updates the view for this snapshot. Unless the viewer `has_moved`, only objects that changed are tested again.
    pub fn update(
        &mut self,
        block: &ObjectBlock,
        shared: &TickState<'_>,
        interest: &ClientInterest<'_>,
        has_moved: bool,
        tombstones: &mut Tombstones,
    ) {
        let audience = &shared.schema.object_type(block.kind).audience;
        let recheck = if has_moved || audience.filter.is_some() { block.live } else { block.reclassified };
        if recheck | block.gone != 0 {
            let (mut seen, mut owned, mut predicted) = (0, 0, 0);
            for slot in slots(recheck) {
                let entry = &block.entries[slot];
                let relation = match self.in_view >> slot & 1 {
                    _ if entry.owner == Some(interest.player) => Relation::Owner,
                    1 => Relation::InView,
                    _ => Relation::None,
                };
                if interest.covers(&entry.placement.sector, relation)
                    && (audience.filter.is_none() || interest.passes(audience, shared.state_of(entry)))
                {
                    seen |= 1 << slot;
                    owned |= Mask::from(relation == Relation::Owner) << slot;
                    predicted |= Mask::from(entry.prediction.includes(interest.player, entry.owner)) << slot;
                }
            }
            self.remove(self.in_view & (block.gone | recheck & !seen), block, shared.tick, tombstones);
            self.add(seen & !self.in_view, block, shared.tick, tombstones);
            (self.owned, self.predicted) =
                (self.owned & !recheck | owned, self.predicted & !recheck | predicted);
        }

        // An object that starts moving takes the previous snapshot as its baseline. The baseline is then recent
        // however long the object was at rest, and the client learns when to start interpolating.
        let (previous, awake) = (shared.objects.previous, block.changed | self.predicted);
        if self.up_to_date != 0 {
            let woken = self.up_to_date & awake & !self.baselines.newest_at(previous);
            self.up_to_date &= !awake;
            self.baselines.forget(woken | self.up_to_date);
            if woken != 0 {
                self.baselines.acknowledge(woken, previous, 0);
            }
        }
        self.sent_since_change &= !block.changed;
        self.deferred &= self.outdated();
    }

    fn remove(&mut self, removed: Mask, block: &ObjectBlock, tick: Tick, tombstones: &mut Tombstones) {
        for slot in slots(removed & self.announced) {
            let (entry, left_view) = (&block.entries[slot], block.gone >> slot & 1 == 0);
            tombstones.add(entry.id, if left_view { tick } else { entry.changed_at }, left_view);
        }
        let Self { in_view, owned, predicted, entered, announced, sent, .. } = self;
        let others = [&mut self.sent_since_change, &mut self.up_to_date, &mut self.deferred];
        for mask in [in_view, owned, predicted, entered, announced, sent].into_iter().chain(others) {
            *mask &= !removed;
        }
        self.baselines.forget(removed);
    }

    fn add(&mut self, added: Mask, block: &ObjectBlock, tick: Tick, tombstones: &mut Tombstones) {
        for slot in slots(added) {
            self.announced |= Mask::from(tombstones.cancel(block.entries[slot].id)) << slot;
            (self.entered_at[slot], self.last_entry) = (tick, tick);
        }
        self.in_view |= added;
        self.entered |= added & !block.spawned;
    }

    /// Notes that the client knows this id, as an object of another type. Returns false if the object is not in view.
    pub fn mark_announced(&mut self, slot: usize) -> bool {
        self.announced |= self.in_view & 1 << slot;
        self.in_view >> slot & 1 == 1
    }

    /// For a client's first snapshot, in which nothing counts as newly spawned.
    pub fn mark_all_entered(&mut self) {
        self.entered = self.in_view;
    }

    /// Objects whose state the client lacks, apart from predicted ones, which are in every snapshot.
    pub fn outdated(&self) -> Mask {
        self.in_view & !self.up_to_date & !self.predicted
    }

    /// Splits `mask` into chunks, whose objects have the same baselines and flags.
    pub fn chunks(&self, block: u32, mask: Mask, shared: &TickState<'_>, mut chunk: impl FnMut(ChunkHeader)) {
        self.baselines.split(
            mask,
            shared.tick,
            BASELINE_SECONDS * shared.info.tick_rate.hz(),
            |mask, ages| {
                let entered = if ages.is_empty() { self.entered } else { 0 };
                for (is_owned, mask) in [(true, mask & self.owned), (false, mask & !self.owned)] {
                    for (has_entered, mask) in [(true, mask & entered), (false, mask & !entered)] {
                        if mask != 0 {
                            chunk(ChunkHeader { block, mask, ages: ages.clone(), is_owned, has_entered });
                        }
                    }
                }
            },
        );
    }

    pub fn note_sent(&mut self, mask: Mask) {
        (self.announced, self.sent, self.sent_since_change) =
            (self.announced | mask, self.sent | mask, self.sent_since_change | mask);
        self.deferred &= !mask;
    }
}
