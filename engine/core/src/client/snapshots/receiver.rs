//! Receives snapshot datagrams into the history of confirmed states.

use super::decoder::{DecodeContext, DecodedSnapshot};
use super::model_receiver::ModelReceiver;
use crate::client::joined::JoinedState;
use crate::client::prediction::predicted_by;
use crate::primitives::bits::BitReader;
use crate::state::history::History;
use crate::state::schema::BASELINE_SECONDS;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::item::ChunkMasks;
use crate::wire::mask::SlotAddress;
use crate::wire::snapshot::{HeaderContext, LATE_SECONDS, SnapshotHeader};
use crate::{NetId, Tick, TickRate};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::time::Duration;

/// Bounds what a server can make a client store.
const MAX_OBJECTS: usize = 1 << 16;
/// Pruning the history visits every object, so it is done only this often.
const PRUNE_INTERVAL_TICKS: u32 = 16;

pub(crate) struct SnapshotReceiver {
    rate: TickRate,
    /// The server's states that have arrived.
    pub confirmed: History,
    pub acks: Acks,
    pub loss: LossMeter,
    /// The newest tick heard of, and when.
    pub newest: Tick,
    newest_at: Duration,
    /// The newest tick for which the states of all predicted objects have arrived.
    pub complete: Option<Tick>,
    header_context: HeaderContext,
    models: ModelReceiver,
    /// The server reuses a slot only once any datagram about its previous object would be stale.
    ids_by_slot: FxHashMap<SlotAddress, NetId>,
    /// The masks of one datagram for each tick that is kept, oldest first.
    chunk_masks: VecDeque<(Tick, ChunkMasks)>,
    decoded: DecodedSnapshot,
}

impl SnapshotReceiver {
    pub fn new(joined: &JoinedState) -> Self {
        Self {
            rate: joined.info.tick_rate,
            models: ModelReceiver::new(joined.schema.clone()),
            confirmed: History::default(),
            acks: Acks::default(),
            loss: LossMeter::default(),
            newest: joined.start_tick,
            newest_at: joined.welcomed_at,
            complete: None,
            header_context: HeaderContext::default(),
            ids_by_slot: FxHashMap::default(),
            chunk_masks: VecDeque::new(),
            decoded: DecodedSnapshot::default(),
        }
    }

    /// `None` for a datagram that is malformed, stale or a repeat.
    pub fn receive(
        &mut self,
        bytes: &[u8],
        now: Duration,
        joined: &mut JoinedState,
    ) -> Option<SnapshotHeader> {
        let (mut reader, hz) = (BitReader::new(bytes), self.rate.hz());
        let (header, newest) = (self.read_header(&mut reader, now)?, self.newest);
        let tick = header.tick;
        self.decode(reader, tick, joined)?;
        self.acknowledge(&header, now)?;
        if tick.0 / PRUNE_INTERVAL_TICKS > newest.0 / PRUNE_INTERVAL_TICKS {
            let oldest = tick - (LATE_SECONDS + BASELINE_SECONDS) * hz;
            self.confirmed.forget_baselines_before(oldest, &joined.schema, self.rate);
            while self.chunk_masks.pop_front_if(|(tick, _)| *tick < oldest).is_some() {}
        }
        self.commit(tick);
        let known = || predicted_by(&self.confirmed, tick, &joined.schema, joined.player).count();
        if self.complete < Some(tick) && known() == header.predicted as usize {
            self.complete = Some(tick);
        }
        for ((id, kind, words), tick) in self.decoded.events.iter().zip(&self.decoded.event_ticks) {
            joined.events.confirm(*tick, id, kind, words);
        }
        Some(header)
    }

    /// Acknowledges a datagram without decoding it, after which no later one can be decoded.
    pub fn acknowledge_only(&mut self, bytes: &[u8], now: Duration) -> Option<SnapshotHeader> {
        let header = self.read_header(&mut BitReader::new(bytes), now)?;
        self.acknowledge(&header, now).map(|()| header)
    }

    fn read_header(&self, reader: &mut BitReader<'_>, now: Duration) -> Option<SnapshotHeader> {
        let expected = self.newest + self.rate.ticks_in(now.saturating_sub(self.newest_at));
        let header = SnapshotHeader::read(reader, expected, &self.header_context)?;
        (header.tick >= self.newest - LATE_SECONDS * self.rate.hz()).then_some(header)
    }

    /// `None` for a repeat.
    fn acknowledge(&mut self, header: &SnapshotHeader, now: Duration) -> Option<()> {
        if header.tick > self.newest + LATE_SECONDS * self.rate.hz() {
            // Sequence numbers may have wrapped during the silence.
            self.acks = Acks::default();
        }
        self.loss.count(self.acks.receive(header.sequence)?);
        self.header_context.note(header);
        if header.tick > self.newest {
            (self.newest, self.newest_at) = (header.tick, now);
        }
        Some(())
    }

    fn decode(&mut self, mut reader: BitReader<'_>, tick: Tick, joined: &mut JoinedState) -> Option<()> {
        let (schema, meter) = (&joined.schema, joined.bandwidth.as_mut());
        let Self { confirmed, ids_by_slot, chunk_masks, decoded, .. } = self;
        let models = self.models.in_force(tick, reader.flag()?)?;
        let mut context =
            DecodeContext { reader, meter, tick, schema, confirmed, ids_by_slot, chunk_masks, models };
        decoded.read(&mut context)?;
        let DecodedSnapshot { full_states, gone, fragment, fragment_bytes, .. } = decoded;
        let mut named = full_states.iter().map(|(id, ..)| *id).chain(gone.iter().map(|(id, ..)| *id));
        if confirmed.iter().len() >= MAX_OBJECTS && named.any(|id| confirmed.get(id).is_none()) {
            return None;
        }
        fragment.map_or(Some(()), |header| self.models.add(header, fragment_bytes, tick, self.rate))
    }

    fn commit(&mut self, tick: Tick) {
        if let Err(at) = self.chunk_masks.binary_search_by_key(&tick, |(tick, _)| *tick) {
            self.chunk_masks.insert(at, (tick, self.decoded.masks.clone()));
        }
        for &(id, until) in &self.decoded.held {
            if let Some(track) = self.confirmed.get_mut(id) {
                track.hold_until(until);
            }
        }
        for &(id, age, left_view) in &self.decoded.gone {
            // Clamped, so that one track holds at most a sample for each tick that is kept.
            let since = tick - age.min(BASELINE_SECONDS * self.rate.hz());
            // Noted even for an unknown object, whose state may still be on its way.
            self.confirmed.mark_gone(id, since, tick, left_view);
        }
        for (id, kind, words) in self.decoded.objects.iter() {
            self.confirmed.track(id, kind, words.len()).insert(tick, Some(words));
        }
        if self.ids_by_slot.len() > 2 * MAX_OBJECTS {
            // An object has only one slot, so this frees at least half.
            let mut seen = fnv::FnvHashSet::default();
            self.ids_by_slot.retain(|_, id| self.confirmed.get(*id).is_some() && seen.insert(*id));
        }
        for &(id, address, entered) in &self.decoded.full_states {
            self.ids_by_slot.insert(address, id);
            if let Some(track) = self.confirmed.get_mut(id) {
                track.set_by_interest(tick, entered);
            }
        }
    }
}
