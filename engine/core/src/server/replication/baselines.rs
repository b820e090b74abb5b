//! The baselines that a client has acknowledged for one block's objects. Objects that are sent together are
//! acknowledged together, so a few groups usually cover the block.

use crate::Tick;
use crate::wire::item::{Ages, MAX_BASELINES};
use crate::wire::mask::Mask;
use arrayvec::ArrayVec;

struct BaselineGroup {
    mask: Mask,
    /// Newest first, and never empty.
    ticks: ArrayVec<Tick, MAX_BASELINES>,
}

/// No two groups share a slot or have the same ticks.
#[derive(Default)]
pub(super) struct AckedBaselines(Vec<BaselineGroup>);

impl AckedBaselines {
    pub fn new() -> Self {
        Self(Vec::with_capacity(24))
    }

    pub fn forget(&mut self, mask: Mask) {
        if mask != 0 {
            self.0.retain_mut(|group| {
                group.mask &= !mask;
                group.mask != 0
            });
        }
    }

    /// The objects whose newest acknowledged state is from `tick`.
    pub fn newest_at(&self, tick: Tick) -> Mask {
        self.0.iter().filter(|group| group.ticks[0] == tick).fold(0, |mask, group| mask | group.mask)
    }

    /// Baselines more than `max_gap` ticks apart extrapolate badly, so the older ones are dropped.
    pub fn acknowledge(&mut self, mask: Mask, tick: Tick, max_gap: u32) {
        let mut ungrouped = mask;
        for index in 0..self.0.len() {
            let group = &mut self.0[index];
            let (shared, at) = (group.mask & mask, group.ticks.partition_point(|newer| *newer > tick));
            ungrouped &= !shared;
            if shared == 0 || at == MAX_BASELINES || group.ticks.get(at) == Some(&tick) {
                continue;
            }
            let mut ticks = group.ticks.clone();
            ticks.truncate(MAX_BASELINES - 1);
            ticks.insert(at, tick);
            ticks.truncate(1 + ticks.windows(2).take_while(|pair| pair[0].since(pair[1]) <= max_gap).count());
            if shared == group.mask {
                group.ticks = ticks;
            } else {
                group.mask ^= shared;
                self.0.push(BaselineGroup { mask: shared, ticks });
            }
        }
        if ungrouped != 0 {
            self.0.push(BaselineGroup { mask: ungrouped, ticks: [tick].into_iter().collect() });
        }
        if self.0.len() > 1 {
            self.0.sort_unstable_by(|first, second| second.ticks.cmp(&first.ticks));
            self.0.dedup_by(|repeat, kept| {
                kept.mask |= if kept.ticks == repeat.ticks { repeat.mask } else { 0 };
                kept.ticks == repeat.ticks
            });
        }
    }

    /// Splits `mask` into sets with the same baselines, ignoring those more than `max_age` before `tick`.
    pub fn split(&self, mask: Mask, tick: Tick, max_age: u32, mut part: impl FnMut(Mask, Ages)) {
        let mut rest = mask;
        for group in self.0.iter().filter(|it| it.mask & mask != 0 && tick.since(it.ticks[0]) <= max_age) {
            let ages = group.ticks.iter().map(|it| tick.since(*it)).take_while(|age| *age <= max_age);
            part(group.mask & mask, ages.map(|age| age as u16).collect());
            rest &= !group.mask;
        }
        if rest != 0 {
            part(rest, Ages::new());
        }
    }
}
