//! The objects as of the newest snapshot, in blocks of one type, with all that is the same for every client.

use crate::interest::Placement;
use crate::state::history::{History, Sample};
use crate::state::schema::{Kind, TypeInfo};
use crate::wire::mask::{self, Mask, Place, SLOTS, slots};
use crate::wire::snapshot::LATE_SECONDS;
use crate::{NetId, PlayerId, Prediction, Schema, Tick, TickRate};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub id: NetId,
    /// Its track's index in the history, until the next tick.
    pub track: u32,
    /// When its state began, or when it went.
    pub changed_at: Tick,
    /// When the state that it had at the snapshot before began. Once gone, when its slot is free.
    pub held_since: Tick,
    pub placement: Placement,
    pub owner: Option<PlayerId>,
    pub prediction: Prediction,
}

/// Each mask but `live` and `taken` tells what happened since the snapshot before.
pub(super) struct Block {
    pub kind: Kind,
    pub live: Mask,
    /// Those too whose object went so lately that a datagram about it may still arrive.
    taken: Mask,
    pub born: Mask,
    pub gone: Mask,
    pub changed: Mask,
    /// Those that had changed at the snapshot before, too.
    pub busy: Mask,
    /// Those with another sector, owner or prediction, and the born.
    pub reclassified: Mask,
    pub entries: Box<[Entry; SLOTS]>,
}

impl Block {
    fn new(kind: Kind) -> Self {
        let (track, changed_at, held_since, placement, owner, prediction) = Default::default();
        let id = NetId { root: 0, path: 0 };
        let entries =
            Box::new([Entry { id, track, changed_at, held_since, placement, owner, prediction }; SLOTS]);
        Self { kind, live: 0, taken: 0, born: 0, gone: 0, changed: 0, busy: 0, reclassified: 0, entries }
    }

    fn begin(&mut self, tick: Tick) {
        self.taken ^= mask::filter(self.taken & !self.live, |slot| self.entries[slot].held_since <= tick);
        for slot in slots(self.changed) {
            self.entries[slot].held_since = self.entries[slot].changed_at;
        }
        (self.busy, self.born, self.gone, self.changed, self.reclassified) = (self.changed, 0, 0, 0, 0);
    }

    fn note_change(&mut self, slot: usize, from: Tick, words: &[i32], info: &TypeInfo, cell_size: f32) {
        let entry = &mut self.entries[slot];
        let before = (entry.placement.sector, entry.owner, entry.prediction);
        (entry.changed_at, entry.placement) = (from, info.audience.place(words, cell_size));
        (entry.owner, entry.prediction) = (info.layout.owner(words), info.header(words).prediction);
        self.changed |= 1 << slot;
        self.reclassified |=
            Mask::from(before != (entry.placement.sector, entry.owner, entry.prediction)) << slot;
    }

    fn note_gone(&mut self, slot: usize, since: Tick, free_at: Tick) {
        (self.entries[slot].changed_at, self.entries[slot].held_since) = (since, free_at);
        self.live ^= 1 << slot;
        self.gone |= 1 << slot;
    }
}

#[derive(Default)]
pub(in crate::server) struct Catalog {
    pub(super) blocks: Vec<Block>,
    /// The ticks of the newest snapshot and of the one before.
    pub(super) tick: Tick,
    pub(super) previous: Tick,
    /// In id order.
    places: Vec<(NetId, Place)>,
    old_places: Vec<(NetId, Place)>,
    /// For each kind, a block before which none has a free slot.
    first_free: Vec<usize>,
}

impl Catalog {
    pub(super) fn place_of(&self, id: NetId) -> Option<Place> {
        Some(self.places[self.places.binary_search_by_key(&id, |(id, _)| *id).ok()?].1)
    }

    pub(super) fn update(&mut self, history: &History, schema: &Schema, tick: Tick, rate: TickRate) {
        if self.blocks.is_empty() {
            let sent = (0..).zip(&schema.objects).filter(|(_, info)| !info.audience.is_nobody);
            self.blocks.extend(sent.map(|(kind, _)| Block::new(kind)));
            self.places.reserve(self.blocks.len() * SLOTS);
            self.old_places.reserve(self.blocks.len() * SLOTS);
        }
        (self.previous, self.tick) = (self.tick, tick);
        self.blocks.iter_mut().for_each(|block| block.begin(tick));
        self.first_free.clear();
        self.first_free.resize(schema.objects.len(), 0);

        let mut before = std::mem::replace(&mut self.places, std::mem::take(&mut self.old_places));
        let (mut old, free_at) = (before.drain(..).peekable(), tick + LATE_SECONDS * rate.hz());
        let bury = |blocks: &mut [Block], (id, (block, slot)): (NetId, Place)| {
            let since = history.get(id).and_then(|track| track.newest()).map_or(tick, |sample| sample.from);
            blocks[block as usize].note_gone(slot.into(), since, free_at);
        };
        for (index, (id, track)) in (0..).zip(history.iter()) {
            let info = schema.object_type(track.kind);
            let newest = track.newest().filter(|_| !info.audience.is_nobody);
            let Some(Sample { words: Some(words), from, .. }) = newest else { continue };
            let is_outdated = |it: &(NetId, Place), blocks: &[Block]| {
                it.0 < id || it.0 == id && blocks[it.1.0 as usize].kind != track.kind
            };
            while let Some(gone) = old.next_if(|it| is_outdated(it, &self.blocks)) {
                bury(&mut self.blocks, gone);
            }
            let known = old.next_if(|(old, _)| *old == id).map(|(_, place)| place);
            let place = known.unwrap_or_else(|| self.admit(id, track.kind));
            self.places.push((id, place));

            let (block, slot) = (&mut self.blocks[place.0 as usize], usize::from(place.1));
            if known.is_none() || from > self.previous {
                block.note_change(slot, from, words, info, schema.cell_size);
            }
            block.entries[slot].track = index;
            block.entries[slot].placement.weight = info.priority_by.as_ref().map(|weigh| weigh(words, tick));
        }
        old.for_each(|gone| bury(&mut self.blocks, gone));
        self.old_places = before;
        self.blocks.iter_mut().for_each(|block| block.busy &= block.changed);
    }

    /// The lowest free slot keeps masks short.
    fn admit(&mut self, id: NetId, kind: Kind) -> Place {
        let index = &mut self.first_free[usize::from(kind)];
        *index +=
            self.blocks[*index..].iter().take_while(|it| it.kind != kind || it.taken == Mask::MAX).count();
        if *index == self.blocks.len() {
            self.blocks.push(Block::new(kind));
        }
        let block = &mut self.blocks[*index];
        let slot = block.taken.trailing_ones();
        for mask in [&mut block.live, &mut block.taken, &mut block.born, &mut block.reclassified] {
            *mask |= 1 << slot;
        }
        block.entries[slot as usize].id = id;
        (*index as u32, slot as u8)
    }
}
