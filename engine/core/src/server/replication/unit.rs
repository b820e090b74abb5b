//! What is coded as one run, and what the client knows of it beforehand.

use super::source::Source;
use crate::coding::book::Topic;
use crate::coding::guess::{Ages, MAX_BASELINES, Timing};
use crate::coding::record::{Setting, ZEROS, without_secrets};
use crate::random::mix;
use crate::wire::bits::BitWriter;
use crate::wire::item::{ChunkHead, Previous};
use crate::wire::mask::{Place, slots};
use std::hash::{Hash, Hasher};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Subject {
    Chunk(ChunkHead),
    /// By its number in the log, with its emitter if that goes in the same datagram.
    Event(u64, Option<Place>),
}

impl Hash for Subject {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(match self {
            Self::Chunk(head) => {
                let rest =
                    head.ages.iter().fold(u64::from(head.block), |sum, age| sum << 10 | u64::from(*age));
                mix(mix(head.mask) ^ rest) as u32
            }
            Self::Event(number, _) => *number as u32,
        });
    }
}

impl Subject {
    pub fn topic(&self, source: &Source<'_>) -> Topic {
        match self {
            Self::Chunk(head) => {
                Topic::of_object(source.catalog.blocks[head.block as usize].kind, &head.ages)
            }
            Self::Event(number, emitter) => {
                Topic::of_event(source.events.get(*number).0.kind, emitter.is_some(), source.schema)
            }
        }
    }

    pub fn is_private(&self, source: &Source<'_>) -> bool {
        let is_private = |block: u32| {
            source.schema.object_type(source.catalog.blocks[block as usize].kind).audience.is_private()
        };
        match self {
            Self::Chunk(head) => is_private(head.block),
            Self::Event(number, emitter) => {
                source.schema.event_type(source.events.get(*number).0.kind).audience.is_private()
                    || emitter.is_some_and(|(block, _)| is_private(block))
            }
        }
    }

    /// Gives `visit` each state, with what the client knows of it.
    pub fn states(&self, source: &Source<'_>, mut visit: impl FnMut(&Setting<'_>, &[i32])) {
        let head = match self {
            Self::Chunk(head) => head,
            Self::Event(number, emitter) => {
                let (event, words) = source.events.get(*number);
                let emitter = emitter
                    .map(|place| source.object_at(place))
                    .map(|(info, words)| without_secrets(&info.layout, words));
                let (timing, baselines) = (
                    &Timing::new(event.tick, Ages::new()),
                    [&ZEROS, emitter.as_ref().unwrap_or(&ZEROS), &ZEROS[..]],
                );
                return visit(&Setting { timing, baselines, is_owned: false }, words);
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
            let public = baselines.map(|words| without_secrets(layout, words));
            let baselines: [_; MAX_BASELINES] =
                std::array::from_fn(
                    |at| if is_anothers(baselines[at]) { &public[at] } else { baselines[at] },
                );
            visit(&Setting { timing, baselines, is_owned: true }, source.state_of(entry));
        }
    }

    /// What comes before the run, and depends on no other item.
    pub fn write_preface(&self, source: &Source<'_>, writer: &mut BitWriter) {
        let mut previous = Previous::default();
        match self {
            Self::Chunk(head) if head.ages.is_empty() => {
                let block = &source.catalog.blocks[head.block as usize];
                writer.number(block.kind.into());
                slots(head.mask).for_each(|slot| previous.write_id(writer, block.entries[slot].id));
            }
            Self::Chunk(_) => {}
            Self::Event(number, emitter) => {
                let (event, _) = source.events.get(*number);
                writer.number(source.tick.since(event.tick));
                if emitter.is_none() {
                    previous.write_id(writer, event.id);
                }
                event.header.encode(event.id, writer);
                writer.number(event.kind.into());
            }
        }
    }
}
