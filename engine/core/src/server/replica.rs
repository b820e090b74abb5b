//! The stream of snapshots to one client.

use super::encoder::{EventLog, RecordCache};
use super::knowledge::Knowledge;
use crate::state::history::History;
use crate::wire::acks::Acks;
use crate::wire::bits::BitWriter;
use crate::wire::snapshot::{BASELINE_SECONDS, Echo, Previous, SnapshotHeader};
use crate::{NetId, Packet, PlayerId, Schema, Tick, TickRate};
use bytes::Bytes;
use std::collections::{BTreeMap, VecDeque};

/// How long a datagram waits for its acknowledgement.
const IN_FLIGHT_SECONDS: u32 = 2;
/// Above this loss an event goes in two snapshots running, so that it is rarely a round trip late.
const LOSSY: f32 = 0.01;

/// What all clients' snapshots of one tick are made from.
pub(super) struct Source<'a> {
    pub tick: Tick,
    pub rate: TickRate,
    pub schema: &'a Schema,
    pub history: &'a History,
    pub events: &'a EventLog,
    pub cache: &'a mut RecordCache,
}

/// What a datagram carried, until it is acknowledged.
#[derive(Default)]
struct Sent {
    tick: Tick,
    objects: Vec<NetId>,
    events: Vec<u64>,
}

#[derive(Default)]
struct PendingEvent {
    sends: u32,
    last_sent: Tick,
}

pub(super) struct Replica {
    player: PlayerId,
    pub knowledge: Knowledge,
    /// The datagrams before `next_sequence`, oldest first; `None` once acknowledged.
    in_flight: VecDeque<Option<Sent>>,
    next_sequence: u16,
    pending_events: BTreeMap<u64, PendingEvent>,
    next_event: u64,
    round_trip_ticks: f32,
}

impl Replica {
    /// Events from before `events` ends are never sent: a joiner sees no old effects.
    pub fn new(player: PlayerId, events: &EventLog, rate: TickRate) -> Self {
        Self {
            player,
            knowledge: Knowledge::default(),
            in_flight: VecDeque::new(),
            next_sequence: 0,
            pending_events: BTreeMap::new(),
            next_event: events.numbers().end,
            round_trip_ticks: rate.hz() as f32 / 5.0,
        }
    }

    pub fn acknowledge(&mut self, acks: Acks, now: Tick) {
        for sequence in acks.sequences() {
            let index = self.in_flight.len().checked_sub(self.next_sequence.wrapping_sub(sequence).into());
            let Some(sent) = index.and_then(|index| self.in_flight.get_mut(index)?.take()) else { continue };
            self.round_trip_ticks += (now.since(sent.tick) as f32 - self.round_trip_ticks) / 8.0;
            sent.objects.iter().for_each(|id| self.knowledge.acknowledge(*id, sent.tick));
            for number in &sent.events {
                self.pending_events.remove(number);
            }
        }
    }

    /// Writes one snapshot, in as many datagrams as it takes.
    pub fn write(
        &mut self,
        source: &mut Source<'_>,
        input_ack: Tick,
        echo: Option<Echo>,
        send: impl FnMut(Bytes),
    ) {
        let (tick, hz) = (source.tick, source.rate.hz());
        let overdue =
            |sent: &mut Option<Sent>| sent.as_ref().is_none_or(|it| it.tick < tick - IN_FLIGHT_SECONDS * hz);
        while self.in_flight.pop_front_if(overdue).is_some() {}

        let window = (tick - BASELINE_SECONDS * hz, tick);
        let (records, predicted) = self.knowledge.needs(source.history, source.schema, self.player, window);
        let header = SnapshotHeader { sequence: self.next_sequence, tick, predicted, input_ack, echo };
        let mut packer = Packer::new(header, &mut self.in_flight, send);
        for record in &records {
            let sent = packer.add(|writer, previous| {
                previous.write_id(writer, record.id);
                previous.write_basis(writer, &record.basis);
                source.cache.write(writer, record, tick, self.player);
            });
            sent.objects.push(record.id);
            self.knowledge.note_sent(record, tick);
        }

        packer.begin_events();
        let numbers = source.events.numbers();
        self.pending_events
            .extend((self.next_event..numbers.end).map(|number| (number, PendingEvent::default())));
        self.next_event = numbers.end;
        let eager_sends = if echo.is_some_and(|echo| echo.loss > LOSSY) { 2 } else { 1 };
        let patience = (self.round_trip_ticks * 1.25) as u32 + 2;
        self.pending_events.retain(|&number, pending| {
            let Some(event) = source.events.get(number) else { return false };
            if pending.sends < eager_sends || tick.since(pending.last_sent) > patience {
                *pending = PendingEvent { sends: pending.sends + 1, last_sent: tick };
                let sent = packer.add(|writer, previous| {
                    previous.write_id(writer, event.id);
                    writer.number(tick.since(event.tick));
                    writer.append(&event.bits, 0..event.bits.len());
                });
                sent.events.push(number);
            }
            true
        });
        packer.flush();
        self.next_sequence = packer.header.sequence;
    }
}

/// Fills datagrams, each of which decodes without the others.
struct Packer<'a, F> {
    header: SnapshotHeader,
    writer: BitWriter,
    previous: Previous,
    contents: Sent,
    in_events: bool,
    in_flight: &'a mut VecDeque<Option<Sent>>,
    send: F,
}

impl<'a, F: FnMut(Bytes)> Packer<'a, F> {
    /// Leaves room to end both lists.
    const MAX_BITS: usize = Packet::MAX_DATAGRAM_BYTES * 8 - 2;

    fn new(header: SnapshotHeader, in_flight: &'a mut VecDeque<Option<Sent>>, send: F) -> Self {
        let mut writer = BitWriter::default();
        header.write(&mut writer);
        Self {
            header,
            writer,
            previous: Previous::default(),
            contents: Sent::default(),
            in_events: false,
            in_flight,
            send,
        }
    }

    fn add(&mut self, mut write: impl FnMut(&mut BitWriter, &mut Previous)) -> &mut Sent {
        let start = self.writer.len();
        self.writer.flag(true);
        write(&mut self.writer, &mut self.previous);
        if self.writer.len() > Self::MAX_BITS {
            self.writer.truncate(start);
            self.flush();
            self.header.write(&mut self.writer);
            if self.in_events {
                self.writer.flag(false);
            }
            // `MAX_WORDS` makes sure that one item fits an empty datagram.
            self.writer.flag(true);
            write(&mut self.writer, &mut self.previous);
        }
        &mut self.contents
    }

    fn begin_events(&mut self) {
        self.writer.flag(false);
        self.in_events = true;
    }

    fn flush(&mut self) {
        self.writer.bits(0, if self.in_events { 1 } else { 2 });
        (self.send)(Bytes::copy_from_slice(self.writer.as_bytes()));
        self.in_flight.push_back(Some(Sent { tick: self.header.tick, ..std::mem::take(&mut self.contents) }));
        self.header.sequence = self.header.sequence.wrapping_add(1);
        self.header.echo = None;
        self.previous = Previous::default();
        self.writer.truncate(0);
    }
}
