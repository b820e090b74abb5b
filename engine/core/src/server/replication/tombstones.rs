//! Tombstones tell a client that an object has despawned or left its view. Each is repeated until acknowledged.

use crate::primitives::bits::BitWriter;
use crate::wire::item::ItemContext;
use crate::{NetId, Tick};

#[derive(Clone, Copy)]
pub(super) struct Tombstone {
    pub id: NetId,
    since: Tick,
    left_view: bool,
    pub priority: f32,
    /// Removal waits for `compact`, so that removing many takes linear time.
    is_done: bool,
}

impl Tombstone {
    pub fn write(&self, writer: &mut BitWriter, context: &mut ItemContext, tick: Tick) {
        context.write_id(writer, self.id);
        writer.number(tick.since(self.since));
        writer.flag(self.left_view);
    }
}

pub(super) struct Tombstones {
    pub all: Vec<Tombstone>,
    /// The length of the prefix that is sorted by id. The rest were added in this snapshot.
    sorted: usize,
}

impl Tombstones {
    pub fn new() -> Self {
        Self { all: Vec::with_capacity(128), sorted: 0 }
    }

    pub fn add(&mut self, id: NetId, since: Tick, left_view: bool) {
        self.all.push(Tombstone { id, since, left_view, priority: 0.0, is_done: false });
    }

    fn find(&mut self, id: NetId) -> Option<&mut Tombstone> {
        let index = self.all[..self.sorted].binary_search_by_key(&id, |tombstone| tombstone.id).ok()?;
        Some(&mut self.all[index]).filter(|tombstone| !tombstone.is_done)
    }

    /// For an object that is back in view. Returns whether it had a tombstone.
    pub fn cancel(&mut self, id: NetId) -> bool {
        self.find(id).map(|tombstone| tombstone.is_done = true).is_some()
    }

    /// Notes that the client received the tombstone in the snapshot of `tick`.
    pub fn acknowledge(&mut self, id: NetId, tick: Tick) {
        self.find(id).into_iter().for_each(|tombstone| tombstone.is_done = tick >= tombstone.since);
    }

    /// Removes finished tombstones, and new ones whose id `is_back` as another type since the previous snapshot.
    pub fn compact(&mut self, mut is_back: impl FnMut(NetId) -> bool) {
        self.all[self.sorted..].iter_mut().for_each(|tombstone| tombstone.is_done = is_back(tombstone.id));
        let has_new = self.all.len() > self.sorted;
        self.all.retain(|tombstone| !tombstone.is_done);
        if has_new {
            self.all.sort_unstable_by_key(|tombstone| tombstone.id);
        }
        self.sorted = self.all.len();
    }
}
