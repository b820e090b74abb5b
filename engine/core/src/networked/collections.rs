//! Bounded containers. Each takes its full size in memory and only its changes on the wire.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};
use arrayvec::{ArrayString, ArrayVec};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{fmt, ops};

impl<T: Value> Value for Option<T> {
    const WORDS: usize = 1 + T::WORDS;
    const PRECISION: PrecisionRule = T::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.word(WordKind::Exact);
        <[T; 1]>::describe(layout, precision);
    }

    fn shape(precision: f64) -> Shape {
        Shape::Option(Box::new(T::shape(precision)))
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        writer.word(self.is_some().into());
        match self {
            Some(value) => value.write(writer, precision),
            None => writer.skip(T::WORDS),
        }
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        let present = reader.word() != 0;
        let value = T::read(reader, precision);
        present.then_some(value)
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const WORDS: usize = N * T::WORDS;
    const PRECISION: PrecisionRule = T::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.container(|layout| (0..N).for_each(|_| T::describe(layout, precision)));
    }

    fn shape(precision: f64) -> Shape {
        Shape::Array { length: N, item: Box::new(T::shape(precision)) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        self.iter().for_each(|item| item.write(writer, precision));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        std::array::from_fn(|_| T::read(reader, precision))
    }
}

/// Text of at most `N` bytes of UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text<const N: usize>(ArrayString<N>);

impl<const N: usize> Text<N> {
    /// As many whole characters of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        Self(ArrayString::from(&text[..text.floor_char_boundary(N)]).unwrap_or_default())
    }
}

impl<const N: usize> ops::Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<const N: usize> Serialize for Text<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Text<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::truncated(&text))
    }
}

impl<const N: usize> Value for Text<N> {
    const WORDS: usize = 1 + N.div_ceil(4);

    fn describe(layout: &mut Layout, _: f64) {
        layout.label(&format!("text of {N}"));
        (0..Self::WORDS).for_each(|_| layout.word(WordKind::Exact));
    }

    fn shape(_: f64) -> Shape {
        Shape::Text { capacity: N }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, _: f64) {
        writer.word(self.len() as i32);
        for chunk in self.as_bytes().chunks(4) {
            let mut bytes = [0; 4];
            bytes[..chunk.len()].copy_from_slice(chunk);
            writer.word(i32::from_le_bytes(bytes));
        }
        writer.skip(N.div_ceil(4) - self.len().div_ceil(4));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, _: f64) -> Self {
        let length = read_length(reader, N);
        let mut bytes = [0; N];
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&reader.word().to_le_bytes()[..chunk.len()]);
        }
        let valid = bytes[..length].utf8_chunks().next();
        Self::truncated(valid.map_or("", |chunk| chunk.valid()))
    }
}

#[inline]
fn read_length(reader: &mut Reader<'_>, capacity: usize) -> usize {
    (reader.word().max(0) as usize).min(capacity)
}

/// A list of at most `N` items, which dereferences to a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List<T, const N: usize>(ArrayVec<T, N>);

impl<T, const N: usize> List<T, N> {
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

    /// Keeps only the items that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self(ArrayVec::new())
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
        let length = read_length(reader, N);
        let items = (0..length).map(|_| T::read(reader, precision)).collect();
        reader.skip((N - length) * T::WORDS);
        Self(items)
    }
}

/// A map of at most `N` entries, in key order. A field's `precision` and `smooth` apply to the values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<K, V, const N: usize>(ArrayVec<(K, V), N>);

impl<K: Ord, V, const N: usize> Map<K, V, N> {
    fn find(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.cmp(key))
    }

    /// Sets the value of `key`, and returns the one that it replaces.
    ///
    /// # Errors
    /// Hands `value` back if `key` is new and the map is full.
    pub fn insert(&mut self, key: K, value: V) -> Result<Option<V>, V> {
        match self.find(&key) {
            Ok(at) => Ok(Some(std::mem::replace(&mut self.0[at].1, value))),
            Err(at) => match self.0.try_insert(at, (key, value)) {
                Ok(()) => Ok(None),
                Err(full) => Err(full.element().1),
            },
        }
    }

    /// Takes out the value of `key`.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.find(key).ok().map(|at| self.0.remove(at).1)
    }

    /// The value of `key`.
    pub fn get(&self, key: &K) -> Option<&V> {
        self.find(key).ok().map(|at| &self.0[at].1)
    }

    /// The value of `key`, to change.
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.find(key).ok().map(|at| &mut self.0[at].1)
    }

    /// The entries, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl<K, V, const N: usize> Default for Map<K, V, N> {
    fn default() -> Self {
        Self(ArrayVec::new())
    }
}

impl<K: Value + Ord, V: Value, const N: usize> Value for Map<K, V, N> {
    const WORDS: usize = 1 + N * (K::WORDS + V::WORDS);
    const PRECISION: PrecisionRule = V::PRECISION;

    fn describe(layout: &mut Layout, precision: f64) {
        layout.word(WordKind::Exact);
        layout.container(|layout| {
            for _ in 0..N {
                let start = layout.words.len();
                K::describe(layout, 0.0);
                for word in &mut layout.words[start..] {
                    (word.kind, word.smooth) = (WordKind::Exact, false);
                }
                V::describe(layout, precision);
            }
        });
    }

    fn shape(precision: f64) -> Shape {
        let entry = Shape::of_fields(vec![("key", K::shape(0.0)), ("value", V::shape(precision))]);
        Shape::List { capacity: N, item: Box::new(entry) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer<'_>, precision: f64) {
        writer.word(self.0.len() as i32);
        for (key, value) in &self.0 {
            key.write(writer, 0.0);
            value.write(writer, precision);
        }
        writer.skip(self.0.remaining_capacity() * (K::WORDS + V::WORDS));
    }

    #[inline]
    fn read(reader: &mut Reader<'_>, precision: f64) -> Self {
        let length = read_length(reader, N);
        let mut map = Self::default();
        for _ in 0..length {
            // Inserting keeps the order even if the sender did not. `length` always fits.
            let _ = map.insert(K::read(reader, 0.0), V::read(reader, precision));
        }
        reader.skip((N - length) * (K::WORDS + V::WORDS));
        map
    }
}
