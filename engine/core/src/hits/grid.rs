//! A grid that says which of some numbered boxes may overlap another.
//!
//! It keeps a set of bits for each column and each row rather than a list for each cell. A box is then
//! found once and in order however many cells it covers, and can grow without being taken out first.

use super::bounds::Bounds;
use glam::Vec2;
use std::ops::RangeInclusive;

/// Columns, and rows. The outermost reach on without end.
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
    pub fn reset(&mut self, count: usize, extent: Bounds) {
        let (least, greatest) = extent.corners();
        let size = (greatest - least).max(Vec2::splat(f32::EPSILON));
        (self.origin, self.lines_per_unit) = (least, LINES as f32 / size);
        self.blocks.clear();
        self.blocks.resize(count.div_ceil(64), [[0; LINES]; 2]);
    }

    fn lines(&self, bounds: Bounds) -> [RangeInclusive<usize>; 2] {
        let (least, greatest) = bounds.corners();
        let [first, last] = [least, greatest].map(|corner| (corner - self.origin) * self.lines_per_unit);
        let line = |place: f32| (place as usize).min(LINES - 1);
        [line(first.x)..=line(last.x), line(first.y)..=line(last.y)]
    }

    /// Adds `bounds` to what the box of that number covers.
    pub fn cover(&mut self, number: usize, bounds: Bounds) {
        for (axis, lines) in self.lines(bounds).into_iter().enumerate() {
            lines.for_each(|line| self.blocks[number / 64][axis][line] |= 1 << (number % 64));
        }
    }

    /// The numbers of the boxes that share a cell with `bounds`, in order.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let lines = self.lines(bounds);
        let within = move |block: &[[u64; LINES]; 2], axis: usize| {
            lines[axis].clone().fold(0, |found, line| found | block[axis][line])
        };
        numbers(self.blocks.iter().map(move |block| within(block, 0) & within(block, 1)))
    }
}

/// The places of the bits that are set.
pub(super) fn numbers(blocks: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    blocks.enumerate().flat_map(|(block, mut bits)| {
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(block * 64 + lowest)
        })
    })
}
