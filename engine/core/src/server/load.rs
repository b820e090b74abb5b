//! How a server copes with ticks that take long. It has no clock or threads, so its driver decides.

use arrayvec::ArrayVec;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How many items a thread takes at a time.
const BATCH: usize = 8;
/// How many pointers deep an item is prefetched.
const PREFETCH_DEPTHS: usize = 3;

/// Threads that can help with a tick.
pub trait Workers: Send + Sync {
    /// How many threads work, with the caller's.
    fn threads(&self) -> usize;

    /// Calls `job` that many times, at once if threads are free, and returns when all are done. A panic reaches the caller.
    fn run(&self, job: &(dyn Fn() + Sync));
}

/// What a driver tells its server.
#[derive(Clone, Default)]
pub struct Load {
    /// Threads to write snapshots on. Each client is sent the same bytes with or without them.
    pub workers: Option<Arc<dyn Workers>>,
    /// How much of the snapshots to leave out, from 0 to [`Self::MAX_SHEDDING`].
    pub shedding: u32,
    /// How long a tick takes until its last packet has left.
    pub send_delay: Duration,
}

impl Load {
    /// At this level one snapshot in five is sent, but at least twelve a second.
    pub const MAX_SHEDDING: u32 = 6;

    /// How many threads work.
    pub fn threads(&self) -> usize {
        self.workers.as_ref().map_or(1, |workers| workers.threads().max(1))
    }
}

/// Calls `work` for every item. Each thread has one of `states`, which is not empty, and takes items as it becomes free.
///
/// `prefetch` is first called for a few items with depth 0, then with 1 and 2. Each depth may read what the last fetched.
pub fn for_each<S: Send, T>(
    workers: Option<&dyn Workers>,
    states: &mut [S],
    items: impl Iterator<Item = T> + Send,
    prefetch: impl Fn(&T, usize) + Sync,
    work: impl Fn(&mut S, T) + Sync,
) {
    let (states, items) = (Mutex::new(states.iter_mut()), Mutex::new(items));
    let job = || {
        let Some(state) = states.lock().ok().and_then(|mut it| it.next()) else { return };
        let mut batch = ArrayVec::<T, BATCH>::new();
        while items.lock().map(|mut it| batch.extend(it.by_ref().take(BATCH))).is_ok() && !batch.is_empty() {
            (0..PREFETCH_DEPTHS).for_each(|depth| batch.iter().for_each(|item| prefetch(item, depth)));
            batch.drain(..).for_each(|item| work(state, item));
        }
    };
    match workers {
        Some(workers) => workers.run(&job),
        None => job(),
    }
}
