//! Objects without their Rust types, for tools that compare a client's scene with the server's world.

use super::schema::TypeInfo;
use crate::state::interest::{ClientInterest, Viewer};
use crate::{Area, NetId, PlayerId, World};
use std::hash::Hasher;

/// One object's state at a whole tick.
#[derive(Clone, Copy)]
pub struct ObjectState<'a> {
    /// The object.
    pub id: NetId,
    pub(crate) info: &'a TypeInfo,
    pub(crate) words: &'a [i32],
}

impl ObjectState<'_> {
    /// A hash of its type and of the fields that every client is sent.
    pub fn public_hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(self.info.name.as_bytes());
        let public = self.words.iter().zip(&self.info.layout.words).filter(|(_, word)| !word.owner_only);
        public.for_each(|(word, _)| hasher.write_i32(*word));
        hasher.finish()
    }

    /// Whether every client with that `view` of `world` is sent it, or with `None` every client.
    pub fn is_sent_to(&self, view: Option<Area>, world: &World) -> bool {
        let audience = &self.info.audience;
        let interest = ClientInterest::new(PlayerId(0), Viewer { area: view, groups: 0 }, world);
        let sector = audience.place(self.words, world.schema.cell_size).sector;
        let is_in_view =
            sector.cells.is_none_or(|its| interest.sector.cells.is_some_and(|view| view.overlap(its)));
        is_in_view && !audience.is_nobody && !audience.is_private()
    }
}

impl World {
    /// Calls `visit` with every object. Do not call it in a hook, which has borrowed one of them.
    #[doc(hidden)]
    pub fn visit_states(&self, mut visit: impl FnMut(ObjectState<'_>)) {
        let mut words = Vec::new();
        for (kind, entry) in self.entries() {
            words.clear();
            self.tables[usize::from(kind)].append_words(entry, &mut words);
            visit(ObjectState { id: entry.id, info: self.schema.object_type(kind), words: &words });
        }
    }
}
