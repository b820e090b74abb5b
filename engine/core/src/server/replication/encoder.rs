//! The bits of chunks and events, encoded once for all clients that need the same ones.

use super::source::Source;
use super::subject::Subject;
use super::tutor::Tutor;
use crate::Schema;
use crate::coding::learner::Learner;
use crate::coding::range::RangeEncoder;
use crate::wire::bits::BitWriter;
use fnv::FnvHashMap;
use std::ops::Range;
use std::sync::Arc;

pub(super) struct Encoder {
    pub learner: Learner,
    /// All that has been encoded for this snapshot.
    pub bits: BitWriter,
    /// By subject and the number of the page's edition.
    encoded: FnvHashMap<(Subject, u32), Range<usize>>,
    range: RangeEncoder,
}

impl Encoder {
    pub fn new(schema: Arc<Schema>) -> Self {
        let (bits, encoded) =
            (BitWriter::with_room(32 * 1024), FnvHashMap::with_capacity_and_hasher(800, <_>::default()));
        Self { learner: Learner::new(schema), bits, encoded, range: RangeEncoder::default() }
    }

    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.encoded.clear();
    }

    /// Where in `bits` the subject is, as coded with the page that `tutor`'s client has.
    pub fn encode(&mut self, subject: &Subject, source: &Source<'_>, tutor: &Tutor) -> Range<usize> {
        let topic = subject.topic(source);
        let edition = tutor.edition(topic);
        let range =
            self.encoded.entry((subject.clone(), edition.map_or(0, |it| it.number))).or_insert_with(|| {
                let (start, page) =
                    (self.bits.len(), edition.map_or_else(|| self.learner.book.prior(topic), |it| &it.page));
                subject.write_preface(source, &mut self.bits);
                subject.states(source, |setting, state| page.encode(setting, state, &mut self.range));
                self.range.finish(&mut self.bits);
                start..self.bits.len()
            });
        range.clone()
    }

    pub fn sample(&mut self, subject: &Subject, source: &Source<'_>) {
        let topic = subject.topic(source);
        subject.states(source, |setting, state| self.learner.sample(topic, setting, state));
    }
}
