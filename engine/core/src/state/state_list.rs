//! Lists of objects or events as words, which keep their memory from tick to tick.

use crate::NetId;
use crate::state::schema::Kind;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    items: Vec<(NetId, Kind, Range<usize>)>,
    words: Vec<i32>,
}

impl Queue {
    /// With room for a busy tick of a few dozen players, so that no record has to be broken to get it.
    pub fn roomy() -> Self {
        Self { items: Vec::with_capacity(64), words: Vec::with_capacity(1024) }
    }

    pub fn push(&mut self, id: NetId, kind: Kind, write: impl FnOnce(&mut Vec<i32>)) {
        let start = self.words.len();
        write(&mut self.words);
        self.items.push((id, kind, start..self.words.len()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (NetId, Kind, &[i32])> {
        self.items.iter().map(|(id, kind, range)| (*id, *kind, &self.words[range.clone()]))
    }

    /// Puts what `write` appends in place of the words of `id` from `offset` on, if it is queued.
    pub fn overwrite(&mut self, id: NetId, offset: usize, write: impl FnOnce(&mut Vec<i32>)) {
        let Some((_, _, range)) = self.items.iter().rfind(|item| item.0 == id) else { return };
        let end = self.words.len();
        write(&mut self.words);
        self.words.copy_within(end.., range.start + offset);
        self.words.truncate(end);
    }

    /// The bytes that it has allocated.
    pub fn size(&self) -> usize {
        self.items.capacity() * size_of::<(NetId, Kind, Range<usize>)>()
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
