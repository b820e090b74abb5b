//! Snapshot datagrams, decoded into the confirmed history.

use super::events::EventInbox;
use super::lessons::Lessons;
use super::unpacker::{Known, Unpacked};
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::bits::BitReader;
use crate::wire::item::Outline;
use crate::wire::mask::Place;
use crate::wire::snapshot::{BASELINE_SECONDS, Bearings, LATE_SECONDS, SnapshotHeader};
use crate::{NetId, PlayerId, Schema, Tick, TickRate};
use fnv::FnvHashMap;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// Bounds what a server can make a client store.
const MAX_OBJECTS: usize = 1 << 16;
/// Forgetting visits every object, so it is done only this often.
const FORGETTING_TICKS: u32 = 16;

/// The objects that `player` predicts at `tick`. They are in every snapshot, so one that is known
/// only from an earlier tick is gone or no longer theirs.
pub(super) fn truths<'a>(
    confirmed: &'a History,
    tick: Tick,
    schema: &'a Schema,
    player: PlayerId,
) -> impl Iterator<Item = (NetId, Kind, &'a [i32])> {
    confirmed.iter().filter_map(move |(id, track)| {
        let words = track.at(tick).filter(|sample| sample.until >= tick)?.words?;
        schema.object_type(track.kind).is_predicted_by(player, words).then_some((id, track.kind, words))
    })
}

pub(super) struct Receiver {
    schema: Arc<Schema>,
    player: PlayerId,
    rate: TickRate,
    /// States that the server had, as far as they have arrived.
    pub confirmed: History,
    pub acks: Acks,
    pub loss: LossMeter,
    /// The newest tick heard of, and when.
    pub newest: Tick,
    newest_at: Duration,
    /// The newest tick at which all that this client predicts is known.
    pub complete: Option<Tick>,
    bearings: Bearings,
    lessons: Lessons,
    /// A server gives a place to another object only when all datagrams about the last are too late.
    occupants: FnvHashMap<Place, NetId>,
    /// Of one datagram for each tick that is kept, oldest first.
    outlines: VecDeque<(Tick, Outline)>,
    unpacked: Unpacked,
}

impl Receiver {
    pub fn new(schema: Arc<Schema>, player: PlayerId, rate: TickRate, tick: Tick, now: Duration) -> Self {
        let (confirmed, acks, loss, bearings, occupants, outlines, unpacked) = Default::default();
        let (newest, newest_at) = (tick, now);
        Self {
            lessons: Lessons::new(schema.clone()),
            schema,
            player,
            rate,
            confirmed,
            acks,
            loss,
            newest,
            newest_at,
            complete: None,
            bearings,
            occupants,
            outlines,
            unpacked,
        }
    }

    /// `None` for a datagram that is malformed, stale or a repeat.
    pub fn receive(
        &mut self,
        bytes: &[u8],
        now: Duration,
        events: &mut EventInbox,
    ) -> Option<SnapshotHeader> {
        let (reader, hz) = (&mut BitReader::new(bytes), self.rate.hz());
        let (header, newest) = (self.read_header(reader, now)?, self.newest);
        let tick = header.tick;
        self.decode(reader, tick)?;
        self.acknowledge(&header, now)?;
        if tick.0 / FORGETTING_TICKS > newest.0 / FORGETTING_TICKS {
            let oldest = tick - (LATE_SECONDS + BASELINE_SECONDS) * hz;
            self.confirmed.forget_before(oldest);
            while self.outlines.pop_front_if(|(tick, _)| *tick < oldest).is_some() {}
        }
        self.commit(tick);
        let known = || truths(&self.confirmed, tick, &self.schema, self.player).count();
        if self.complete < Some(tick) && known() == header.predicted as usize {
            self.complete = Some(tick);
        }
        for ((id, kind, words), tick) in self.unpacked.events.iter().zip(&self.unpacked.event_ticks) {
            events.confirm(*tick, id, kind, words);
        }
        Some(header)
    }

    /// Acknowledges a datagram without decoding it, after which no later one can be decoded.
    pub fn skim(&mut self, bytes: &[u8], now: Duration) -> Option<SnapshotHeader> {
        let header = self.read_header(&mut BitReader::new(bytes), now)?;
        self.acknowledge(&header, now).map(|()| header)
    }

    fn read_header(&self, reader: &mut BitReader<'_>, now: Duration) -> Option<SnapshotHeader> {
        let expected = self.newest + self.rate.ticks_in(now.saturating_sub(self.newest_at));
        let header = SnapshotHeader::read(reader, expected, &self.bearings)?;
        (header.tick >= self.newest - LATE_SECONDS * self.rate.hz()).then_some(header)
    }

    /// `None` for a repeat.
    fn acknowledge(&mut self, header: &SnapshotHeader, now: Duration) -> Option<()> {
        if header.tick > self.newest + LATE_SECONDS * self.rate.hz() {
            // Sequence numbers may have wrapped during the silence.
            self.acks = Acks::default();
        }
        self.loss.count(self.acks.receive(header.sequence)?);
        self.bearings.note(header);
        if header.tick > self.newest {
            (self.newest, self.newest_at) = (header.tick, now);
        }
        Some(())
    }

    fn decode(&mut self, reader: &mut BitReader<'_>, tick: Tick) -> Option<()> {
        let (schema, confirmed, occupants) = (&*self.schema, &self.confirmed, &self.occupants);
        let pages = self.lessons.pages(tick, reader.flag()?)?;
        self.unpacked
            .read(reader, &Known { tick, schema, confirmed, occupants, outlines: &self.outlines, pages })?;
        let Unpacked { arrivals, gone, piece, piece_bytes, .. } = &self.unpacked;
        let mut named = arrivals.iter().map(|(id, ..)| *id).chain(gone.iter().map(|(id, ..)| *id));
        if confirmed.iter().len() >= MAX_OBJECTS && named.any(|id| confirmed.get(id).is_none()) {
            return None;
        }
        piece.map_or(Some(()), |head| self.lessons.take(head, piece_bytes, tick, self.rate))
    }

    fn commit(&mut self, tick: Tick) {
        if let Err(at) = self.outlines.binary_search_by_key(&tick, |(tick, _)| *tick) {
            self.outlines.insert(at, (tick, self.unpacked.outline.clone()));
        }
        for &(id, until) in &self.unpacked.held {
            if let Some(track) = self.confirmed.get_mut(id) {
                track.hold_until(until);
            }
        }
        for &(id, age, left_view) in &self.unpacked.gone {
            // Clamped, so that one track holds at most a sample for each tick that is kept.
            let since = tick - age.min(BASELINE_SECONDS * self.rate.hz());
            // Noted even for an unknown object, whose state may still be on its way.
            self.confirmed.bury(id, since, tick, left_view);
        }
        for (id, kind, words) in self.unpacked.objects.iter() {
            self.confirmed.track(id, kind, words.len()).insert(tick, Some(words));
        }
        if self.occupants.len() > 2 * MAX_OBJECTS {
            // An object has one place, so this frees at least half.
            let mut seen = fnv::FnvHashSet::default();
            self.occupants.retain(|_, id| self.confirmed.get(*id).is_some() && seen.insert(*id));
        }
        for &(id, place, entered) in &self.unpacked.arrivals {
            self.occupants.insert(place, id);
            if let Some(track) = self.confirmed.get_mut(id) {
                track.set_by_interest(tick, entered);
            }
        }
    }
}
