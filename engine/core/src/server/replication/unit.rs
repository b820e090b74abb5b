//! A chunk or an event: the unit that is range coded as one run, and cached.

use super::tick_state::TickState;
use crate::coding::estimator::Timing;
use crate::coding::model_set::ModelKey;
use crate::coding::state_coder::{SideInfo, ZEROS, without_owner_only};
use crate::primitives::bits::BitWriter;
use crate::primitives::random::mix;
use crate::wire::item::{Ages, ChunkHeader, ItemContext};
use crate::wire::mask::{SlotAddress, slots};
use std::hash::{Hash, Hasher};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum CodingUnit {
    Chunk(ChunkHeader),
    /// An event's number in the log, and its emitter if that is in the same datagram.
    Event(u64, Option<SlotAddress>),
}

impl Hash for CodingUnit {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(match self {
            Self::Chunk(chunk) => {
                let rest =
                    chunk.ages.iter().fold(u64::from(chunk.block), |sum, age| sum << 10 | u64::from(*age));
                mix(mix(chunk.mask) ^ rest) as u32
            }
            Self::Event(number, _) => *number as u32,
        });
    }
}

impl CodingUnit {
    pub fn key(&self, shared: &TickState<'_>) -> ModelKey {
        match self {
            Self::Chunk(chunk) => {
                ModelKey::of_object(shared.objects.blocks[chunk.block as usize].kind, &chunk.ages)
            }
            Self::Event(number, emitter) => {
                ModelKey::of_event(shared.events.get(*number).0.kind, emitter.is_some(), shared.schema)
            }
        }
    }

    pub fn is_private(&self, shared: &TickState<'_>) -> bool {
        let is_private = |block: u32| {
            shared.schema.object_type(shared.objects.blocks[block as usize].kind).audience.is_private()
        };
        match self {
            Self::Chunk(chunk) => is_private(chunk.block),
            Self::Event(number, emitter) => {
                shared.schema.event_type(shared.events.get(*number).0.kind).audience.is_private()
                    || emitter.is_some_and(|(block, _)| is_private(block))
            }
        }
    }

    /// Calls `visit` with each state and the side information that the client has for it.
    pub fn states(&self, shared: &TickState<'_>, mut visit: impl FnMut(&SideInfo<'_>, &[i32])) {
        let chunk = match self {
            Self::Chunk(chunk) => chunk,
            Self::Event(number, emitter) => {
                let (event, words) = shared.events.get(*number);
                let emitter = emitter.map(|address| shared.object_at(address));
                let emitter = emitter.map(|(info, words)| without_owner_only(&info.layout, words));
                let timing = &Timing::new(event.tick, Ages::new());
                let baselines = [&ZEROS, emitter.as_ref().unwrap_or(&ZEROS), &ZEROS[..]];
                return visit(&SideInfo { timing, baselines, is_owned: false }, words);
            }
        };
        let (block, timing) =
            (&shared.objects.blocks[chunk.block as usize], &Timing::new(shared.tick, chunk.ages.clone()));
        let layout = &shared.schema.object_type(block.kind).layout;
        for entry in slots(chunk.mask).map(|slot| &block.entries[slot]) {
            let track = shared.track_of(entry);
            let baselines =
                timing.baselines(|tick| track.words_at(tick)).expect("acknowledged states are kept");
            let is_foreign = |words: &[i32]| chunk.is_owned && layout.owner(words) != entry.owner;
            if chunk.ages.is_empty() || !baselines.into_iter().any(is_foreign) {
                visit(&SideInfo { timing, baselines, is_owned: chunk.is_owned }, shared.state_of(entry));
                continue;
            }
            // A new owner received the earlier baselines without their `owner_only` words.
            let public = baselines.map(|words| without_owner_only(layout, words));
            let received = |at: usize| if is_foreign(baselines[at]) { &public[at] } else { baselines[at] };
            let baselines = std::array::from_fn(received);
            visit(&SideInfo { timing, baselines, is_owned: true }, shared.state_of(entry));
        }
    }

    /// Writes the fields that precede the run and depend on no other item, so that they are cached with it.
    pub fn write_prefix(&self, shared: &TickState<'_>, writer: &mut BitWriter) {
        let mut context = ItemContext::default();
        match self {
            Self::Chunk(chunk) if chunk.ages.is_empty() => {
                let block = &shared.objects.blocks[chunk.block as usize];
                writer.number(block.kind.into());
                slots(chunk.mask).for_each(|slot| context.write_id(writer, block.entries[slot].id));
            }
            Self::Chunk(_) => {}
            Self::Event(number, emitter) => {
                let (event, _) = shared.events.get(*number);
                writer.number(shared.tick.since(event.tick));
                if emitter.is_none() {
                    context.write_id(writer, event.id);
                }
                event.header.encode(event.id, writer);
                writer.number(event.kind.into());
            }
        }
    }
}
