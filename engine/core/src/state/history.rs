//! Past states, object by object. One structure serves delta baselines, rollback and interpolation.

use super::schema::{BASELINE_SECONDS, TypeIndex, TypeInfo};
use super::slots::INITIAL_CAPACITY;
pub(crate) use super::track::{Sample, Track};
use crate::primitives::prefetch::prefetch;
use crate::{NetId, Schema, Tick, TickRate};

/// Unused tracks of one type, so that spawning and despawning allocate nothing.
#[derive(Clone, Debug, Default)]
struct TrackPool {
    #[expect(clippy::vec_box, reason = "the boxes are what is reused")]
    tracks: Vec<Box<Track>>,
    /// The most samples that a track of this type has needed. Every pooled track has that capacity.
    samples: usize,
    allocated: usize,
    /// The most that were in use at once since the last [`Self::shrink`].
    peak: usize,
}

impl TrackPool {
    /// Past this many, tracks start small and are not pooled, since most of so many objects are at rest.
    const MAX_TRACKS: usize = 512;

    fn make(kind: TypeIndex, stride: usize, samples: usize) -> Box<Track> {
        let mut track = Box::<Track>::default();
        track.set_kind(kind, stride);
        track.reset(samples);
        track
    }

    /// Doubles the pool, which leaves a margin over the most objects so far.
    fn grow(&mut self, kind: TypeIndex, stride: usize) {
        let count = self.allocated.max(INITIAL_CAPACITY);
        self.allocated += count;
        self.tracks.reserve_exact(self.allocated);
        self.tracks.extend((0..count).map(|_| Self::make(kind, stride, self.samples)));
    }

    fn take(&mut self, kind: TypeIndex, stride: usize) -> Box<Track> {
        if self.tracks.is_empty() && self.allocated < Self::MAX_TRACKS {
            self.grow(kind, stride);
        }
        let track = self.tracks.pop().unwrap_or_else(|| Self::make(kind, stride, 0));
        self.peak = self.peak.max(self.in_use());
        track
    }

    fn in_use(&self) -> usize {
        self.allocated - self.tracks.len()
    }

    /// Undoes the doublings that the peak did not need.
    fn shrink(&mut self) {
        let in_use = self.in_use();
        self.allocated = self.allocated.min(self.peak.next_power_of_two().max(INITIAL_CAPACITY));
        self.tracks.truncate(self.allocated - in_use);
        self.peak = in_use;
    }

    fn release(&mut self, mut track: Box<Track>) {
        if track.capacity() > self.samples {
            self.samples = track.capacity();
            self.tracks.iter_mut().for_each(|spare| spare.reset(self.samples));
        }
        if self.tracks.len() < self.allocated {
            track.reset(self.samples);
            self.tracks.push(track);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// In id order.
    tracks: Vec<(NetId, Box<Track>)>,
    /// By type. They trade memory for ticks without allocations, which only a server needs.
    pools: Vec<TrackPool>,
}

impl History {
    /// For a server. A type's first objects, or a burst of changes, then allocate nothing in mid-match.
    pub fn preallocated(schema: &Schema) -> Self {
        let filled_pool = |(kind, info): (TypeIndex, &TypeInfo)| {
            let mut pool = TrackPool { samples: 32, ..TrackPool::default() };
            pool.grow(kind, info.stride());
            pool
        };
        Self { tracks: Vec::new(), pools: (0..).zip(&schema.objects).map(filled_pool).collect() }
    }

    /// Frees the pooled tracks that have not been needed since the last call.
    pub fn shrink_pools(&mut self) {
        self.pools.iter_mut().for_each(TrackPool::shrink);
    }

    fn find(&self, id: NetId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&id, |(id, _)| *id)
    }

    pub fn get(&self, id: NetId) -> Option<&Track> {
        Some(self.nth(self.find(id).ok()?))
    }

    /// The track at `index` of [`iter`](Self::iter).
    pub fn nth(&self, index: usize) -> &Track {
        &self.tracks[index].1
    }

    pub fn get_mut(&mut self, id: NetId) -> Option<&mut Track> {
        let index = self.find(id).ok()?;
        Some(&mut self.tracks[index].1)
    }

    pub fn words_at(&self, id: NetId, tick: Tick) -> Option<&[i32]> {
        self.get(id)?.words_at(tick)
    }

    fn get_or_add(&mut self, id: NetId, kind: TypeIndex, stride: usize) -> &mut Track {
        let index = self.find(id).unwrap_or_else(|index| {
            let track = match self.pools.get_mut(usize::from(kind)) {
                Some(pool) => pool.take(kind, stride),
                None => TrackPool::make(kind, stride, 0),
            };
            self.tracks.insert(index, (id, track));
            index
        });
        &mut self.tracks[index].1
    }

    /// The track of `id`, without any states that it had as another type.
    pub fn track(&mut self, id: NetId, kind: TypeIndex, stride: usize) -> &mut Track {
        let track = self.get_or_add(id, kind, stride);
        track.set_kind(kind, stride);
        track
    }

    /// Records that `id` was gone from `since` through `until`, whether or not it is known yet.
    pub fn mark_gone(&mut self, id: NetId, since: Tick, until: Tick, left_view: bool) {
        let track = self.get_or_add(id, 0, 0);
        track.insert(since, None);
        track.hold_until(until);
        track.set_by_interest(since, left_view);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (NetId, &Track)> {
        self.tracks.iter().map(|(id, track)| (*id, &**track))
    }

    /// The objects that exist at `tick`, in id order.
    pub fn states_at(&self, tick: Tick) -> impl Iterator<Item = (NetId, TypeIndex, &[i32])> {
        self.iter().filter_map(move |(id, track)| Some((id, track.kind, track.words_at(tick)?)))
    }

    pub fn prefetch_newest(&self) {
        self.tracks.iter().for_each(|(_, track)| prefetch(&**track));
        self.tracks.iter().for_each(|(_, track)| track.prefetch_newest());
    }

    /// Ends the recording of `tick`: what was not recorded at it has been despawned.
    pub fn close_tick(&mut self, tick: Tick) {
        self.tracks.iter_mut().for_each(|(_, track)| track.close_tick(tick));
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.release_tracks(|track| !track.forget_before(tick));
    }

    /// As [`Self::forget_before`], but a type whose baselines live longer than usual keeps that much more of the objects
    /// that still exist.
    pub fn forget_baselines_before(&mut self, tick: Tick, schema: &Schema, rate: TickRate) {
        let extra_seconds = |kind| schema.object_type(kind).baseline_seconds() - BASELINE_SECONDS;
        self.release_tracks(|track| {
            track.is_gone_by(tick) || !track.forget_before(tick - extra_seconds(track.kind) * rate.hz())
        });
    }

    pub fn clear(&mut self) {
        self.release_tracks(|_| true);
    }

    fn release_tracks(&mut self, mut is_done: impl FnMut(&mut Track) -> bool) {
        for (_, track) in self.tracks.extract_if(.., |(_, track)| is_done(track)) {
            if let Some(pool) = self.pools.get_mut(usize::from(track.kind)) {
                pool.release(track);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn come_and_go(history: &mut History, objects: u32) {
        for root in 0..objects {
            history.track(NetId { root, path: 0 }, 0, 1).record(Tick(1), Some(&[7]));
        }
        history.close_tick(Tick(2));
        history.forget_before(Tick(3));
    }

    #[test]
    fn a_clients_history_keeps_nothing_of_objects_that_have_gone() {
        let mut history = History::default();
        come_and_go(&mut history, 20);
        assert_eq!((history.iter().len(), history.pools.len()), (0, 0));
    }

    #[test]
    fn a_servers_pool_shrinks_to_what_was_needed_since_it_last_shrank() {
        let mut history = History { pools: vec![TrackPool::default()], ..History::default() };
        for (objects, pooled) in [(100, 128), (100, 128), (20, 32), (600, 512), (0, 8)] {
            come_and_go(&mut history, objects);
            history.shrink_pools();
            assert_eq!(history.pools[0].tracks.len(), pooled, "after {objects}");
        }
    }
}
