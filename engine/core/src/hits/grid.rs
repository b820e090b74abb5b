//! A broad-phase grid, which finds the boxes that may overlap a given one.
//!
//! It keeps a bitset for each column and each row rather than a list for each cell. A box is then
//! found once and in order however many cells it covers, and can grow without being taken out first.

use super::bounds::HitBounds;
use glam::Vec2;
use std::ops::RangeInclusive;

/// The number of columns, and of rows. The outermost ones extend to infinity.
const LINES: usize = 32;

#[derive(Default)]
pub(super) struct Grid {
    origin: Vec2,
    lines_per_unit: Vec2,
    /// For each 64 boxes: which are in each column, and which in each row.
    blocks: Vec<[[u64; LINES]; 2]>,
}

impl Grid {
    /// Empties it, for `count` boxes that lie mostly within `extent`.
    pub fn reset(&mut self, count: usize, extent: HitBounds) {
        let (min, max) = extent.corners();
        let size = (max - min).max(Vec2::splat(f32::EPSILON));
        (self.origin, self.lines_per_unit) = (min, LINES as f32 / size);
        self.blocks.clear();
        self.blocks.resize(count.div_ceil(64), [[0; LINES]; 2]);
    }

    fn lines(&self, bounds: HitBounds) -> [RangeInclusive<usize>; 2] {
        let (min, max) = bounds.corners();
        let [first, last] = [min, max].map(|corner| (corner - self.origin) * self.lines_per_unit);
        let line = |position: f32| (position as usize).min(LINES - 1);
        [line(first.x)..=line(last.x), line(first.y)..=line(last.y)]
    }

    /// Grows the box at `index` to cover `bounds`.
    pub fn cover(&mut self, index: usize, bounds: HitBounds) {
        for (axis, lines) in self.lines(bounds).into_iter().enumerate() {
            lines.for_each(|line| self.blocks[index / 64][axis][line] |= 1 << (index % 64));
        }
    }

    /// The indices of the boxes that share a cell with `bounds`, in order.
    pub fn near(&self, bounds: HitBounds) -> impl Iterator<Item = usize> {
        let lines = self.lines(bounds);
        let within = move |block: &[[u64; LINES]; 2], axis: usize| {
            lines[axis].clone().fold(0, |found, line| found | block[axis][line])
        };
        set_bits(self.blocks.iter().map(move |block| within(block, 0) & within(block, 1)))
    }
}

/// The indices of the bits that are set.
pub(super) fn set_bits(blocks: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    blocks.enumerate().flat_map(|(block, mut bits)| {
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(block * 64 + lowest)
        })
    })
}
