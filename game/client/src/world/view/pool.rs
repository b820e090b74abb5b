use super::timing::Timer;
use std::collections::VecDeque;

/// A fixed-size pool of short-lived items, which allocates once. When it is full, a new item replaces the oldest.
pub struct FixedPool<T, const CAPACITY: usize> {
    /// Oldest first.
    live: VecDeque<(T, Timer)>,
}

impl<T, const CAPACITY: usize> Default for FixedPool<T, CAPACITY> {
    fn default() -> Self {
        Self { live: VecDeque::with_capacity(CAPACITY) }
    }
}

// `T: Copy` ensures that items allocate nothing themselves.
impl<T: Copy, const CAPACITY: usize> FixedPool<T, CAPACITY> {
    pub fn add(&mut self, item: T, lifetime_s: f32) {
        if self.live.len() == CAPACITY {
            self.live.pop_front();
        }
        self.live.push_back((item, Timer::lasting(lifetime_s)));
    }

    pub fn age(&mut self, dt: f32) {
        self.advance(dt, |_| true);
    }

    /// Ages everything, and keeps what has time left and `survives` its update.
    pub fn advance(&mut self, dt: f32, mut survives: impl FnMut(&mut T) -> bool) {
        self.live.retain_mut(|(item, life)| {
            life.advance(dt);
            life.progress().is_some() && survives(item)
        });
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(T, Timer)> {
        self.live.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(pool: &FixedPool<u32, 100>) -> Vec<u32> {
        pool.iter().map(|(item, _)| *item).collect()
    }

    #[test]
    fn a_flood_keeps_only_the_newest_in_the_memory_that_the_pool_began_with() {
        let mut pool = FixedPool::<u32, 100>::default();
        let (room, memory) = (pool.live.capacity(), pool.live.as_slices().0.as_ptr());
        for count in 0..5_000 {
            pool.add(count, 1.0);
            pool.age(0.001);
        }
        assert_eq!(items(&pool), Vec::from_iter(4_900..5_000));
        pool.live.clear();
        assert_eq!((pool.live.capacity(), pool.live.as_slices().0.as_ptr()), (room, memory));
    }

    #[test]
    fn what_has_run_out_of_time_or_has_not_survived_frees_its_place() {
        let mut pool = FixedPool::default();
        [(0, 1.0), (1, 0.1), (2, 1.0)].into_iter().for_each(|(item, seconds)| pool.add(item, seconds));
        (0..2).for_each(|_| pool.advance(0.2, |item| *item != 2));
        assert_eq!(items(&pool), [0]);
    }
}
