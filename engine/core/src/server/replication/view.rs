//! What one client may see and is known to have of one block, and so what it needs.

use super::catalog::Block;
use super::cohorts::Cohorts;
use super::graves::Graves;
use super::source::Source;
use crate::interest::{Acquaintance, Lens};
use crate::wire::item::ChunkHead;
use crate::wire::mask::{self, Mask, SLOTS, slots};
use crate::wire::snapshot::BASELINE_SECONDS;
use crate::{Tick, TickRate};

/// How long an object has been held back by the budget.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    pub since: Tick,
    pub priority: f32,
}

#[derive(Clone)]
pub(super) struct BlockView {
    pub in_view: Mask,
    owned: Mask,
    pub predicted: Mask,
    /// Those that existed before they came into view.
    entered: Mask,
    /// Those that the client may have heard of. No other may be named to it, even as gone.
    named: Mask,
    /// Those sent since they came into view, and those sent since they last changed.
    pub sent: Mask,
    pub told: Mask,
    /// Those whose present state the client has acknowledged.
    settled: Mask,
    cohorts: Cohorts,
    /// When each came into view, and the latest of those. Acknowledgements of an earlier stay mean nothing.
    arrivals: Box<[Tick; SLOTS]>,
    last_arrival: Tick,
    /// Those whose `waits` are running.
    pub waiting: Mask,
    pub waits: Box<[Wait; SLOTS]>,
}

impl BlockView {
    pub fn new() -> Self {
        let (in_view, owned, predicted, entered, named, sent, told, settled, waiting) = Default::default();
        let (arrivals, waits) = (Box::new([Tick(0); SLOTS]), Box::new([Wait::default(); SLOTS]));
        let (cohorts, last_arrival) = (Cohorts::new(), Tick(0));
        Self {
            in_view,
            owned,
            predicted,
            entered,
            named,
            sent,
            told,
            settled,
            cohorts,
            arrivals,
            last_arrival,
            waiting,
            waits,
        }
    }

    /// Whether the object has been in view since `tick` or before, and has been sent at all.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent_by(&self, slot: usize, tick: Tick) -> bool {
        self.arrivals[slot] <= tick && self.sent >> slot & 1 == 1
    }

    /// The client has the objects of `mask` at `tick`. It comes before the snapshot's [`look`](Self::look).
    pub fn acknowledge(&mut self, block: &Block, mask: Mask, tick: Tick, rate: TickRate) {
        let mut mask = mask & self.in_view & !self.settled;
        if tick < self.last_arrival {
            mask = mask::filter(mask, |slot| tick >= self.arrivals[slot]);
        }
        self.cohorts.acknowledge(mask, tick, rate.hz() / 10);
        let resting = mask & block.live & !block.busy & !self.predicted;
        self.settled |= mask::filter(resting, |slot| block.entries[slot].held_since <= tick);
    }

    /// Brings the view up to the snapshot. Unless the lens `has_moved`, only what changed is looked at again.
    pub fn look(
        &mut self,
        block: &Block,
        source: &Source<'_>,
        lens: &Lens<'_>,
        has_moved: bool,
        graves: &mut Graves,
    ) {
        let audience = &source.schema.object_type(block.kind).audience;
        let doubtful = if has_moved || audience.filter.is_some() { block.live } else { block.reclassified };
        if doubtful | block.gone != 0 {
            let (mut seen, mut owned, mut predicted) = (0, 0, 0);
            for slot in slots(doubtful) {
                let entry = &block.entries[slot];
                let acquaintance = match self.in_view >> slot & 1 {
                    _ if entry.owner == Some(lens.player) => Acquaintance::Owner,
                    1 => Acquaintance::InView,
                    _ => Acquaintance::None,
                };
                if lens.reaches(&entry.placement.sector, acquaintance)
                    && (audience.filter.is_none() || lens.passes(audience, source.state_of(entry)))
                {
                    seen |= 1 << slot;
                    owned |= Mask::from(acquaintance == Acquaintance::Owner) << slot;
                    predicted |= Mask::from(entry.prediction.includes(lens.player, entry.owner)) << slot;
                }
            }
            self.lose(self.in_view & (block.gone | doubtful & !seen), block, source.tick, graves);
            self.gain(seen & !self.in_view, block, source.tick, graves);
            (self.owned, self.predicted) =
                (self.owned & !doubtful | owned, self.predicted & !doubtful | predicted);
        }

        // An object that wakes builds on the snapshot before. That keeps its baseline young however
        // long it rested, and tells the client when the movement began.
        let (previous, awake) = (source.catalog.previous, block.changed | self.predicted);
        if self.settled != 0 {
            let woken = self.settled & awake & !self.cohorts.newest_at(previous);
            self.settled &= !awake;
            self.cohorts.forget(woken | self.settled);
            if woken != 0 {
                self.cohorts.acknowledge(woken, previous, 0);
            }
        }
        self.told &= !block.changed;
        self.waiting &= self.wanted();
    }

    fn lose(&mut self, lost: Mask, block: &Block, tick: Tick, graves: &mut Graves) {
        for slot in slots(lost & self.named) {
            let (entry, left_view) = (&block.entries[slot], block.gone >> slot & 1 == 0);
            graves.dig(entry.id, if left_view { tick } else { entry.changed_at }, left_view);
        }
        let Self { in_view, owned, predicted, entered, named, sent, told, settled, waiting, .. } = self;
        for mask in [in_view, owned, predicted, entered, named, sent, told, settled, waiting] {
            *mask &= !lost;
        }
        self.cohorts.forget(lost);
    }

    fn gain(&mut self, gained: Mask, block: &Block, tick: Tick, graves: &mut Graves) {
        for slot in slots(gained) {
            self.named |= Mask::from(graves.fill_in(block.entries[slot].id)) << slot;
            (self.arrivals[slot], self.last_arrival) = (tick, tick);
        }
        self.in_view |= gained;
        self.entered |= gained & !block.born;
    }

    /// If the object is in view, notes that the client knows its id from another type's.
    pub fn adopt(&mut self, slot: usize) -> bool {
        self.named |= self.in_view & 1 << slot;
        self.in_view >> slot & 1 == 1
    }

    /// All that a client finds when it joins was there before it.
    pub fn note_first_look(&mut self) {
        self.entered = self.in_view;
    }

    /// What the client lacks, but for what it predicts, which goes in every snapshot.
    pub fn wanted(&self) -> Mask {
        self.in_view & !self.settled & !self.predicted
    }

    /// Splits `mask` into chunks.
    pub fn chunks(&self, block: u32, mask: Mask, source: &Source<'_>, mut chunk: impl FnMut(ChunkHead)) {
        self.cohorts.split(mask, source.tick, BASELINE_SECONDS * source.info.tick_rate.hz(), |mask, ages| {
            let entered = if ages.is_empty() { self.entered } else { 0 };
            for (is_owned, mask) in [(true, mask & self.owned), (false, mask & !self.owned)] {
                for (has_entered, mask) in [(true, mask & entered), (false, mask & !entered)] {
                    if mask != 0 {
                        chunk(ChunkHead { block, mask, ages: ages.clone(), is_owned, has_entered });
                    }
                }
            }
        });
    }

    pub fn note_sent(&mut self, mask: Mask) {
        (self.named, self.sent, self.told) = (self.named | mask, self.sent | mask, self.told | mask);
        self.waiting &= !mask;
    }
}
