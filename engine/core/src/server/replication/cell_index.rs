//! Finds which of a block's objects touch a view, in a few steps however many they are.

use crate::state::interest::Cells;
use crate::wire::mask::{Mask, SLOTS};
use arrayvec::ArrayVec;

/// One edge of each object's cells, sorted.
struct SortedEdges {
    /// Unused entries are the greatest number.
    edges: [i32; SLOTS],
    /// For each count, the slots of that many of the lowest edges.
    lowest: [Mask; SLOTS + 1],
}

impl SortedEdges {
    fn at_most(&self, limit: i32) -> Mask {
        self.lowest[self.edges.partition_point(|edge| *edge <= limit)]
    }
}

pub(super) struct CellIndex([SortedEdges; 4]);

/// The far edges are complemented, which reverses their order. An object then touches a view if each of its edges is at
/// most the view's opposite one.
fn edges(Cells { first, last }: Cells) -> [i32; 4] {
    [first.x, first.y, !last.x, !last.y]
}

impl CellIndex {
    pub fn new() -> Self {
        Self([(); 4].map(|()| SortedEdges { edges: [i32::MAX; SLOTS], lowest: [0; SLOTS + 1] }))
    }

    pub fn rebuild(&mut self, objects: impl Iterator<Item = (usize, Cells)>) {
        let objects: ArrayVec<_, SLOTS> = objects.map(|(slot, cells)| (slot as i64, edges(cells))).collect();
        for (side, sorted) in self.0.iter_mut().enumerate() {
            // The edge and the slot share one integer, which sorts faster than a pair.
            let mut keys: ArrayVec<i64, SLOTS> =
                objects.iter().map(|(slot, edges)| i64::from(edges[side]) << 32 | slot).collect();
            keys.sort_unstable();
            for (index, key) in keys.iter().enumerate() {
                sorted.edges[index] = (key >> 32) as i32;
                sorted.lowest[index + 1] = sorted.lowest[index] | 1 << (*key as u8);
            }
            let all = sorted.lowest[keys.len()];
            sorted.edges[keys.len()..].fill(i32::MAX);
            sorted.lowest[keys.len()..].fill(all);
        }
    }

    pub fn touching(&self, view: Cells) -> Mask {
        let limits = edges(Cells { first: view.last, last: view.first });
        self.0.iter().zip(limits).fold(Mask::MAX, |mask, (sorted, limit)| mask & sorted.at_most(limit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitives::random::mix;
    use glam::IVec2;

    fn cells(seed: u64) -> Cells {
        let number = |part: u64| match mix(seed * 4 + part) % 24 {
            0 => i32::MIN,
            1 => i32::MAX,
            other => other as i32 - 12,
        };
        let (one, other) = (IVec2::new(number(0), number(1)), IVec2::new(number(2), number(3)));
        Cells { first: one.min(other), last: one.max(other) }
    }

    #[test]
    fn the_index_finds_the_objects_that_testing_each_would() {
        let mut index = CellIndex::new();
        for seed in 0..2_000 {
            let (live, view) =
                (if seed % 7 == 0 { Mask::MAX } else { mix(seed) >> (seed % 64) }, cells(!seed >> 8));
            let objects =
                || crate::wire::mask::slots(live).map(|slot| (slot, cells(seed * 64 + slot as u64)));
            index.rebuild(objects());
            let touches = |it: &Cells| it.last.cmpge(view.first).all() && it.first.cmple(view.last).all();
            let expected =
                objects().filter(|(_, it)| touches(it)).fold(0, |mask, (slot, _)| mask | 1 << slot);
            assert_eq!(index.touching(view), expected, "seed {seed}");
        }
    }
}
