//! The most frequent values of a stream, by the Misra-Gries algorithm.

#[derive(Clone, Copy)]
pub(super) struct HeavyHitters<const COUNTERS: usize> {
    /// Values, each with a lower bound on its count.
    counters: [(i32, u16); COUNTERS],
    seen: u16,
}

impl<const COUNTERS: usize> Default for HeavyHitters<COUNTERS> {
    fn default() -> Self {
        Self { counters: [(0, 0); COUNTERS], seen: 0 }
    }
}

impl<const COUNTERS: usize> HeavyHitters<COUNTERS> {
    pub fn add(&mut self, value: i32) {
        self.seen += 1;
        let place = self.counters.iter().position(|(counted, _)| *counted == value);
        match place.or_else(|| self.counters.iter().position(|(_, count)| *count == 0)) {
            Some(place) => self.counters[place] = (value, self.counters[place].1 + 1),
            None => self.counters.iter_mut().for_each(|(_, count)| *count -= 1),
        }
    }

    /// The most frequent first. Values too rare to matter are replaced by zero.
    pub fn top<const COUNT: usize>(mut self) -> [i32; COUNT] {
        self.counters.sort_unstable_by_key(|(_, count)| std::cmp::Reverse(*count));
        let least = (self.seen / 100).max(3);
        std::array::from_fn(|place| if self.counters[place].1 >= least { self.counters[place].0 } else { 0 })
    }
}
