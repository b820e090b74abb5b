//! The bits of chunks and events, encoded once for all clients that need the same ones.
//!
//! Clients with different views have different chunks of the same objects. So each state is put through
//! its page once, and only the range coding of the resulting shares is done for each chunk.

use super::source::Source;
use super::subject::Subject;
use super::tutor::Tutor;
use crate::Schema;
use crate::coding::learner::Learner;
use crate::coding::range::{RangeEncoder, Share};
use crate::wire::bits::BitWriter;
use crate::wire::item::ChunkHead;
use crate::wire::mask::{Mask, SLOTS, slots};
use fnv::FnvHashMap;
use std::ops::Range;
use std::sync::Arc;

/// By subject and the number of the page's edition.
type Cache<T> = FnvHashMap<(Subject, u32), T>;

/// The shares of one block's states, against the same baselines and with the same page.
struct Modelled {
    done: Mask,
    /// Where each slot's shares start, and how many they are.
    spans: [(u32, u16); SLOTS],
}

impl Modelled {
    fn span(&self, slot: usize) -> Range<usize> {
        let (start, count) = self.spans[slot];
        start as usize..start as usize + usize::from(count)
    }
}

/// All but the learner is for this snapshot only.
pub(super) struct Encoder {
    pub learner: Learner,
    pub bits: BitWriter,
    encoded: Cache<Range<usize>>,
    shares: Vec<Share>,
    modelled: Vec<Modelled>,
    /// Places in `modelled`, by chunks with no slots.
    index: Cache<usize>,
    range: RangeEncoder,
}

impl Encoder {
    pub fn new(schema: Arc<Schema>) -> Self {
        Self {
            learner: Learner::new(schema),
            bits: BitWriter::with_room(32 * 1024),
            encoded: Cache::with_capacity_and_hasher(440, <_>::default()),
            shares: Vec::with_capacity(32 * 1024),
            modelled: Vec::with_capacity(220),
            index: Cache::with_capacity_and_hasher(220, <_>::default()),
            range: RangeEncoder::default(),
        }
    }

    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.encoded.clear();
        self.shares.clear();
        self.modelled.clear();
        self.index.clear();
    }

    /// Makes sure of the shares of `head`'s states, and returns their place in `modelled`.
    fn model(&mut self, head: &ChunkHead, source: &Source<'_>, tutor: &Tutor) -> usize {
        let with_slots = |mask| Subject::Chunk(ChunkHead { mask, has_entered: false, ..head.clone() });
        let (number, page) = tutor.page(with_slots(0).topic(source), &self.learner.book);
        let place = *self.index.entry((with_slots(0), number)).or_insert(self.modelled.len());
        if place == self.modelled.len() {
            self.modelled.push(Modelled { done: 0, spans: [(0, 0); SLOTS] });
        }
        let modelled = &mut self.modelled[place];
        let missing = head.mask & !modelled.done;
        if missing != 0 {
            let mut slots = slots(missing);
            with_slots(missing).states(source, |setting, state| {
                let start = self.shares.len();
                page.encode(setting, state, |share| self.shares.push(share));
                let span = (start as u32, (self.shares.len() - start) as u16);
                slots.next().into_iter().for_each(|slot| modelled.spans[slot] = span);
            });
            modelled.done |= missing;
        }
        place
    }

    /// About the bits that one slot of `head` adds to its chunk.
    pub fn estimate(&mut self, head: &ChunkHead, slot: usize, source: &Source<'_>, tutor: &Tutor) -> usize {
        /// For its place in the mask, and for its id if it goes whole.
        const NAMING_BITS: [usize; 2] = [2, 12];
        let place = self.model(&ChunkHead { mask: 1 << slot, ..head.clone() }, source, tutor);
        let bits: f32 = self.shares[self.modelled[place].span(slot)].iter().map(|it| it.rough_cost()).sum();
        bits as usize + NAMING_BITS[usize::from(head.ages.is_empty())]
    }

    /// Where in `bits` the subject is, as coded with the page that `tutor`'s client has.
    pub fn encode(&mut self, subject: &Subject, source: &Source<'_>, tutor: &Tutor) -> Range<usize> {
        let (number, page) = tutor.page(subject.topic(source), &self.learner.book);
        let (key, start) = ((subject.clone(), number), self.bits.len());
        if let Some(run) = self.encoded.get(&key) {
            return run.clone();
        }
        subject.write_preface(source, &mut self.bits);
        if let Subject::Chunk(head) = subject {
            let place = self.model(head, source, tutor);
            slots(head.mask).for_each(|slot| self.range.put(&self.shares[self.modelled[place].span(slot)]));
        } else {
            subject.states(source, |setting, state| page.encode(setting, state, |it| self.range.put(&[it])));
        }
        self.range.finish(&mut self.bits);
        self.encoded.insert(key, start..self.bits.len());
        start..self.bits.len()
    }

    /// Any client may be taught what is learned, and a page can hold values, so nothing private is sampled.
    pub fn sample(&mut self, subject: &Subject, source: &Source<'_>) {
        if subject.is_private(source) {
            return;
        }
        let topic = subject.topic(source);
        subject.states(source, |setting, state| self.learner.sample(topic, setting, state));
    }
}
