//! A loop that several threads share.

use arrayvec::ArrayVec;
use std::sync::Mutex;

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

/// Calls `work` for every item. Each thread has one of `states`, which is not empty, and takes items as it becomes free.
///
/// `prefetch` is first called for a few items with depth 0, then with 1 and 2. Each depth may read what the last fetched.
pub fn for_each_prefetched<S: Send, T>(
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
