//! The objects in the picture, side by side in memory, since every frame goes through them in order.

use super::shown::Shown;
use crate::NetId;
use crate::state::schema::Kind;

/// With the kind, since a mispredicted spawn's id can go to an object of another type.
pub(super) type Key = (NetId, Kind);

#[derive(Default)]
pub(super) struct Lineup {
    /// Sorted.
    keys: Vec<Key>,
    shown: Vec<Shown>,
    /// Where the last object that was changed is.
    cursor: usize,
}

impl Lineup {
    fn search(&self, key: Key) -> Result<usize, usize> {
        let mut likely = [self.cursor + 1, self.cursor].into_iter();
        likely.find(|at| self.keys.get(*at) == Some(&key)).map_or_else(|| self.keys.binary_search(&key), Ok)
    }

    pub fn get(&self, key: Key) -> Option<&Shown> {
        Some(&self.shown[self.search(key).ok()?])
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut Shown> {
        self.cursor = self.search(key).ok()?;
        Some(&mut self.shown[self.cursor])
    }

    pub fn get_or_add(&mut self, key: Key) -> &mut Shown {
        self.cursor = self.search(key).unwrap_or_else(|at| {
            self.keys.insert(at, key);
            self.shown.insert(at, Shown::default());
            at
        });
        &mut self.shown[self.cursor]
    }

    /// Those of any kind.
    pub fn with_id(&self, id: NetId) -> impl Iterator<Item = (Key, &Shown)> {
        let first = self.keys.partition_point(|key| key.0 < id);
        self.keys[first..].iter().copied().zip(&self.shown[first..]).take_while(move |(key, _)| key.0 == id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &Shown)> {
        self.keys.iter().copied().zip(&self.shown)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut Shown)> {
        self.keys.iter().copied().zip(&mut self.shown)
    }

    pub fn drop_unplaced(&mut self) {
        let mut placed = self.shown.iter().map(|shown| shown.placed);
        self.keys.retain(|_| placed.next() == Some(true));
        self.shown.retain(|shown| shown.placed);
    }
}
