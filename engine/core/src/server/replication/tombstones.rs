//! The objects that a client must be told are gone. Each is repeated until that is acknowledged.

use crate::wire::bits::BitWriter;
use crate::wire::item::Previous;
use crate::{NetId, Tick};

#[derive(Clone, Copy)]
pub(super) struct Grave {
    pub id: NetId,
    since: Tick,
    left_view: bool,
    pub priority: f32,
    /// It is dropped when the list is next tidied, which keeps a mass burial linear.
    is_filled_in: bool,
}

impl Grave {
    pub fn write(&self, writer: &mut BitWriter, previous: &mut Previous, tick: Tick) {
        previous.write_id(writer, self.id);
        writer.number(tick.since(self.since));
        writer.flag(self.left_view);
    }
}

pub(super) struct Graves {
    all: Vec<Grave>,
    /// How many of the first are in id order. The rest were dug in this snapshot.
    sorted: usize,
}

impl Graves {
    pub fn new() -> Self {
        Self { all: Vec::with_capacity(128), sorted: 0 }
    }

    pub fn dig(&mut self, id: NetId, since: Tick, left_view: bool) {
        self.all.push(Grave { id, since, left_view, priority: 0.0, is_filled_in: false });
    }

    fn find(&mut self, id: NetId) -> Option<&mut Grave> {
        let index = self.all[..self.sorted].binary_search_by_key(&id, |grave| grave.id).ok()?;
        Some(&mut self.all[index]).filter(|grave| !grave.is_filled_in)
    }

    /// The object is back. True if it had a grave.
    pub fn fill_in(&mut self, id: NetId) -> bool {
        self.find(id).map(|grave| grave.is_filled_in = true).is_some()
    }

    /// The client has what the snapshot of `tick` said of `id`.
    pub fn acknowledge(&mut self, id: NetId, tick: Tick) {
        self.find(id).into_iter().for_each(|grave| grave.is_filled_in = tick >= grave.since);
    }

    /// An id can go and come back as another type between two snapshots. `is_back` says so of a new grave's.
    pub fn tidy(&mut self, mut is_back: impl FnMut(NetId) -> bool) {
        self.all[self.sorted..].iter_mut().for_each(|grave| grave.is_filled_in = is_back(grave.id));
        let has_new = self.all.len() > self.sorted;
        self.all.retain(|grave| !grave.is_filled_in);
        if has_new {
            self.all.sort_unstable_by_key(|grave| grave.id);
        }
        self.sorted = self.all.len();
    }

    /// As of the last tidying.
    pub fn all(&self) -> &[Grave] {
        &self.all
    }

    pub fn all_mut(&mut self) -> &mut [Grave] {
        &mut self.all
    }
}
