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
    pub fn push(&mut self, id: NetId, kind: Kind, write: impl FnOnce(&mut Vec<i32>)) {
        let start = self.words.len();
        write(&mut self.words);
        self.items.push((id, kind, start..self.words.len()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (NetId, Kind, &[i32])> {
        self.items.iter().map(|(id, kind, range)| (*id, *kind, &self.words[range.clone()]))
    }

    pub fn words_mut(&mut self, id: NetId) -> Option<&mut [i32]> {
        let (_, _, range) = self.items.iter().rfind(|item| item.0 == id)?;
        Some(&mut self.words[range.clone()])
    }

    /// The bytes that it has allocated.
    pub fn size(&self) -> usize {
        self.items.capacity() * size_of::<(NetId, Kind, Range<usize>)>()
            + self.words.capacity() * size_of::<i32>()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.words.clear();
    }
}
