//! The stream of snapshots to one client.

use super::budget::Budget;
use super::encoder::{EventLog, Record, RecordCache};
use super::knowledge::Knowledge;
use super::packer::{Packer, Sent};
use crate::interest::{Acquaintance, Lens, Placement};
use crate::state::history::History;
use crate::wire::inputs::InputHeader;
use crate::wire::snapshot::{Echo, SnapshotHeader};
use crate::{MatchInfo, Tick, TickRate};
use bytes::Bytes;
use std::collections::{BTreeMap, VecDeque};

/// How long a datagram waits for its acknowledgement.
const IN_FLIGHT_SECONDS: u32 = 2;
/// Above this loss an event goes in two snapshots running, so that it is rarely a round trip late.
const LOSSY: f32 = 0.01;
/// About what a snapshot's header takes, and what an id and basis add to a record or event.
const HEADER_BITS: usize = 90;
const ITEM_BITS: usize = 24;

/// What all clients' snapshots of one tick are made from.
pub(super) struct Source<'a> {
    pub tick: Tick,
    pub info: MatchInfo,
    pub history: &'a History,
    /// One for each track in `history`; `None` for an object that is gone.
    pub placements: &'a [Option<Placement>],
    pub events: &'a EventLog,
    pub cache: &'a mut RecordCache,
}

#[derive(Default)]
struct PendingEvent {
    sends: u32,
    last_sent: Tick,
}

pub(super) struct Replica {
    pub knowledge: Knowledge,

    pub budget: Option<Budget>,
    /// The datagrams before `next_sequence`, oldest first; `None` once acknowledged.
    in_flight: VecDeque<Option<Sent>>,
    next_sequence: u16,
    pending_events: BTreeMap<u64, PendingEvent>,
    next_event: u64,
    pub round_trip_ticks: f32,
}

impl Replica {
    /// Events from before `events` ends are never sent: a joiner sees no old effects.
    pub fn new(events: &EventLog, max_bytes_per_second: Option<u32>, now: Tick, rate: TickRate) -> Self {
        Self {
            knowledge: Knowledge::default(),

            budget: max_bytes_per_second.map(|most| Budget::new(most, rate.seconds(now.0))),
            in_flight: VecDeque::new(),
            next_sequence: 0,
            pending_events: BTreeMap::new(),
            next_event: events.numbers().end,
            round_trip_ticks: rate.hz() as f32 / 5.0,
        }
    }

    /// Sends none of the events so far.
    pub fn skip_events(&mut self, events: &EventLog) {
        self.pending_events.clear();
        self.next_event = events.numbers().end;
    }

    pub fn acknowledge(&mut self, header: &InputHeader, now: Tick, rate: TickRate) {
        for sequence in header.acks.sequences() {
            let index = self.in_flight.len().checked_sub(self.next_sequence.wrapping_sub(sequence).into());
            let Some(sent) = index.and_then(|index| self.in_flight.get_mut(index)?.take()) else { continue };
            self.round_trip_ticks += (now.since(sent.tick) as f32 - self.round_trip_ticks) / 8.0;
            sent.objects.iter().for_each(|id| self.knowledge.acknowledge(*id, sent.tick));
            for number in &sent.events {
                self.pending_events.remove(number);
            }
            if let Some(budget) = &mut self.budget {
                budget.note_delivered(sent.bytes, rate.seconds(sent.tick.0), rate.seconds(now.0));
            }
        }
        if let Some(budget) = &mut self.budget {
            budget.note_queueing(header.queueing, rate.seconds(self.round_trip_ticks), rate.seconds(now.0));
        }
    }

    /// Writes one snapshot, in as many datagrams as the budget allows: perhaps none, as while it `is_held`.
    pub fn write(
        &mut self,
        source: &mut Source<'_>,
        lens: &Lens<'_>,
        (input_ack, is_held): (Tick, bool),
        echo: &mut Option<Echo>,
        mut send: impl FnMut(Bytes),
    ) {
        let (tick, rate) = (source.tick, source.info.tick_rate);
        let now = rate.seconds(tick.0);
        let overdue = |sent: &mut Option<Sent>| {
            sent.as_ref().is_none_or(|it| it.tick < tick - IN_FLIGHT_SECONDS * rate.hz())
        };
        while self.in_flight.pop_front_if(overdue).is_some() {}

        // The view and the priorities follow every snapshot, sent or skipped.
        self.take_new_events(source.events, lens);

        let mut needs = self.knowledge.needs(source.history, source.placements, lens, tick, rate);
        let interval = source.info.snapshot_interval();
        let mut cost = |record: &Record<'_>| source.cache.encode(record, tick, lens.player).len() + ITEM_BITS;
        let predicted_bits: usize = needs.predicted.iter().map(&mut cost).sum();
        let allowance =
            self.budget.as_mut().map(|budget| budget.allowance(now, interval, predicted_bits / 8));
        let Some(bytes) = allowance.unwrap_or(Some(usize::MAX)).filter(|_| !is_held) else { return };

        let mut room = bytes.saturating_mul(8).saturating_sub(HEADER_BITS + predicted_bits);
        // Events take a share of the room before objects, and whatever those leave after them.
        let lossy = echo.is_some_and(|echo| echo.loss > LOSSY);
        let mut events = self.due_events(source.events, tick, rate, lossy);
        let reserved = events
            .iter()
            .map(|(_, bits)| bits)
            .sum::<usize>()
            .min(room / if needs.any_overdue { 8 } else { 2 });
        room -= reserved;
        if self.budget.is_some() {
            needs.others.sort_by(|first, second| second.0.total_cmp(&first.0));
            let count = fitting(needs.others.iter().map(|(_, record)| cost(record)), &mut room);
            needs.others.truncate(count);
        }
        room += reserved;
        events.truncate(fitting(events.iter().map(|(_, bits)| *bits), &mut room));
        // A basis that is the same as the one before costs one bit.
        needs.others.sort_unstable_by(|(_, first), (_, second)| {
            (&first.basis, first.id).cmp(&(&second.basis, second.id))
        });

        let predicted = needs.predicted.len() as u32;
        let header =
            SnapshotHeader { sequence: self.next_sequence, tick, predicted, input_ack, echo: echo.take() };
        let mut packer = Packer::new(header, &mut self.in_flight, |bytes: Bytes| {
            if let Some(budget) = &mut self.budget {
                budget.note_sent(bytes.len(), now);
            }
            send(bytes);
        });
        for record in needs.predicted.iter().chain(needs.others.iter().map(|(_, record)| record)) {
            let sent = packer.add(|writer, previous| {
                previous.write_id(writer, record.id);
                previous.write_basis(writer, &record.basis);
                source.cache.write(writer, record, tick, lens.player);
            });
            sent.objects.push(record.id);
            self.knowledge.note_sent(record, tick);
        }
        packer.begin_events();
        for (number, _) in events {
            let (Some(event), Some(pending)) =
                (source.events.get(number), self.pending_events.get_mut(&number))
            else {
                continue;
            };
            *pending = PendingEvent { sends: pending.sends + 1, last_sent: tick };
            let sent = packer.add(|writer, previous| {
                previous.write_id(writer, event.id);
                writer.number(tick.since(event.tick));
                writer.append(&event.bits, 0..event.bits.len());
            });
            sent.events.push(number);
        }
        packer.flush();
        self.next_sequence = packer.header.sequence;
    }

    fn take_new_events(&mut self, log: &EventLog, lens: &Lens<'_>) {
        let numbers = log.numbers();
        let visible = (self.next_event..numbers.end).filter(|number| {
            log.get(*number).is_some_and(|event| {
                let audience = &lens.world.schema.event_type(event.kind).audience;
                lens.sees(audience, event.placement, &event.words, Acquaintance::InView)
            })
        });
        self.pending_events.extend(visible.map(|number| (number, PendingEvent::default())));
        self.pending_events.retain(|number, _| numbers.contains(number));
        self.next_event = numbers.end;
    }

    /// The events to send, oldest first, each with its size in bits.
    fn due_events(&self, log: &EventLog, tick: Tick, rate: TickRate, lossy: bool) -> Vec<(u64, usize)> {
        let (eager_sends, patience) =
            (if lossy { 2 } else { 1 }, (self.round_trip_ticks * 1.25) as u32 + rate.hz() / 10);
        let due = self
            .pending_events
            .iter()
            .filter(|(_, it)| it.sends < eager_sends || tick.since(it.last_sent) > patience);
        due.filter_map(|(number, _)| Some((*number, log.get(*number)?.bits.len() + ITEM_BITS))).collect()
    }
}

/// How many of the items go, taking their bits from `room`. The first always does, and the last
/// may overdraw, so that nothing is too large ever to be sent.
fn fitting(costs: impl Iterator<Item = usize>, room: &mut usize) -> usize {
    let mut count = 0;
    for cost in costs {
        count += 1;
        *room = room.saturating_sub(cost);
        if *room == 0 {
            break;
        }
    }
    count
}
