//! The commonest values of a stream, by the method of Misra and Gries.

#[derive(Clone, Copy)]
pub(super) struct Commonest<const LEADERS: usize> {
    /// Values, and how often each was seen at least.
    leaders: [(i32, u16); LEADERS],
    seen: u16,
}

impl<const LEADERS: usize> Default for Commonest<LEADERS> {
    fn default() -> Self {
        Self { leaders: [(0, 0); LEADERS], seen: 0 }
    }
}

impl<const LEADERS: usize> Commonest<LEADERS> {
    pub fn add(&mut self, value: i32) {
        self.seen += 1;
        let place = self.leaders.iter().position(|(leader, _)| *leader == value);
        match place.or_else(|| self.leaders.iter().position(|(_, count)| *count == 0)) {
            Some(place) => self.leaders[place] = (value, self.leaders[place].1 + 1),
            None => self.leaders.iter_mut().for_each(|(_, count)| *count -= 1),
        }
    }

    /// The commonest first. Zeros stand in for values too rare to matter.
    pub fn top<const COUNT: usize>(mut self) -> [i32; COUNT] {
        self.leaders.sort_unstable_by_key(|(_, count)| std::cmp::Reverse(*count));
        let least = (self.seen / 100).max(3);
        std::array::from_fn(|place| if self.leaders[place].1 >= least { self.leaders[place].0 } else { 0 })
    }
}
