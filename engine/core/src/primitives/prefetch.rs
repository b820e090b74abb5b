//! Asks the processor to fetch memory that will soon be read.
//!
//! A crowd's state is larger than any cache, so a tick would wait for main memory about a hundred times for each client,
//! one wait after another. Fetches that are asked for together overlap.

use std::collections::VecDeque;

const CACHE_LINE_BYTES: usize = 64;

/// All of `value`, but nothing that it points to. It changes no result.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let skipped = start.addr() % CACHE_LINE_BYTES;
    for offset in (0..skipped + size_of_val(value)).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_sub(skipped).wrapping_add(offset));
    }
}

/// The last `count` items, and the place of the next `count` if they follow in memory.
#[inline]
pub(crate) fn prefetch_end<T>(items: &[T], count: usize) {
    let start = items[items.len().saturating_sub(count)..].as_ptr().cast::<u8>();
    for offset in (0..2 * count * size_of::<T>()).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}

/// A queue's first item, and its end as [`prefetch_end`] does.
#[inline]
pub(crate) fn prefetch_queue<T>(queue: &VecDeque<T>, count: usize) {
    let (front, back) = queue.as_slices();
    front.first().into_iter().for_each(prefetch);
    prefetch_end(if back.is_empty() { front } else { back }, count);
}
