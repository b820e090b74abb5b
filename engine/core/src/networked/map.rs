//! A bounded map. It takes its full size in memory, and only its changes on the wire.

use super::layout::{Layout, WordKind};
use super::shape::Shape;
use super::value::{PrecisionRule, Reader, Value, Writer};
use arrayvec::ArrayVec;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::{iter, slice};

/// A map of at most `N` entries, in key order. A field's `precision` and `smooth` apply to the values.
///
/// To serde it is a map, and a larger one is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// Whether `key` has a value.
    pub fn contains_key(&self, key: &K) -> bool {
        self.find(key).is_ok()
    }
}

impl<K, V, const N: usize> Map<K, V, N> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(ArrayVec::new_const())
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has `N`.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// The entries, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, &V)> {
        self.into_iter()
    }

    /// The same, with values to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&K, &mut V)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in key order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    /// The same, to change.
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    /// Keeps only the entries that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.0.retain(|(key, value)| keep(key, value));
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<'a, K, V, const N: usize> IntoIterator for &'a Map<K, V, N> {
    type Item = (&'a K, &'a V);
    type IntoIter = iter::Map<slice::Iter<'a, (K, V)>, fn(&'a (K, V)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

impl<K: Serialize, V: Serialize, const N: usize> Serialize for Map<K, V, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de, K: Deserialize<'de> + Ord, V: Deserialize<'de>, const N: usize> Deserialize<'de> for Map<K, V, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match BTreeMap::deserialize(deserializer)? {
            entries if entries.len() <= N => Ok(Self(entries.into_iter().collect())),
            entries => Err(D::Error::invalid_length(entries.len(), &&*format!("at most {N} entries"))),
        }
    }
}

impl<K, V, const N: usize> Default for Map<K, V, N> {
    fn default() -> Self {
        Self::new()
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
        let length = reader.length(N);
        let mut map = Self::default();
        for _ in 0..length {
            // Inserting keeps the order even if the sender did not. `length` always fits.
            let _ = map.insert(K::read(reader, 0.0), V::read(reader, precision));
        }
        reader.skip((N - length) * (K::WORDS + V::WORDS));
        map
    }
}
