//! Which objects a ray may meet, wherever any shooter may see them.

use super::Perspective;
use super::bounds::Bounds;
use super::grid::{Grid, numbers};
use crate::state::schema::Kind;
use crate::state::table::Entry;
use crate::{Ray, World};
use std::ops::Range;

/// An index of the objects of types with hit shapes. It is made at a tick's first ray, and later rays
/// look again only at the objects that rules have had in hand since.
#[derive(Default)]
pub(crate) struct Targets {
    /// The numbers of each type's objects. Empty while there is no index.
    types: Vec<(Kind, Range<usize>)>,
    bounds: Vec<Bounds>,
    grid: Grid,
    /// A bit for each object.
    changed: Vec<u64>,
}

impl Targets {
    /// For when objects come or go, or their past has moved on.
    pub fn forget(&mut self) {
        self.types.clear();
    }

    #[inline]
    pub fn note_changed(&mut self, kind: Kind, index: usize) {
        if let Some((_, numbers)) = self.types.iter().find(|(it, _)| *it == kind) {
            let number = numbers.start + index;
            self.changed[number / 64] |= 1 << (number % 64);
        }
    }

    pub fn refresh(&mut self, world: &World, perspective: &dyn Perspective) {
        if self.types.is_empty() {
            return self.rebuild(world, perspective);
        }
        for number in numbers(self.changed.iter_mut().map(std::mem::take)) {
            let (kind, entry) = entry_of(&self.types, world, number);
            let grown =
                world.hit_shape(kind, entry).map_or(Bounds::EMPTY, Bounds::of).and(self.bounds[number]);
            if std::mem::replace(&mut self.bounds[number], grown) != grown {
                self.grid.cover(number, grown);
            }
        }
    }

    fn rebuild(&mut self, world: &World, perspective: &dyn Perspective) {
        self.bounds.clear();
        for (kind, table) in world.hittable() {
            let start = self.bounds.len();
            self.bounds.extend(table.entries.iter().map(|entry| {
                let now = world.hit_shape(kind, entry).map_or(Bounds::EMPTY, Bounds::of);
                now.and(perspective.past_bounds(entry.id))
            }));
            self.types.push((kind, start..self.bounds.len()));
        }
        self.changed.clear();
        self.changed.resize(self.bounds.len().div_ceil(64), 0);
        self.grid.reset(self.bounds.len(), self.bounds.iter().copied().fold(Bounds::EMPTY, Bounds::and));
        self.bounds.iter().enumerate().for_each(|(number, bounds)| self.grid.cover(number, *bounds));
    }

    /// In the world's order, so that of two at one distance the same is hit as without an index.
    pub fn along<'a>(&self, world: &'a World, ray: Ray) -> impl Iterator<Item = (Kind, &'a Entry)> {
        let near = self.grid.near(Bounds::of_ray(ray));
        near.filter(move |number| self.bounds[*number].is_in_line_with(ray))
            .map(move |number| entry_of(&self.types, world, number))
    }
}

fn entry_of<'a>(types: &[(Kind, Range<usize>)], world: &'a World, number: usize) -> (Kind, &'a Entry) {
    let (kind, numbers) = &types[types.partition_point(|(_, numbers)| numbers.end <= number)];
    (*kind, &world.tables[usize::from(*kind)].entries[number - numbers.start])
}
