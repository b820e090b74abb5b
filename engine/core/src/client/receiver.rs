//! Snapshot datagrams, decoded into the confirmed history.

use super::events::EventInbox;
use crate::simulation::queue::Queue;
use crate::state::history::History;
use crate::state::schema::Kind;
use crate::wire::acks::{Acks, LossMeter};
use crate::wire::bits::BitReader;
use crate::wire::delta::{self, Baseline, MAX_BASELINES};
use crate::wire::snapshot::{BASELINE_SECONDS, Basis, Previous, SnapshotHeader};
use crate::{NetId, PlayerId, Schema, Tick, TickRate};
use arrayvec::ArrayVec;
use std::sync::Arc;
use std::time::Duration;

/// A datagram this much older than the newest is of no use.
const LATE_SECONDS: u32 = 1;
/// Bounds what a server can make a client store.
const MAX_OBJECTS: usize = 1 << 16;

/// A datagram that decoded to its end. Only then does any of it count.
#[derive(Default)]
struct Decoded {
    objects: Queue,
    /// Objects whose baseline is known to have held until a tick.
    held: Vec<(NetId, Tick)>,
    gone: Vec<(NetId, Tick, bool)>,
    /// Objects sent whole, and whether they entered the view rather than spawned.
    arrivals: Vec<(NetId, bool)>,
    events: Queue,
    event_ticks: Vec<Tick>,
}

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
    decoded: Decoded,
    words: Vec<i32>,
}

impl Receiver {
    pub fn new(schema: Arc<Schema>, player: PlayerId, rate: TickRate, tick: Tick, now: Duration) -> Self {
        let (confirmed, acks, loss, decoded, words) = Default::default();
        let (newest, newest_at) = (tick, now);
        Self {
            schema,
            player,
            rate,
            confirmed,
            acks,
            loss,
            newest,
            newest_at,

            complete: None,
            decoded,
            words,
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
        let expected = self.newest + self.rate.ticks_in(now.saturating_sub(self.newest_at));
        let header = SnapshotHeader::read(reader, expected)?;
        let tick = header.tick;
        if tick < self.newest - LATE_SECONDS * hz {
            return None;
        }
        self.decode(reader, tick)?;
        if tick > self.newest + LATE_SECONDS * hz {
            // Sequence numbers may have wrapped during the silence.
            self.acks = Acks::default();
        }
        self.loss.count(self.acks.receive(header.sequence)?);
        if tick > self.newest {
            (self.newest, self.newest_at) = (tick, now);
            self.confirmed.forget_before(tick - (LATE_SECONDS + BASELINE_SECONDS) * hz);
        }
        self.commit(tick);
        let known = || truths(&self.confirmed, tick, &self.schema, self.player).count();
        if self.complete < Some(tick) && known() == header.predicted as usize {
            self.complete = Some(tick);
        }
        for ((id, kind, words), tick) in self.decoded.events.iter().zip(&self.decoded.event_ticks) {
            events.confirm(*tick, id, kind, words);
        }
        Some(header)
    }

    fn decode(&mut self, reader: &mut BitReader<'_>, tick: Tick) -> Option<()> {
        let Decoded { objects, held, gone, arrivals, events, event_ticks } = &mut self.decoded;
        objects.clear();
        held.clear();
        gone.clear();
        arrivals.clear();
        events.clear();
        event_ticks.clear();
        let mut previous = Previous::default();
        let read_kind = |reader: &mut BitReader<'_>, count: usize| {
            reader.number().filter(|kind| (*kind as usize) < count).map(|kind| kind as Kind)
        };
        while reader.flag()? {
            let id = previous.read_id(reader)?;
            if self.confirmed.iter().len() >= MAX_OBJECTS {
                self.confirmed.get(id)?;
            }
            let mut baselines = ArrayVec::<_, MAX_BASELINES>::new();
            let kind = match previous.read_basis(reader)? {
                Basis::Gone { age, left_view } => {
                    // Clamped, so that one track holds at most a sample for each tick that is kept.
                    gone.push((id, tick - age.min(BASELINE_SECONDS * self.rate.hz()), left_view));
                    continue;
                }

                Basis::Nothing { entered } => {
                    arrivals.push((id, entered));
                    read_kind(reader, self.schema.objects.len())?
                }
                Basis::States(ages) => {
                    let track = self.confirmed.get(id)?;
                    for &age in &ages {
                        baselines.push(Baseline { age, words: track.words_at(tick - age)? });
                    }
                    held.push((id, tick - ages[0]));
                    track.kind
                }
            };
            self.words.clear();
            delta::read(reader, &self.schema.object_type(kind).layout, &baselines, &mut self.words)?;
            objects.push(id, kind, |out| out.extend(&self.words));
        }
        while reader.flag()? {
            let id = previous.read_id(reader)?;
            event_ticks.push(tick - reader.number()?);
            let kind = read_kind(reader, self.schema.events.len())?;
            self.words.clear();
            delta::read(reader, &self.schema.event_type(kind).layout, &[], &mut self.words)?;
            events.push(id, kind, |out| out.extend(&self.words));
        }
        Some(())
    }

    fn commit(&mut self, tick: Tick) {
        for &(id, until) in &self.decoded.held {
            if let Some(track) = self.confirmed.get_mut(id) {
                track.hold_until(until);
            }
        }
        for &(id, since, left_view) in &self.decoded.gone {
            // Noted even for an unknown object, whose state may still be on its way.
            self.confirmed.bury(id, since, tick, left_view);
        }

        for (id, kind, words) in self.decoded.objects.iter() {
            self.confirmed.track(id, kind, words.len()).insert(tick, Some(words));
        }
        for &(id, entered) in &self.decoded.arrivals {
            if let Some(track) = self.confirmed.get_mut(id) {
                track.set_by_interest(tick, entered);
            }
        }
    }
}
