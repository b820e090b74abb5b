//! Which states of one block's objects a client has acknowledged. Objects that travel together are
//! acknowledged together, so a few masks mostly say it all.

use crate::Tick;
use crate::coding::guess::{Ages, MAX_BASELINES};
use crate::wire::mask::Mask;
use arrayvec::ArrayVec;

#[derive(Clone)]
struct Cohort {
    mask: Mask,
    /// Newest first, and never empty.
    ticks: ArrayVec<Tick, MAX_BASELINES>,
}

/// No two share a slot or have the same ticks.
#[derive(Clone)]
pub(super) struct Cohorts(Vec<Cohort>);

impl Cohorts {
    pub fn new() -> Self {
        Self(Vec::with_capacity(24))
    }

    pub fn forget(&mut self, mask: Mask) {
        if mask != 0 {
            self.0.retain_mut(|cohort| {
                cohort.mask &= !mask;
                cohort.mask != 0
            });
        }
    }

    /// The objects whose newest acknowledged state is from `tick`.
    pub fn newest_at(&self, tick: Tick) -> Mask {
        self.0.iter().filter(|cohort| cohort.ticks[0] == tick).fold(0, |mask, cohort| mask | cohort.mask)
    }

    /// States more than `max_gap` ticks apart say little about a curve, so the older are let go.
    pub fn acknowledge(&mut self, mask: Mask, tick: Tick, max_gap: u32) {
        let mut strangers = mask;
        for index in 0..self.0.len() {
            let cohort = &mut self.0[index];
            let (shared, at) = (cohort.mask & mask, cohort.ticks.partition_point(|newer| *newer > tick));
            strangers &= !shared;
            if shared == 0 || at == MAX_BASELINES || cohort.ticks.get(at) == Some(&tick) {
                continue;
            }
            let mut ticks = cohort.ticks.clone();
            ticks.truncate(MAX_BASELINES - 1);
            ticks.insert(at, tick);
            ticks.truncate(1 + ticks.windows(2).take_while(|pair| pair[0].since(pair[1]) <= max_gap).count());
            if shared == cohort.mask {
                cohort.ticks = ticks;
            } else {
                cohort.mask ^= shared;
                self.0.push(Cohort { mask: shared, ticks });
            }
        }
        if strangers != 0 {
            self.0.push(Cohort { mask: strangers, ticks: [tick].into_iter().collect() });
        }
        if self.0.len() > 1 {
            self.0.sort_unstable_by(|first, second| second.ticks.cmp(&first.ticks));
            self.0.dedup_by(|repeat, kept| {
                kept.mask |= if kept.ticks == repeat.ticks { repeat.mask } else { 0 };
                kept.ticks == repeat.ticks
            });
        }
    }

    /// Splits `mask` by the baselines, at most `max_age` before `tick`, that its objects have.
    pub fn split(&self, mask: Mask, tick: Tick, max_age: u32, mut part: impl FnMut(Mask, Ages)) {
        let mut rest = mask;
        for cohort in self.0.iter().filter(|it| it.mask & mask != 0 && tick.since(it.ticks[0]) <= max_age) {
            let ages = cohort.ticks.iter().map(|it| tick.since(*it)).take_while(|age| *age <= max_age);
            part(cohort.mask & mask, ages.map(|age| age as u16).collect());
            rest &= !cohort.mask;
        }
        if rest != 0 {
            part(rest, Ages::new());
        }
    }
}
