//! Which items of a collection differ between two of its values.

use crate::{List, Map};

/// An array, [`List`] or [`Map`], for [`Watch::on_item`](crate::Watch::on_item).
pub trait Collection {
    /// An index, or a map's key.
    type Key;
    /// The type of its items.
    type Item;

    /// Calls `report` with each key whose item differs in `new`, and the item before and after.
    fn differences(
        &self,
        new: &Self,
        report: impl FnMut(&Self::Key, Option<&Self::Item>, Option<&Self::Item>),
    );
}

fn by_index<T: PartialEq>(previous: &[T], new: &[T], mut report: impl FnMut(&usize, Option<&T>, Option<&T>)) {
    let changed = (0..previous.len().max(new.len())).filter(|&index| previous.get(index) != new.get(index));
    changed.for_each(|index| report(&index, previous.get(index), new.get(index)));
}

impl<T: PartialEq, const N: usize> Collection for [T; N] {
    type Key = usize;
    type Item = T;

    fn differences(&self, new: &Self, report: impl FnMut(&usize, Option<&T>, Option<&T>)) {
        by_index(self, new, report);
    }
}

impl<T: PartialEq, const N: usize> Collection for List<T, N> {
    type Key = usize;
    type Item = T;

    fn differences(&self, new: &Self, report: impl FnMut(&usize, Option<&T>, Option<&T>)) {
        by_index(self, new, report);
    }
}

impl<K: Ord, V: PartialEq, const N: usize> Collection for Map<K, V, N> {
    type Key = K;
    type Item = V;

    fn differences(&self, new: &Self, mut report: impl FnMut(&K, Option<&V>, Option<&V>)) {
        for (key, previous) in self.iter().filter(|(key, previous)| new.get(key) != Some(previous)) {
            report(key, Some(previous), new.get(key));
        }
        new.iter()
            .filter(|(key, _)| self.get(key).is_none())
            .for_each(|(key, added)| report(key, None, Some(added)));
    }
}
