//! The broad phase of a query: finds the objects that it may hit, at any position that a rewind can reach.

use super::bounds::HitBounds;
use super::grid::{Grid, set_bits};
use super::{Perspective, Sweep};
use crate::World;
use crate::state::schema::TypeIndex;
use crate::state::table::TableEntry;
use std::ops::Range;

type TypeRange = (TypeIndex, Range<usize>);

/// An index of the objects of types with hit shapes. It is built at a tick's first query, and later ones
/// update only the objects that rules have borrowed mutably since.
#[derive(Default)]
pub(crate) struct TargetIndex {
    /// Each type's range in `bounds`. Empty while the index is invalid.
    types: Vec<TypeRange>,
    bounds: Vec<HitBounds>,
    grid: Grid,
    /// A bit for each object.
    changed: Vec<u64>,
}

impl TargetIndex {
    /// Call it when objects spawn or despawn, and when the shape history advances.
    pub fn invalidate(&mut self) {
        self.types.clear();
    }

    #[inline]
    pub fn note_changed(&mut self, kind: TypeIndex, index: usize) {
        if let Some((_, range)) = self.types.iter().find(|(it, _)| *it == kind) {
            let number = range.start + index;
            self.changed[number / 64] |= 1 << (number % 64);
        }
    }

    pub fn refresh(&mut self, world: &World, perspective: &dyn Perspective) {
        if self.types.is_empty() {
            return self.rebuild(world, perspective);
        }
        for number in set_bits(self.changed.iter_mut().map(std::mem::take)) {
            let (kind, entry) = entry_of(&self.types, world, number);
            let grown = HitBounds::of(world.hit_shape(kind, entry)).union(self.bounds[number]);
            if std::mem::replace(&mut self.bounds[number], grown) != grown {
                self.grid.cover(number, grown);
            }
        }
    }

    fn rebuild(&mut self, world: &World, perspective: &dyn Perspective) {
        self.bounds.clear();
        for (kind, table) in world.hittable() {
            let start = self.bounds.len();
            for entry in &table.entries {
                let now = HitBounds::of(world.hit_shape(kind, entry));
                self.bounds.push(now.union(perspective.past_bounds(entry.id)));
            }
            self.types.push((kind, start..self.bounds.len()));
        }
        self.changed.clear();
        self.changed.resize(self.bounds.len().div_ceil(64), 0);
        self.grid
            .reset(self.bounds.len(), self.bounds.iter().copied().fold(HitBounds::EMPTY, HitBounds::union));
        self.bounds.iter().enumerate().for_each(|(number, bounds)| self.grid.cover(number, *bounds));
    }

    pub fn along<'a>(
        &self,
        world: &'a World,
        sweep: Sweep,
    ) -> impl Iterator<Item = (TypeIndex, &'a TableEntry)> {
        let near = self.grid.near(HitBounds::of_sweep(sweep));
        near.filter(move |number| self.bounds[*number].is_in_line_with(sweep))
            .map(move |number| entry_of(&self.types, world, number))
    }
}

fn entry_of<'a>(types: &[TypeRange], world: &'a World, number: usize) -> (TypeIndex, &'a TableEntry) {
    let (kind, range) = &types[types.partition_point(|(_, range)| range.end <= number)];
    (*kind, &world.tables[usize::from(*kind)].entries[number - range.start])
}
