//! The states of a chunk or an event, each with the side information that the client has for it.

use super::tick_state::TickState;
use crate::coding::model_set::ModelKey;
use crate::coding::side_info::{SideInfo, Timing, ZEROS, without_owner_only};
use crate::wire::item::{Ages, ChunkHeader};
use crate::wire::mask::{SlotAddress, slots};

/// An event as it is sent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EventItem {
    /// Its number in the log.
    pub number: u64,
    /// Only if that is in the same datagram.
    pub emitter: Option<SlotAddress>,
}

impl TickState<'_> {
    pub fn chunk_key(&self, chunk: &ChunkHeader) -> ModelKey {
        ModelKey::of_object(self.objects.blocks[chunk.block as usize].kind, chunk.ages)
    }

    pub fn event_key(&self, event: EventItem) -> ModelKey {
        ModelKey::of_event(self.events.get(event.number).0.kind, event.emitter.is_some(), self.schema)
    }

    pub fn is_block_private(&self, block: u32) -> bool {
        self.schema.object_type(self.objects.blocks[block as usize].kind).audience.is_private()
    }

    pub fn is_event_private(&self, event: EventItem) -> bool {
        self.schema.event_type(self.events.get(event.number).0.kind).audience.is_private()
            || event.emitter.is_some_and(|(block, _)| self.is_block_private(block))
    }

    /// Calls `visit` with each object's slot, side information and state. `timing` is that of the chunk's ages.
    #[inline]
    pub fn visit_chunk(
        &self,
        chunk: &ChunkHeader,
        timing: &Timing,
        mut visit: impl FnMut(usize, &SideInfo<'_>, &[i32]),
    ) {
        let block = &self.objects.blocks[chunk.block as usize];
        let layout = &self.schema.object_type(block.kind).layout;
        for track in slots(chunk.mask).map(|slot| self.track_of(&block.entries[slot])) {
            chunk.ages.iter().for_each(|age| track.prefetch_back((*age).into()));
        }
        for slot in slots(chunk.mask) {
            let (entry, public) = (&block.entries[slot], &mut None);
            let track = self.track_of(entry);
            let mut baselines =
                timing.baselines(|tick| track.words_at(tick)).expect("acknowledged states are kept");
            let is_foreign = |words: &[i32]| layout.owner(words) != entry.owner;
            if chunk.is_owned && chunk.ages != Ages::NONE && baselines.into_iter().any(is_foreign) {
                // A new owner received the earlier baselines without their `owner_only` words.
                let public = public.insert(baselines.map(|words| without_owner_only(layout, words)));
                baselines =
                    std::array::from_fn(
                        |at| if is_foreign(baselines[at]) { &public[at] } else { baselines[at] },
                    );
            }
            visit(slot, &SideInfo { timing, baselines, is_owned: chunk.is_owned }, self.state_of(entry));
        }
    }

    pub fn visit_event(&self, item: EventItem, visit: impl FnOnce(&SideInfo<'_>, &[i32])) {
        let (event, words) = self.events.get(item.number);
        let emitter = item.emitter.map(|address| self.object_at(address));
        let emitter = emitter.map(|(info, words)| without_owner_only(&info.layout, words));
        let timing = &Timing::new(event.tick, Ages::NONE);
        let baselines = [&ZEROS, emitter.as_ref().unwrap_or(&ZEROS), &ZEROS[..]];
        visit(&SideInfo { timing, baselines, is_owned: false }, words);
    }
}
