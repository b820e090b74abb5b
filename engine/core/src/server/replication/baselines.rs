//! The baselines that a client has acknowledged for one block's objects. Objects that are sent together are
//! acknowledged together, so a few groups usually cover the block.

use crate::Tick;
use crate::primitives::prefetch::prefetch;
use crate::wire::item::{Ages, MAX_BASELINES};
use crate::wire::mask::Mask;

/// Newest first. No snapshot has tick 0, so that marks the unused entries.
type Ticks = [Tick; MAX_BASELINES];
const UNUSED: Tick = Tick(0);

struct BaselineGroup {
    mask: Mask,
    ticks: Ticks,
}

#[derive(Default)]
pub(super) struct AckedBaselines {
    /// The objects that have any.
    covered: Mask,
    /// Newest first. No two share a slot or have the same ticks.
    groups: Vec<BaselineGroup>,
}

/// Baselines more than `max_gap` ticks apart extrapolate badly, so the older ones are dropped.
fn with_tick(ticks @ [first, second, third]: Ticks, tick: Tick, max_gap: u32) -> Ticks {
    let [first, second, third] = match tick {
        _ if tick > first => [tick, first, second],
        _ if tick < first && tick > second => [first, tick, second],
        _ if tick < second && tick > third => [first, second, tick],
        _ => return ticks,
    };
    let if_near =
        |newer: Tick, older| if newer != UNUSED && newer.since(older) <= max_gap { older } else { UNUSED };
    let second = if_near(first, second);
    [first, second, if_near(second, third)]
}

impl AckedBaselines {
    pub fn new() -> Self {
        Self { covered: 0, groups: Vec::with_capacity(24) }
    }

    pub fn prefetch(&self) {
        prefetch(&self.groups[..]);
    }

    pub fn forget(&mut self, mask: Mask) {
        if mask & self.covered != 0 {
            self.covered &= !mask;
            self.groups.retain_mut(|group| {
                group.mask &= !mask;
                group.mask != 0
            });
        }
    }

    /// The objects whose newest acknowledged state is from `tick`, which no baseline is newer than.
    pub fn newest_at(&self, tick: Tick) -> Mask {
        self.groups.iter().take_while(|group| group.ticks[0] == tick).fold(0, |mask, group| mask | group.mask)
    }

    pub fn acknowledge(&mut self, mask: Mask, tick: Tick, max_gap: u32) {
        for index in 0..self.groups.len() {
            let group = &mut self.groups[index];
            let shared = group.mask & mask;
            if shared == group.mask {
                group.ticks = with_tick(group.ticks, tick, max_gap);
            } else if shared != 0 {
                let ticks = with_tick(group.ticks, tick, max_gap);
                group.mask ^= shared;
                self.groups.push(BaselineGroup { mask: shared, ticks });
            }
        }
        if mask & !self.covered != 0 {
            self.groups.push(BaselineGroup { mask: mask & !self.covered, ticks: [tick, UNUSED, UNUSED] });
            self.covered |= mask;
        }
        if !self.groups.is_sorted_by(|newer, older| newer.ticks > older.ticks) {
            self.groups.sort_unstable_by_key(|group| std::cmp::Reverse(group.ticks));
            self.groups.dedup_by(|repeat, kept| {
                kept.mask |= if kept.ticks == repeat.ticks { repeat.mask } else { 0 };
                kept.ticks == repeat.ticks
            });
        }
    }

    /// Splits `mask` into sets with the same baselines, ignoring those more than `max_age` before `tick`.
    pub fn split(&self, mask: Mask, tick: Tick, max_age: u32, mut part: impl FnMut(Mask, Ages)) {
        let age =
            |it: Tick| if it != UNUSED && tick.since(it) <= max_age { tick.since(it) as u16 } else { 0 };
        let mut rest = mask;
        for group in self.groups.iter().filter(|it| it.mask & mask != 0 && age(it.ticks[0]) != 0) {
            part(group.mask & mask, Ages(group.ticks.map(age)));
            rest &= !group.mask;
        }
        if rest != 0 {
            part(rest, Ages::NONE);
        }
    }
}
