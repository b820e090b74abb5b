//! Seeded randomness.

use std::ops::Range;

/// A SplitMix64 generator. Its sequence is part of the simulation, so it is defined here and
/// cannot change with a dependency. Not for secrets.
#[derive(Clone, Debug)]
pub struct Random(u64);

/// SplitMix64's finaliser: every input bit affects every output bit.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Random {
    /// A generator that always gives the same numbers for the same `seed`.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An independent generator for `key`. This one is left as it is.
    #[inline]
    pub fn fork(&self, key: u64) -> Self {
        Self(mix(mix(self.0) ^ key))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number drawn evenly from `range`, and never its end.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let unit = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        let drawn = range.start + (range.end - range.start) * unit;
        // Rounding can reach the end, which is not in the range.
        if drawn == range.end && !range.is_empty() { drawn.next_down() } else { drawn }
    }

    /// A whole number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_few_floats_never_gives_its_end() {
        let (mut random, range) = (Random::new(1), 1e6..1e6 + 0.25);
        assert!((0..1_000).all(|_| range.contains(&random.range(range.clone()))));
    }
}
