//! A flat list of objects' or events' words, which reuses its memory from tick to tick.

use crate::NetId;
use crate::state::schema::TypeIndex;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct StateList {
    items: Vec<(NetId, TypeIndex, Range<usize>)>,
    words: Vec<i32>,
}

impl StateList {
    /// With room for a busy tick of a few dozen players, so that such a tick allocates nothing.
    pub fn preallocated() -> Self {
        Self { items: Vec::with_capacity(64), words: Vec::with_capacity(1024) }
    }

    pub fn push(&mut self, id: NetId, kind: TypeIndex, write: impl FnOnce(&mut Vec<i32>)) {
        let start = self.words.len();
        write(&mut self.words);
        self.items.push((id, kind, start..self.words.len()));
    }

    /// Replaces its contents with a copy of `items`.
    pub fn refill<'a>(&mut self, items: impl Iterator<Item = (NetId, TypeIndex, &'a [i32])>) {
        self.clear();
        items.for_each(|(id, kind, words)| self.push(id, kind, |out| out.extend(words)));
    }

    pub fn iter(&self) -> impl Iterator<Item = (NetId, TypeIndex, &[i32])> {
        self.items.iter().map(|(id, kind, range)| (*id, *kind, &self.words[range.clone()]))
    }

    /// Replaces the words of `id` from `offset` on with those that `write` appends, if it is in the list.
    pub fn overwrite(&mut self, id: NetId, offset: usize, write: impl FnOnce(&mut Vec<i32>)) {
        let Some((_, _, range)) = self.items.iter().rfind(|item| item.0 == id) else { return };
        let end = self.words.len();
        write(&mut self.words);
        self.words.copy_within(end.., range.start + offset);
        self.words.truncate(end);
    }

    /// The bytes that it has allocated.
    pub fn size(&self) -> usize {
        self.items.capacity() * size_of::<(NetId, TypeIndex, Range<usize>)>()
            + self.words.capacity() * size_of::<i32>()
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.words.clear();
    }
}
