//! The stream of snapshots to one client.

use super::budget::Budget;
use super::client_view::ClientView;
use super::encoder::ChunkEncoder;
use super::event_log::{EventLog, PendingEvents};
use super::model_sender::ModelSender;
use super::object_index::ObjectIndex;
use super::packer::{BaselineMasks, BufferPool, DatagramPacker, MAX_RUN_BITS};
use super::plan::SnapshotPlan;
use super::sent_packets::{SentItem, SentPacketLog};
use super::shedding::Coverage;
use super::side_info::EventItem;
use super::tick_state::TickState;
use crate::coding::side_info::Timing;
use crate::coding::training::ModelTrainer;
use crate::primitives::bits::BitWriter;
use crate::primitives::prefetch::prefetch;
use crate::server::clients::{AckReport, ConnectedClient};
use crate::server::overload::OverloadMeasures;
use crate::server::round_trip::RoundTrip;
use crate::state::interest::ClientInterest;
use crate::wire::item::{ChunkHeader, ItemContext};
use crate::wire::mask::slots;
use crate::wire::snapshot::SnapshotHeader;
use crate::{NetId, Tick, TickRate};
use bytes::Bytes;

/// How long a datagram stays in the sent-packet log.
const IN_FLIGHT_SECONDS: u32 = 2;
/// Above this loss each event is sent in two consecutive snapshots, so that it rarely waits for a retransmission.
const LOSSY: f32 = 0.01;
/// The approximate size of a snapshot's header.
const HEADER_BITS: usize = 56;

/// The chunk cache and the buffers that encoding writes to. Each thread has its own.
pub(super) struct SnapshotScratch {
    encoder: ChunkEncoder,
    plan: SnapshotPlan,
    pool: BufferPool,
}

impl SnapshotScratch {
    pub fn new() -> Self {
        Self { encoder: ChunkEncoder::new(), plan: SnapshotPlan::new(), pool: BufferPool::default() }
    }

    pub fn clear(&mut self) {
        self.encoder.clear();
    }
}

pub(in crate::server) struct SnapshotSender {
    pub cohort: usize,
    view: ClientView,
    events: PendingEvents,
    models: ModelSender,
    sent: SentPacketLog,
    budget: Option<Budget>,
    shed_in_a_row: u32,
}

impl SnapshotSender {
    pub fn new(
        cohort: usize,
        events: &EventLog,
        max_bytes_per_second: Option<u32>,
        now: Tick,
        rate: TickRate,
    ) -> Self {
        Self {
            cohort,
            view: ClientView::new(),
            events: PendingEvents::new(events),
            models: ModelSender::default(),
            sent: SentPacketLog::new(),
            budget: max_bytes_per_second.map(|most| Budget::new(most, rate.seconds(now.0))),
            shed_in_a_row: 0,
        }
    }

    /// Drops all events logged so far for this client.
    pub fn skip_events(&mut self, events: &EventLog) {
        self.events = PendingEvents::new(events);
    }

    /// Counts other bytes against the budget for snapshots, if there is one.
    pub fn charge(&mut self, bytes: usize, now: f64) {
        self.budget.iter_mut().for_each(|budget| budget.note_sent(bytes, now));
    }

    /// Whether so many removals are unacknowledged that the client cannot be listening.
    pub fn has_stopped_acknowledging(&self, existing: usize) -> bool {
        const MAX_UNACKNOWLEDGED: usize = 1 << 16;
        let in_view =
            || self.view.blocks.iter().map(|view| view.in_view.count_ones() as usize).sum::<usize>();
        let removals = self.view.tombstones.all.len();
        removals > MAX_UNACKNOWLEDGED && removals + in_view() > existing + MAX_UNACKNOWLEDGED
    }

    pub fn is_in_view(&self, id: NetId, objects: &ObjectIndex) -> bool {
        self.view.find(objects, id).is_some()
    }

    /// Whether the client was sent the object's state at `tick`. A tick older than the log counts as sent: it is
    /// within the rewind limit only if the object has been at rest since.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent(&self, id: NetId, tick: Tick, objects: &ObjectIndex) -> bool {
        self.view.find(objects, id).is_some_and(|address| {
            self.view.blocks[address.0 as usize].was_sent_by(address.1.into(), tick)
                && self.sent.carried(address, tick) != Some(false)
        })
    }

    /// See [`for_each_prefetched`](crate::primitives::parallel::for_each_prefetched).
    pub(super) fn prefetch(&self, shared: &TickState<'_>, depth: usize) {
        match depth {
            0 => prefetch(self),
            1 => {
                self.sent.prefetch();
                self.events.prefetch();
                self.models.prefetch();
                self.budget.iter().for_each(Budget::prefetch);
                self.view.prefetch_lists();
            }
            _ => self.view.prefetch_views(shared),
        }
    }

    /// Applies the client's unread acknowledgements, and updates its round trip.
    pub fn apply_acks(&mut self, client: &mut ConnectedClient, rate: TickRate, measures: &OverloadMeasures) {
        for report in client.unread_acks.drain(..) {
            self.acknowledge(report, &mut client.round_trip, rate, measures);
        }
    }

    fn acknowledge(
        &mut self,
        AckReport { acks, queueing, tick: now }: AckReport,
        round_trip: &mut RoundTrip,
        rate: TickRate,
        measures: &OverloadMeasures,
    ) {
        self.sent.acknowledge(acks, |sent, packet| {
            round_trip.note(now.since(packet.tick));
            for item in sent.items_of(packet) {
                match item {
                    SentItem::Chunk { block, mask, .. } => self.view.acknowledge(block, mask, packet.tick),
                    SentItem::Tombstone(id) => self.view.tombstones.acknowledge(id, packet.tick),
                    SentItem::Event(number) => self.events.acknowledge(number),
                    SentItem::ModelFragment { update, offset } => {
                        self.models.acknowledge(update, offset, now, rate)
                    }
                }
            }
            if let Some(budget) = &mut self.budget {
                budget.note_delivered(packet.bytes, rate.seconds(packet.tick.0), rate.seconds(now.0));
            }
        });
        if let Some(budget) = &mut self.budget {
            // The client cannot tell the server's own delay from a queue on its link.
            let queueing = (queueing - measures.send_delay.as_secs_f64()).max(0.0);
            budget.note_queueing(queueing, rate.seconds(round_trip.ticks), rate.seconds(now.0));
        }
    }

    /// Chooses what the snapshot carries. Returns false to skip it: the budget is spent, the client is loading, or
    /// it is shed.
    pub(super) fn plan(
        &mut self,
        shared: &TickState<'_>,
        SnapshotScratch { encoder, plan, .. }: &mut SnapshotScratch,
        interest: &ClientInterest<'_>,
        client: &ConnectedClient,
        coverage: Coverage,
    ) -> bool {
        let (tick, rate, lost_before) = (shared.tick, shared.info.tick_rate, lost_before(shared, client));
        // The view and the priorities are updated even for a snapshot that is skipped.
        self.sent.forget_before(tick - IN_FLIGHT_SECONDS * rate.hz());
        self.events.take_new(shared.events, interest);
        self.view.update(shared, interest);
        let within = match coverage {
            Coverage::All => None,
            Coverage::Middle(fraction) => interest.middle(fraction),
            Coverage::Nothing => {
                self.shed_in_a_row = self.shed_in_a_row.saturating_add(1);
                return false;
            }
        };
        self.models.prepare(shared.models, tick, rate);
        let eager_sends = if client.echo(shared.due).is_some_and(|echo| echo.loss > LOSSY) { 2 } else { 1 };
        let events = self.events.due(eager_sends, lost_before);
        plan.begin(&self.view, within, shared);

        let Some(budget) = &mut self.budget else {
            plan.events.extend(events);
            return client.loading.is_none();
        };
        let predicted_bits = plan.encode_predicted(shared, encoder, &self.models);
        // After shed snapshots, one may use what they would have.
        let interval =
            shared.info.snapshot_interval() * f64::from(1 + std::mem::take(&mut self.shed_in_a_row));
        let available = budget.available(rate.seconds(tick.0), interval, predicted_bits / 8);
        let Some(bytes) = available.filter(|_| client.loading.is_none()) else {
            plan.priorities.accumulate(&mut self.view, &plan.others, shared, interest);
            return false;
        };
        let fragment = self.models.due(lost_before).map_or(0, |(.., bits)| bits.len());
        let bits_left = (8 * bytes).saturating_sub(HEADER_BITS + predicted_bits + fragment);
        plan.fit(bits_left, events, (&mut self.view, shared, interest), (encoder, &self.models));
        true
    }

    /// Packs the plan into datagrams. A `trainer` samples what is sent, unless it is private, since a model
    /// can contain values and goes to any client.
    pub(super) fn pack(
        &mut self,
        shared: &TickState<'_>,
        SnapshotScratch { encoder, plan, pool }: &mut SnapshotScratch,
        client: &ConnectedClient,
        mut send: impl FnMut(Bytes),
        mut trainer: Option<&mut ModelTrainer>,
    ) {
        let (tick, rate, lost_before) = (shared.tick, shared.info.tick_rate, lost_before(shared, client));
        let predicted = plan.predicted.iter().map(|chunk| chunk.mask.count_ones()).sum();
        let (input_ack, echo) = (client.inputs.newest, client.echo(shared.due));
        let header = SnapshotHeader { sequence: 0, tick, predicted, input_ack, echo };
        let model_parity = self.models.updates_acked % 2 == 1;
        let mut packer = DatagramPacker::new(header, model_parity, pool, &mut self.sent, |bytes| {
            self.budget.iter_mut().for_each(|budget| budget.note_sent(bytes.len(), rate.seconds(tick.0)));
            send(bytes);
        });
        let (mut encoded, mut baseline_masks) = (plan.runs.drain(..), BaselineMasks::new(rate));
        for planned in plan.predicted.iter().chain(&plan.others) {
            let whole = encoded.next().unwrap_or_else(|| encoder.chunk(planned, shared, &self.models));
            let (key, count) = (shared.chunk_key(planned), planned.mask.count_ones());
            self.view.blocks[planned.block as usize].note_sent(planned.mask);
            self.models.note_uses(key, count);
            if whole.len() <= MAX_RUN_BITS {
                packer.add_chunk(planned, &mut baseline_masks, (&encoder.bits, whole));
            } else {
                let (mut rest, mut most) =
                    (planned.mask, (count as usize * MAX_RUN_BITS / whole.len()).max(1));
                while rest != 0 {
                    let mask = slots(rest).take(most).fold(0, |mask, slot| mask | 1 << slot);
                    let part = ChunkHeader { mask, ..*planned };
                    let run = encoder.chunk(&part, shared, &self.models);
                    if run.len() > MAX_RUN_BITS && most > 1 {
                        most = (most * MAX_RUN_BITS / run.len()).max(1);
                    } else {
                        packer.add_chunk(&part, &mut baseline_masks, (&encoder.bits, run));
                        rest ^= mask;
                    }
                }
            }
            if let Some(trainer) = trainer.as_mut().filter(|_| !shared.is_block_private(planned.block)) {
                let timing = &Timing::new(tick, planned.ages);
                shared.visit_chunk(planned, timing, |_, side, state| {
                    trainer.sample(shared.models, key, side, state)
                });
            }
        }
        for index in &plan.tombstones {
            let tombstone = &mut self.view.tombstones.all[*index as usize];
            tombstone.priority = 0.0;
            let item = SentItem::Tombstone(tombstone.id);
            packer.add(item, |writer, context| tombstone.write(writer, context, tick), (&encoder.bits, 0..0));
        }
        for &number in &plan.events {
            let mut item = EventItem { number, emitter: shared.events.get(number).0.emitters[self.cohort] };
            let mut run = 0..0;
            let reference = item.emitter.and_then(|emitter| {
                packer.reference(emitter, || {
                    run = encoder.event(item, shared, &self.models);
                    run.len()
                })
            });
            if reference.is_none() {
                item.emitter = None;
                run = encoder.event(item, shared, &self.models);
            }
            let write_header = |writer: &mut BitWriter, _: &mut ItemContext| {
                writer.flag(reference.is_some());
                reference.into_iter().for_each(|(position, width)| writer.bits(position, width));
            };
            packer.add(SentItem::Event(number), write_header, (&encoder.bits, run));
            self.events.note_sent(number, tick);
            let key = shared.event_key(item);
            self.models.note_uses(key, 1);
            if let Some(trainer) = trainer.as_mut().filter(|_| !shared.is_event_private(item)) {
                shared.visit_event(item, |side, state| trainer.sample(shared.models, key, side, state));
            }
        }
        if let Some((fragment, serialized, bits)) = self.models.due(lost_before) {
            let item = SentItem::ModelFragment { update: fragment.update, offset: fragment.offset };
            packer.add(item, |writer, _| fragment.write(writer), (serialized, bits));
            self.models.note_sent(tick);
        }
        packer.finish();
    }
}

/// An unacknowledged datagram from before this tick counts as lost.
fn lost_before(shared: &TickState<'_>, client: &ConnectedClient) -> Tick {
    shared.tick - ((client.round_trip.ticks * 1.25) as u32 + shared.info.tick_rate.hz() / 10)
}
