//! The stream of snapshots to one client.

use super::budget::Budget;
use super::catalog::Catalog;
use super::event_log::{EventFeed, EventLog};
use super::flights::{Cargo, Flights};
use super::knowledge::Knowledge;
use super::packer::{MAX_RUN_BITS, Packer};
use super::ration::HEAD_BITS;
use super::subject::Subject;
use super::tutor::Tutor;
use super::{Press, Workshop};
use crate::interest::Lens;
use crate::server::round_trip::RoundTrip;
use crate::wire::bits::BitWriter;
use crate::wire::inputs::InputHeader;
use crate::wire::item::{ChunkHead, Previous};
use crate::wire::mask::slots;
use crate::wire::snapshot::{Echo, SnapshotHeader};
use crate::{NetId, Tick, TickRate};
use bytes::Bytes;

/// How long a datagram waits for its acknowledgement.
const IN_FLIGHT_SECONDS: u32 = 2;
/// Above this loss an event goes in two snapshots running, so that it is rarely a round trip late.
const LOSSY: f32 = 0.01;
/// About what a snapshot's header takes.
const HEADER_BITS: usize = 56;

pub(in crate::server) struct Replica {
    knowledge: Knowledge,
    events: EventFeed,
    tutor: Tutor,
    flights: Flights,
    budget: Option<Budget>,
    pub(in crate::server) round_trip: RoundTrip,
}

impl Replica {
    pub fn new(events: &EventLog, max_bytes_per_second: Option<u32>, now: Tick, rate: TickRate) -> Self {
        Self {
            knowledge: Knowledge::new(),
            events: EventFeed::new(events),
            tutor: Tutor::default(),
            flights: Flights::new(),
            budget: max_bytes_per_second.map(|most| Budget::new(most, rate.seconds(now.0))),
            round_trip: RoundTrip::new(rate),
        }
    }

    /// Sends none of the events so far.
    pub fn skip_events(&mut self, events: &EventLog) {
        self.events = EventFeed::new(events);
    }

    /// Counts other bytes against the budget for snapshots, if there is one.
    pub fn charge(&mut self, bytes: usize, now: f64) {
        self.budget.iter_mut().for_each(|budget| budget.note_sent(bytes, now));
    }

    /// Whether so many removals are unacknowledged that the client cannot be listening.
    pub fn is_neglected(&self, existing: usize) -> bool {
        const MAX_UNACKNOWLEDGED: usize = 1 << 16;
        let in_view: u32 = self.knowledge.views.iter().map(|view| view.in_view.count_ones()).sum();
        self.knowledge.graves.all().len() + in_view as usize > existing + MAX_UNACKNOWLEDGED
    }

    pub fn is_in_view(&self, id: NetId, catalog: &Catalog) -> bool {
        self.knowledge.find(catalog, id).is_some()
    }

    /// Whether the client was sent the object's state at `tick`. A tick too old to tell passes:
    /// it is within the rewind limit only if the object has rested since.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent(&self, id: NetId, tick: Tick, catalog: &Catalog) -> bool {
        self.knowledge.find(catalog, id).is_some_and(|place| {
            self.knowledge.views[place.0 as usize].was_sent_by(place.1.into(), tick)
                && self.flights.carried(place, tick) != Some(false)
        })
    }

    pub fn acknowledge(&mut self, header: &InputHeader, now: Tick, rate: TickRate) {
        self.flights.land(header.acks, |flights, flight| {
            self.round_trip.note(now.since(flight.tick));
            for cargo in flights.cargo_of(flight) {
                match cargo {
                    Cargo::Chunk { block, mask, .. } => self.knowledge.acknowledge(block, mask, flight.tick),
                    Cargo::Grave(id) => self.knowledge.graves.acknowledge(id, flight.tick),
                    Cargo::Event(number) => self.events.acknowledge(number),
                    Cargo::Piece { lesson, offset } => self.tutor.acknowledge(lesson, offset, now, rate),
                }
            }
            if let Some(budget) = &mut self.budget {
                budget.note_delivered(flight.bytes, rate.seconds(flight.tick.0), rate.seconds(now.0));
            }
        });
        if let Some(budget) = &mut self.budget {
            budget.note_queueing(header.queueing, rate.seconds(self.round_trip.ticks), rate.seconds(now.0));
        }
    }

    /// Writes one snapshot, in as many datagrams as the budget allows: perhaps none, as while it `is_held`.
    pub fn write(
        &mut self,
        press: &mut Press<'_>,
        lens: &Lens<'_>,
        (input_ack, is_held): (Tick, bool),
        echo: &mut Option<Echo>,
        send: impl FnMut(Bytes),
    ) {
        let Press { source, workshop: Workshop { encoder, plan, .. }, .. } = press;
        let (tick, rate) = (source.tick, source.info.tick_rate);
        // The view and the priorities follow every snapshot, sent or skipped.
        self.flights.forget_before(tick - IN_FLIGHT_SECONDS * rate.hz());
        self.events.take_new(source.events, lens);
        self.knowledge.look(source, lens);
        self.tutor.prepare(&encoder.learner, tick, rate);
        let lost_before = tick - ((self.round_trip.ticks * 1.25) as u32 + rate.hz() / 10);
        let eager_sends = if echo.is_some_and(|echo| echo.loss > LOSSY) { 2 } else { 1 };
        plan.begin(&self.knowledge, self.events.due(eager_sends, lost_before), source);

        if let Some(budget) = &mut self.budget {
            let mut bits_of = |subject| encoder.encode(&subject, source, &self.tutor).len();
            let fixed: usize =
                plan.predicted.iter().map(|it| HEAD_BITS + bits_of(Subject::Chunk(it.clone()))).sum();
            let allowance =
                budget.allowance(rate.seconds(tick.0), source.info.snapshot_interval(), fixed / 8);
            let Some(bytes) = allowance.filter(|_| !is_held) else {
                return plan.skip(&mut self.knowledge, source, lens);
            };
            let piece = self.tutor.due(lost_before).map_or(0, |(.., bits)| bits.len());
            plan.fit(
                (8 * bytes).saturating_sub(HEADER_BITS + fixed + piece),
                (&mut self.knowledge, source, lens),
                (encoder, &self.tutor),
            );
        } else if is_held {
            return;
        }
        let predicted = plan.predicted.iter().map(|head| head.mask.count_ones()).sum();
        self.pack(
            SnapshotHeader { sequence: 0, tick, predicted, input_ack, echo: echo.take() },
            press,
            lost_before,
            send,
        );
    }

    fn pack(
        &mut self,
        header: SnapshotHeader,
        press: &mut Press<'_>,
        lost_before: Tick,
        mut send: impl FnMut(Bytes),
    ) {
        let is_sampled = press.takes_sample();
        let Press { source, workshop: Workshop { encoder, plan, paper }, .. } = press;
        let (tick, now) = (source.tick, source.info.tick_rate.seconds(source.tick.0));
        let mut packer =
            Packer::new(header, self.tutor.learned % 2 == 1, paper, &mut self.flights, |bytes| {
                self.budget.iter_mut().for_each(|budget| budget.note_sent(bytes.len(), now));
                send(bytes);
            });
        for whole in plan.predicted.iter().chain(&plan.others) {
            let (mut rest, mut most) = (whole.mask, whole.mask.count_ones() as usize);
            self.knowledge.views[whole.block as usize].note_sent(rest);
            while rest != 0 {
                let mask = match rest.count_ones() as usize > most {
                    true => slots(rest).take(most).fold(0, |mask, slot| mask | 1 << slot),
                    false => rest,
                };
                let head = ChunkHead { mask, ..whole.clone() };
                let subject = Subject::Chunk(head.clone());
                let run = encoder.encode(&subject, source, &self.tutor);
                if run.len() > MAX_RUN_BITS && most > 1 {
                    most = (most * MAX_RUN_BITS / run.len()).max(1);
                    continue;
                }
                packer.add_chunk(&head, (&encoder.bits, run));
                self.tutor.note_uses(subject.topic(source), mask.count_ones());
                if is_sampled {
                    encoder.sample(&subject, source);
                }
                rest ^= mask;
            }
        }
        for index in &plan.graves {
            let grave = &mut self.knowledge.graves.all_mut()[*index as usize];
            grave.priority = 0.0;
            packer.add(
                Cargo::Grave(grave.id),
                |writer, previous| grave.write(writer, previous, tick),
                (&encoder.bits, 0..0),
            );
        }
        for &number in &plan.events {
            let emitter = source.events.get(number).0.id.emitter().and_then(|id| source.catalog.place_of(id));
            let beside = Subject::Event(number, emitter);
            let reference = emitter
                .and_then(|it| packer.reference(it, || encoder.encode(&beside, source, &self.tutor).len()));
            let subject = Subject::Event(number, emitter.filter(|_| reference.is_some()));
            let run = encoder.encode(&subject, source, &self.tutor);
            let head = |writer: &mut BitWriter, _: &mut Previous| {
                writer.flag(reference.is_some());
                reference.into_iter().for_each(|(position, width)| writer.bits(position, width));
            };
            packer.add(Cargo::Event(number), head, (&encoder.bits, run));
            self.events.note_sent(number, tick);
            self.tutor.note_uses(subject.topic(source), 1);
            if is_sampled {
                encoder.sample(&subject, source);
            }
        }
        if let Some((head, text, bits)) = self.tutor.due(lost_before) {
            packer.add(
                Cargo::Piece { lesson: head.lesson, offset: head.offset },
                |writer, _| head.write(writer),
                (text, bits),
            );
            self.tutor.note_sent(tick);
        }
        packer.finish();
        if is_sampled {
            encoder.learner.study(source.info.snapshot_interval());
        }
    }
}
