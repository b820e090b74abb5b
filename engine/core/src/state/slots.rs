//! Storage for the Rust values of one type's objects, with the type erased.

use crate::networked::value::{Networked, append_words, from_blended_words};
use slotmap::{DefaultKey, SlotMap};
use std::any::Any;

/// Preallocated for each type, so that its first objects allocate nothing in mid-match.
pub(super) const INITIAL_CAPACITY: usize = 8;

/// A slot is empty while its object is lent to a behaviour.
pub(super) type Slots<T> = SlotMap<DefaultKey, Option<T>>;

/// A game's function of one of its types, with the type erased.
pub(crate) type Getter<R> = Box<dyn Fn(&dyn Any) -> Option<R> + Send + Sync>;

/// A slotmap with its type erased.
pub(crate) trait AnySlots: Any + Send + Sync {
    fn reserve_slot(&mut self) -> DefaultKey;
    fn free_slot(&mut self, key: DefaultKey);
    fn set(&mut self, key: DefaultKey, words: &[i32], fractions: &[f32]);
    fn append_words(&self, key: DefaultKey, words: &mut Vec<i32>);
    fn value(&self, key: DefaultKey) -> Option<&dyn Any>;
}

pub(crate) fn new_values<T: Networked>() -> Box<dyn AnySlots> {
    Box::new(Slots::<T>::with_capacity(INITIAL_CAPACITY))
}

impl<T: Networked> AnySlots for Slots<T> {
    fn reserve_slot(&mut self) -> DefaultKey {
        self.insert(None)
    }

    fn free_slot(&mut self, key: DefaultKey) {
        self.remove(key);
    }

    fn set(&mut self, key: DefaultKey, words: &[i32], fractions: &[f32]) {
        self[key] = Some(from_blended_words(words, fractions));
    }

    fn append_words(&self, key: DefaultKey, words: &mut Vec<i32>) {
        append_words(self[key].as_ref().expect("no object is lent between behaviours"), words);
    }

    fn value(&self, key: DefaultKey) -> Option<&dyn Any> {
        self[key].as_ref().map(|value| value as &dyn Any)
    }
}
