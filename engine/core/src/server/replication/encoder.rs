//! The bits of chunks and events, encoded once for all clients that need the same ones.

use super::source::Source;
use super::tutor::Tutor;
use crate::Schema;
use crate::coding::book::Topic;
use crate::coding::guess::{Ages, MAX_BASELINES, Timing};
use crate::coding::learner::Learner;
use crate::coding::range::RangeEncoder;
use crate::coding::record::{MAX_STRIDE, Setting, ZEROS};
use crate::random::mix;
use crate::wire::bits::BitWriter;
use crate::wire::item::{ChunkHead, Previous};
use crate::wire::mask::slots;
use fnv::FnvHashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

/// Something that is coded as one run.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Subject {
    Chunk(ChunkHead),
    /// By its number in the log.
    Event(u64),
}

impl Hash for Subject {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(match self {
            Self::Chunk(head) => {
                let rest =
                    head.ages.iter().fold(u64::from(head.block), |sum, age| sum << 10 | u64::from(*age));
                mix(mix(head.mask) ^ rest) as u32
            }
            Self::Event(number) => *number as u32,
        });
    }
}

impl Subject {
    pub fn topic(&self, source: &Source<'_>) -> Topic {
        match self {
            Self::Chunk(head) => {
                Topic::of_object(source.catalog.blocks[head.block as usize].kind, &head.ages)
            }
            Self::Event(number) => Topic::of_event(source.events.get(*number).0.kind, source.schema),
        }
    }

    /// Gives `visit` each state, with what the client knows of it.
    fn states(&self, source: &Source<'_>, mut visit: impl FnMut(&Setting<'_>, &[i32])) {
        let head = match self {
            Self::Chunk(head) => head,
            Self::Event(number) => {
                let (event, words) = source.events.get(*number);
                let timing = &Timing::new(event.tick, Ages::new());
                return visit(
                    &Setting { timing, baselines: [&ZEROS; MAX_BASELINES], is_owned: false },
                    words,
                );
            }
        };
        let (block, timing) =
            (&source.catalog.blocks[head.block as usize], &Timing::new(source.tick, head.ages.clone()));
        let layout = &source.schema.object_type(block.kind).layout;
        for entry in slots(head.mask).map(|slot| &block.entries[slot]) {
            let track = source.track_of(entry);
            let baselines =
                timing.baselines(|tick| track.words_at(tick)).expect("acknowledged states are kept");
            let is_anothers = |words: &[i32]| head.is_owned && layout.owner(words) != entry.owner;
            if head.ages.is_empty() || !baselines.into_iter().any(is_anothers) {
                visit(&Setting { timing, baselines, is_owned: head.is_owned }, source.state_of(entry));
                continue;
            }
            // A new owner has the states from before without their secrets.
            let seen: [[i32; MAX_STRIDE]; MAX_BASELINES] = baselines.map(|words| {
                let is_shown =
                    |at: usize| layout.words.get(at).is_some_and(|it| !it.owner_only || !is_anothers(words));
                std::array::from_fn(|at| if is_shown(at) { words[at] } else { 0 })
            });
            let baselines = seen.each_ref().map(|words| &words[..]);
            visit(&Setting { timing, baselines, is_owned: true }, source.state_of(entry));
        }
    }

    /// What comes before the run, and depends on no other item.
    fn write_preface(&self, source: &Source<'_>, writer: &mut BitWriter) {
        let mut previous = Previous::default();
        match self {
            Self::Chunk(head) if head.ages.is_empty() => {
                let block = &source.catalog.blocks[head.block as usize];
                writer.number(block.kind.into());
                slots(head.mask).for_each(|slot| previous.write_id(writer, block.entries[slot].id));
            }
            Self::Chunk(_) => {}
            Self::Event(number) => {
                let (event, _) = source.events.get(*number);
                writer.number(source.tick.since(event.tick));
                previous.write_id(writer, event.id);
                writer.number(event.kind.into());
            }
        }
    }
}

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
