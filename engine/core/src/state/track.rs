//! One object's past states. A state that does not change takes one sample, however long it lasts.

use super::schema::TypeIndex;
use crate::Tick;
use crate::primitives::prefetch::{prefetch, prefetch_end};

/// What an object was from `from` through `until`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample<'a> {
    pub from: Tick,
    pub until: Tick,
    /// `None` once the object is gone.
    pub words: Option<&'a [i32]>,
    /// On a client: whether it entered or left the view, rather than spawned or despawned.
    pub by_interest: bool,
}

#[derive(Clone, Copy, Debug)]
struct SampleSpan {
    from: Tick,
    until: Tick,
    gone: bool,
    by_interest: bool,
}

/// One object's samples, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    pub kind: TypeIndex,
    stride: usize,
    spans: Vec<SampleSpan>,
    words: Vec<i32>,
}

impl Track {
    #[inline]
    fn sample(&self, index: usize) -> Option<Sample<'_>> {
        let span = self.spans.get(index)?;
        let words = &self.words[index * self.stride..][..self.stride];
        Some(Sample {
            from: span.from,
            until: span.until,
            words: (!span.gone).then_some(words),
            by_interest: span.by_interest,
        })
    }

    #[inline]
    fn count_through(&self, tick: Tick) -> usize {
        let Some(last) = self.spans.last().filter(|last| last.from > tick) else { return self.spans.len() };
        // At most one sample begins at each tick, and exactly one if the object keeps moving, so try that first.
        let least = self.spans.len().saturating_sub(last.from.since(tick) as usize);
        match self.spans[least].from > tick {
            true => least,
            false => least + self.spans[least..].partition_point(|span| span.from <= tick),
        }
    }

    /// What recording the next tick reads and writes.
    #[inline]
    pub(super) fn prefetch_newest(&self) {
        prefetch_end(&self.spans, 1);
        prefetch_end(&self.words, self.stride);
    }

    /// The sample that is `count` before the newest, which for a moving object is that of so many ticks ago.
    #[inline]
    pub fn prefetch_back(&self, count: usize) {
        if let Some(index) = self.spans.len().checked_sub(1 + count) {
            prefetch(&self.spans[index]);
            prefetch(&self.words[index * self.stride..][..self.stride]);
        }
    }

    /// The newest sample that began at or before `tick`.
    #[inline]
    pub fn at(&self, tick: Tick) -> Option<Sample<'_>> {
        self.sample(self.count_through(tick).checked_sub(1)?)
    }

    #[inline]
    pub fn words_at(&self, tick: Tick) -> Option<&[i32]> {
        self.at(tick)?.words
    }

    /// The oldest sample that began after `tick`.
    pub fn after(&self, tick: Tick) -> Option<Sample<'_>> {
        self.sample(self.count_through(tick))
    }

    #[inline]
    pub fn newest(&self) -> Option<Sample<'_>> {
        self.sample(self.spans.len().checked_sub(1)?)
    }

    /// The newest state through `tick`, even if the object had gone by then.
    pub fn last_words_through(&self, tick: Tick) -> Option<&[i32]> {
        self.sample(self.spans[..self.count_through(tick)].iter().rposition(|span| !span.gone)?)?.words
    }

    /// Sets [`Sample::by_interest`] of the sample at `tick`. Later samples inherit it.
    pub fn set_by_interest(&mut self, tick: Tick, by_interest: bool) {
        if let Some(index) = self.count_through(tick).checked_sub(1) {
            self.spans[index].by_interest = by_interest;
        }
    }

    /// Adds the state of the next tick, for a peer that knows every tick.
    pub fn record(&mut self, tick: Tick, words: Option<&[i32]>) {
        if self.newest().is_some_and(|newest| newest.words == words) {
            self.hold_until(tick);
        } else {
            self.insert(tick, words);
        }
    }

    /// Adds a state that may arrive out of order or twice.
    pub fn insert(&mut self, tick: Tick, words: Option<&[i32]>) {
        if self.at(tick).is_some_and(|known| known.until >= tick) {
            return;
        }
        let index = self.count_through(tick);
        let at = index * self.stride;
        if self.spans.len() == self.capacity() {
            // An object that moves usually keeps moving, so grow in a few large steps.
            self.spans.reserve_exact((3 * self.spans.len()).max(2));
        }
        self.words.reserve_exact(self.capacity() * self.stride - self.words.len());
        let end = self.words.len();
        self.words.resize(end + self.stride, 0);
        self.words.copy_within(at..end, at + self.stride);
        if let Some(words) = words {
            self.words[at..][..self.stride].copy_from_slice(words);
        }
        let by_interest = index > 0 && self.spans[index - 1].by_interest;
        self.spans.insert(index, SampleSpan { from: tick, until: tick, gone: words.is_none(), by_interest });
    }

    /// Extends the sample before `tick` through `tick`.
    pub fn hold_until(&mut self, tick: Tick) {
        if let Some(index) = self.count_through(tick).checked_sub(1) {
            self.spans[index].until = self.spans[index].until.max(tick);
        }
    }

    /// Keeps the sample in force at `tick` and all later ones. False if the object was gone by then.
    pub(super) fn forget_before(&mut self, tick: Tick) -> bool {
        let stale = self.count_through(tick).saturating_sub(1);
        // Dropping in bulk keeps the cost per tick constant.
        if stale * 2 >= self.spans.len() {
            self.spans.drain(..stale);
            self.words.drain(..stale * self.stride);
        }
        !self.is_gone_by(tick)
    }

    pub(super) fn is_gone_by(&self, tick: Tick) -> bool {
        self.spans.last().is_none_or(|last| last.gone && last.from <= tick)
    }

    /// Ends the recording of `tick`. If the object was not recorded at it, it has been despawned.
    pub(super) fn close_tick(&mut self, tick: Tick) {
        if self.spans.last().is_some_and(|last| !last.gone && last.until < tick) {
            self.insert(tick, None);
        }
    }

    /// Drops any states that it had as another type.
    pub(super) fn set_kind(&mut self, kind: TypeIndex, stride: usize) {
        if (self.kind, self.stride) != (kind, stride) {
            (self.kind, self.stride) = (kind, stride);
            self.spans.retain(|span| span.gone);
            self.words.resize(self.spans.len() * stride, 0);
        }
    }

    /// How many samples fit without allocating.
    pub(super) fn capacity(&self) -> usize {
        self.spans.capacity()
    }

    /// Empties it, with room for `samples`.
    pub(super) fn reset(&mut self, samples: usize) {
        self.spans.clear();
        self.words.clear();
        self.spans.reserve_exact(samples);
        self.words.reserve_exact(samples * self.stride);
    }
}
