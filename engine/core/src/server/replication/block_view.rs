//! One client's view of one block: which objects it may see, and which it still needs.

use super::baselines::AckedBaselines;
use super::object_block::ObjectBlock;
use super::tick_state::TickState;
use super::tombstones::Tombstones;
use crate::state::interest::{Cells, ClientInterest};
use crate::wire::item::{Ages, ChunkHeader};
use crate::wire::mask::{self, Mask, SLOTS, slots};
use crate::{Tick, TickRate};

/// What a view keeps for each object.
#[derive(Clone, Copy, Default)]
pub(super) struct ObjectView {
    /// When it came into view. Acknowledgements from before that are ignored.
    entered_at: Tick,
    /// Its baseline, while it is in `has_own_baseline`.
    rested_until: Tick,
    /// While it is `deferred`: since when the budget has held it back, and the priority that it has accumulated.
    pub deferred_since: Tick,
    pub priority: f32,
}

/// How much work a block is for a client. It is kept apart from the view, so that a block that is no work is not read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockStatus {
    /// Nothing in it is near or is the client's. The view is then not even told of new objects.
    Distant,
    NothingToSend,
    Sending,
}

impl BlockStatus {
    /// Whether the view of `block` needs no update for this snapshot.
    #[inline]
    pub fn stays(self, block: &ObjectBlock, interest: &ClientInterest<'_>, change: ViewChange) -> bool {
        let is_in_grid = block.cells.is_some();
        match self {
            Self::Distant => {
                let is_own = |slot: usize| block.entries[slot].owner == Some(interest.player);
                is_in_grid
                    && !change.is_new
                    && !block.may_touch(interest.sector.cells)
                    && !slots(block.reclassified).any(is_own)
            }
            Self::NothingToSend => {
                block.changed | block.gone | block.released == 0
                    && !(change.is_new || block.has_filter || is_in_grid && change.has_moved)
            }
            Self::Sending => false,
        }
    }
}

/// How a client's view differs from that of the previous snapshot.
#[derive(Clone, Copy)]
pub(super) struct ViewChange {
    /// It is the first, or it is of other groups.
    pub is_new: bool,
    pub has_moved: bool,
}

#[derive(Default)]
pub(super) struct BlockView {
    pub in_view: Mask,
    /// Objects whose current state the client has acknowledged.
    up_to_date: Mask,
    /// Objects that the client owns, that it predicts if it sees them, and that are in one of its groups.
    pub owned: Mask,
    predicts: Mask,
    in_group: Mask,
    /// Objects that came into view, as opposed to spawning in it.
    entered: Mask,
    /// Objects that the client may have heard of. Only these get a tombstone, which would otherwise reveal an id.
    announced: Mask,
    /// Objects sent, and objects acknowledged, since they came into view.
    pub sent: Mask,
    pub acked: Mask,
    pub sent_since_change: Mask,
    /// Objects that the budget has left out.
    pub deferred: Mask,
    /// Objects that changed after a rest, and that their type's update limit holds back. Each has a baseline of its
    /// own, and so many would slow `baselines` down.
    has_own_baseline: Mask,
    baselines: AckedBaselines,
    /// When an object last came into view.
    last_entry: Tick,
    /// By slot. Empty until an object has been in view.
    pub objects: Vec<ObjectView>,
}

impl BlockView {
    /// Whether the object has been in view since `tick` or before, and has been sent at all.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent_by(&self, slot: usize, tick: Tick) -> bool {
        self.sent >> slot & 1 == 1 && self.objects[slot].entered_at <= tick
    }

    pub fn prefetch_baselines(&self) {
        self.baselines.prefetch();
    }

    /// Notes that the client has the objects of `mask` at `tick`. Call it before this snapshot's [`Self::update`].
    pub fn acknowledge(&mut self, block: &ObjectBlock, mask: Mask, tick: Tick, rate: TickRate) {
        let mut mask = mask & self.in_view & !self.up_to_date & !self.has_own_baseline;
        if tick < self.last_entry {
            mask = mask::filter(mask, |slot| tick >= self.objects[slot].entered_at);
        }
        self.acked |= mask;
        self.baselines.acknowledge(mask, tick, rate.hz() / 10);
        let resting = mask & block.live & !block.changed_twice & !self.predicts;
        self.up_to_date |= mask::filter(resting, |slot| block.entries[slot].previous_change_at <= tick);
    }

    /// Updates the view for this snapshot.
    #[inline]
    pub fn update(
        &mut self,
        block: &ObjectBlock,
        shared: &TickState<'_>,
        (interest, change): (&ClientInterest<'_>, ViewChange),
        tombstones: &mut Tombstones,
    ) -> BlockStatus {
        let reclassified = block.live & if change.is_new { Mask::MAX } else { block.reclassified };
        if reclassified != 0 {
            self.classify(reclassified, block, interest);
        }
        let has_moved = block.cells.is_some() && (change.has_moved || block.moved != 0);
        if reclassified | block.gone != 0 || has_moved || block.has_filter {
            let seen = self.visible(block, shared, interest);
            if seen != self.in_view {
                self.remove(self.in_view & !seen, block, shared.tick, tombstones);
                self.add(seen & !self.in_view, block, shared.tick, tombstones);
            }
        }

        // An object that starts moving takes the previous snapshot as its baseline. The baseline is then recent
        // however long the object was at rest, and the client learns when to start interpolating.
        let (previous, woken) =
            (shared.objects.previous, self.up_to_date & (block.changed | self.predicted()));
        let held_back = block.held_back & !self.owned & !self.predicts;
        self.up_to_date &= !woken;
        self.has_own_baseline |= woken & held_back;
        slots(woken & held_back).for_each(|slot| self.objects[slot].rested_until = previous);
        self.baselines.forget(self.up_to_date | self.has_own_baseline);
        if woken & !held_back != 0 {
            let lacking = woken & !held_back & !self.baselines.newest_at(previous);
            self.baselines.forget(lacking);
            self.baselines.acknowledge(lacking, previous, 0);
        }
        for slot in slots(self.has_own_baseline & !held_back) {
            self.baselines.acknowledge(1 << slot, self.objects[slot].rested_until, 0);
        }
        self.has_own_baseline &= held_back;
        self.sent_since_change &= !block.changed;
        self.deferred &= self.outdated(block);
        match self.outdated(block) | self.predicted() {
            _ if self.in_view | self.owned & block.live == 0
                && block.cells.is_some()
                && !block.may_touch(interest.sector.cells) =>
            {
                BlockStatus::Distant
            }
            0 => BlockStatus::NothingToSend,
            _ => BlockStatus::Sending,
        }
    }

    fn classify(&mut self, objects: Mask, block: &ObjectBlock, interest: &ClientInterest<'_>) {
        let (mut owned, mut predicts, mut in_group) = (0, 0, 0);
        for slot in slots(objects) {
            let entry = &block.entries[slot];
            owned |= Mask::from(entry.owner == Some(interest.player)) << slot;
            predicts |= Mask::from(entry.prediction.includes(interest.player, entry.owner)) << slot;
            in_group |= Mask::from(interest.shares_group(&entry.placement.sector)) << slot;
        }
        self.owned = self.owned & !objects | owned;
        self.predicts = self.predicts & !objects | predicts;
        self.in_group = self.in_group & !objects | in_group;
    }

    /// Distance does not matter for what the client owns.
    fn visible(&self, block: &ObjectBlock, shared: &TickState<'_>, interest: &ClientInterest<'_>) -> Mask {
        let mut near = block.touching(interest.sector.cells) | self.owned & block.live;
        if self.in_view & !near != 0 {
            near |= self.in_view & block.touching(interest.sector.cells.map(Cells::with_slack));
        }
        if block.has_filter {
            let audience = &shared.schema.object_type(block.kind).audience;
            let passes = |slot: usize| interest.passes(audience, shared.state_of(&block.entries[slot]));
            return mask::filter(near & self.in_group, passes);
        }
        near & self.in_group
    }

    fn remove(&mut self, removed: Mask, block: &ObjectBlock, tick: Tick, tombstones: &mut Tombstones) {
        for slot in slots(removed & self.announced) {
            let (entry, left_view) = (&block.entries[slot], block.gone >> slot & 1 == 0);
            tombstones.add(entry.id, if left_view { tick } else { entry.changed_at }, left_view);
        }
        for mask in [
            &mut self.in_view,
            &mut self.entered,
            &mut self.announced,
            &mut self.sent,
            &mut self.acked,
            &mut self.sent_since_change,
            &mut self.up_to_date,
            &mut self.deferred,
            &mut self.has_own_baseline,
        ] {
            *mask &= !removed;
        }
        self.baselines.forget(removed);
    }

    fn add(&mut self, added: Mask, block: &ObjectBlock, tick: Tick, tombstones: &mut Tombstones) {
        if added != 0 && self.objects.is_empty() {
            (self.objects, self.baselines) = (vec![ObjectView::default(); SLOTS], AckedBaselines::new());
        }
        for slot in slots(added) {
            self.announced |= Mask::from(tombstones.cancel(block.entries[slot].id)) << slot;
            (self.objects[slot].entered_at, self.last_entry) = (tick, tick);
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

    pub fn predicted(&self) -> Mask {
        self.in_view & self.predicts
    }

    /// Objects whose state the client lacks and is due, apart from predicted ones, which are in every snapshot.
    pub fn outdated(&self, block: &ObjectBlock) -> Mask {
        self.in_view & !self.up_to_date & !self.predicts & !(block.held_back & self.acked & !self.owned)
    }

    /// Those of [`Self::outdated`] that are the client's own or in `cells`.
    pub fn outdated_within(&self, block: &ObjectBlock, cells: Option<Cells>) -> Mask {
        match self.outdated(block) {
            0 => 0,
            outdated => outdated & (block.touching(cells) | self.owned),
        }
    }

    /// Splits `mask` into chunks, whose objects have the same baselines and flags.
    pub fn chunks(&self, block: u32, mask: Mask, shared: &TickState<'_>, mut chunk: impl FnMut(ChunkHeader)) {
        let max_age = shared.objects.blocks[block as usize].baseline_ticks;
        self.baselines.split(mask, shared.tick, max_age, |mask, ages| {
            let entered = if ages == Ages::NONE { self.entered } else { 0 };
            for (is_owned, mask) in [(true, mask & self.owned), (false, mask & !self.owned)] {
                for (has_entered, mask) in [(true, mask & entered), (false, mask & !entered)] {
                    if mask != 0 {
                        chunk(ChunkHeader { block, mask, ages, is_owned, has_entered });
                    }
                }
            }
        });
    }

    pub fn note_sent(&mut self, mask: Mask) {
        (self.announced, self.sent, self.sent_since_change) =
            (self.announced | mask, self.sent | mask, self.sent_since_change | mask);
        self.deferred &= !mask;
    }
}
