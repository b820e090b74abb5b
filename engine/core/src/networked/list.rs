//! A bounded list. It takes its full size in memory, and only its changes on the wire.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};
use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use std::{ops, slice};

/// A list of at most `N` items, which dereferences to a slice.
///
/// To serde it is a sequence, and a longer one is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct List<T, const N: usize>(ArrayVec<T, N>);

impl<T, const N: usize> List<T, N> {
    /// An empty list.
    pub const fn new() -> Self {
        Self(ArrayVec::new_const())
    }

    /// The first `N` of `items`.
    pub fn truncated(items: impl IntoIterator<Item = T>) -> Self {
        Self(items.into_iter().take(N).collect())
    }

    /// Whether it has `N` items.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// Appends `item`.
    ///
    /// # Errors
    /// Hands `item` back if the list is full.
    pub fn push(&mut self, item: T) -> Result<(), T> {
        self.0.try_push(item).map_err(|full| full.element())
    }

    /// Takes out the item at `index`, if there is one, and moves the later ones down.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        self.0.pop_at(index)
    }

    /// Puts `item` at `index`, or at the end if that is past it, and moves the later ones up.
    ///
    /// # Errors
    /// Hands `item` back if the list is full.
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), T> {
        self.0.try_insert(index.min(self.len()), item).map_err(|full| full.element())
    }

    /// As [`Self::remove`], but the last item fills the gap, so less is sent.
    pub fn swap_remove(&mut self, index: usize) -> Option<T> {
        self.0.swap_pop(index)
    }

    /// Takes out the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    /// Keeps at most the first `length` items.
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps only the items that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> ops::Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> ops::DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Value, const N: usize> Value for List<T, N> {
    const WORDS: usize = 1 + N * T::WORDS;
    const PRECISION: PrecisionRule = T::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.word(WordKind::Exact);
        <[T; N]>::describe(layout, precision);
    }

    fn shape(precision: f64) -> Shape {
        Shape::List { capacity: N, item: Box::new(T::shape(precision)) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        writer.word(self.len() as i32);
        self.iter().for_each(|item| item.write(writer, precision));
        writer.skip((N - self.len()) * T::WORDS);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        let length = reader.length(N);
        let items = (0..length).map(|_| T::read(reader, precision)).collect();
        reader.skip((N - length) * T::WORDS);
        Self(items)
    }
}
