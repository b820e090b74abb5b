//! Counts an object's spawns, from which predicted objects get their ids.

/// A series is the spawns of one type by one behaviour. Each has a counter, so that a mispredicted spawn changes
/// no id in another series. Counters are assigned on first use, and all further series share the last.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpawnCounts(pub [u32; Self::MAX_COUNTERS]);

impl SpawnCounts {
    pub const MAX_COUNTERS: usize = 4;
    /// The bits above these name the series.
    pub const COUNT_BITS: u32 = 24;

    /// Counts a spawn of `series` in one of the first `counters`, and returns its number.
    pub fn next(&mut self, series: u64, counters: usize) -> u32 {
        let tag = (series % u64::from(u8::MAX)) as u32 + 1;
        let is_usable = |word: &u32| *word == 0 || word >> Self::COUNT_BITS == tag;
        let at = self.0[..counters].iter().position(is_usable).unwrap_or(counters - 1);
        let count = self.0[at].wrapping_add(1) % (1 << Self::COUNT_BITS);
        self.0[at] = tag << Self::COUNT_BITS | count;
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_series_have_their_own_counters_and_the_rest_never_repeat_a_number() {
        let mut counts = SpawnCounts::default();
        let numbers = [7, 0, 7, 3, 5, 0, 3, 5, 7].map(|series| counts.next(series, 3));
        assert_eq!(numbers, [1, 1, 2, 1, 2, 2, 3, 4, 3]);
    }
}
