//! The stream of snapshots to one client.

use super::budget::Budget;
use super::client_view::ClientView;
use super::encoder::ChunkEncoder;
use super::event_log::{EventLog, PendingEvents};
use super::model_sender::ModelSender;
use super::object_index::ObjectIndex;
use super::packer::{BufferPool, DatagramPacker, MAX_RUN_BITS};
use super::plan::SnapshotPlan;
use super::priority::CHUNK_HEADER_BITS;
use super::sent_packets::{SentItem, SentPacketLog};
use super::tick_state::TickState;
use super::unit::CodingUnit;
use crate::primitives::bits::BitWriter;
use crate::server::round_trip::RoundTrip;
use crate::state::interest::ClientInterest;
use crate::wire::inputs::InputHeader;
use crate::wire::item::{ChunkHeader, ItemContext};
use crate::wire::mask::slots;
use crate::wire::snapshot::{Echo, SnapshotHeader};
use crate::{NetId, Tick, TickRate};
use bytes::Bytes;

/// How long a datagram stays in the sent-packet log.
const IN_FLIGHT_SECONDS: u32 = 2;
/// Above this loss each event is sent in two consecutive snapshots, so that it rarely waits for a retransmission.
const LOSSY: f32 = 0.01;
/// The approximate size of a snapshot's header.
const HEADER_BITS: usize = 56;

/// The chunk cache and the buffers that encoding writes to. A worker thread would own one.
pub(super) struct SnapshotScratch {
    pub encoder: ChunkEncoder,
    plan: SnapshotPlan,
    pool: BufferPool,
}

impl SnapshotScratch {
    pub fn new() -> Self {
        Self { encoder: ChunkEncoder::new(), plan: SnapshotPlan::new(), pool: BufferPool::default() }
    }
}

pub(in crate::server) struct SnapshotSender {
    client: ClientView,
    events: PendingEvents,
    models: ModelSender,
    sent: SentPacketLog,
    budget: Option<Budget>,
    pub(in crate::server) round_trip: RoundTrip,
}

impl SnapshotSender {
    pub fn new(events: &EventLog, max_bytes_per_second: Option<u32>, now: Tick, rate: TickRate) -> Self {
        Self {
            client: ClientView::new(),
            events: PendingEvents::new(events),
            models: ModelSender::default(),
            sent: SentPacketLog::new(),
            budget: max_bytes_per_second.map(|most| Budget::new(most, rate.seconds(now.0))),
            round_trip: RoundTrip::new(rate),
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
        let in_view: u32 = self.client.blocks.iter().map(|view| view.in_view.count_ones()).sum();
        self.client.tombstones.all.len() + in_view as usize > existing + MAX_UNACKNOWLEDGED
    }

    pub fn is_in_view(&self, id: NetId, objects: &ObjectIndex) -> bool {
        self.client.find(objects, id).is_some()
    }

    /// Whether the client was sent the object's state at `tick`. A tick older than the log counts as sent: it is
    /// within the rewind limit only if the object has been at rest since.
    #[cfg(feature = "lag-compensation")]
    pub fn was_sent(&self, id: NetId, tick: Tick, objects: &ObjectIndex) -> bool {
        self.client.find(objects, id).is_some_and(|address| {
            self.client.blocks[address.0 as usize].was_sent_by(address.1.into(), tick)
                && self.sent.carried(address, tick) != Some(false)
        })
    }

    pub fn acknowledge(&mut self, header: &InputHeader, now: Tick, rate: TickRate) {
        self.sent.acknowledge(header.acks, |sent, packet| {
            self.round_trip.note(now.since(packet.tick));
            for item in sent.items_of(packet) {
                match item {
                    SentItem::Chunk { block, mask, .. } => self.client.acknowledge(block, mask, packet.tick),
                    SentItem::Tombstone(id) => self.client.tombstones.acknowledge(id, packet.tick),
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
            budget.note_queueing(header.queueing, rate.seconds(self.round_trip.ticks), rate.seconds(now.0));
        }
    }

    /// An unacknowledged datagram from before this tick counts as lost.
    fn lost_before(&self, shared: &TickState<'_>) -> Tick {
        shared.tick - ((self.round_trip.ticks * 1.25) as u32 + shared.info.tick_rate.hz() / 10)
    }

    /// Chooses what the snapshot carries. Returns false to skip it: the budget is spent, or the client `is_loading`.
    pub(super) fn plan(
        &mut self,
        shared: &TickState<'_>,
        SnapshotScratch { encoder, plan, .. }: &mut SnapshotScratch,
        interest: &ClientInterest<'_>,
        echo: Option<Echo>,
        is_loading: bool,
    ) -> bool {
        let (tick, rate, lost_before) = (shared.tick, shared.info.tick_rate, self.lost_before(shared));
        // The view and the priorities are updated even for a snapshot that is skipped.
        self.sent.forget_before(tick - IN_FLIGHT_SECONDS * rate.hz());
        self.events.take_new(shared.events, interest);
        self.client.update(shared, interest);
        self.models.prepare(shared.models, tick, rate);
        let eager_sends = if echo.is_some_and(|echo| echo.loss > LOSSY) { 2 } else { 1 };
        plan.begin(&self.client, self.events.due(eager_sends, lost_before), shared);

        let Some(budget) = &mut self.budget else { return !is_loading };
        let bits_of = |chunk| encoder.encode(&CodingUnit::Chunk(chunk), shared, &self.models).len();
        let fixed: usize = plan.predicted.iter().cloned().map(bits_of).map(|it| CHUNK_HEADER_BITS + it).sum();
        let available = budget.available(rate.seconds(tick.0), shared.info.snapshot_interval(), fixed / 8);
        let Some(bytes) = available.filter(|_| !is_loading) else {
            plan.priorities.accumulate(&mut self.client, &plan.others, shared, interest);
            return false;
        };
        let fragment = self.models.due(lost_before).map_or(0, |(.., bits)| bits.len());
        let room = (8 * bytes).saturating_sub(HEADER_BITS + fixed + fragment);
        plan.fit(room, (&mut self.client, shared, interest), (encoder, &self.models));
        true
    }

    /// Packs the plan into datagrams. `on_packed` is told of each chunk and event.
    pub(super) fn pack(
        &mut self,
        shared: &TickState<'_>,
        SnapshotScratch { encoder, plan, pool }: &mut SnapshotScratch,
        (input_ack, echo): (Tick, Option<Echo>),
        mut send: impl FnMut(Bytes),
        mut on_packed: impl FnMut(&CodingUnit),
    ) {
        let (tick, rate, lost_before) = (shared.tick, shared.info.tick_rate, self.lost_before(shared));
        let predicted = plan.predicted.iter().map(|chunk| chunk.mask.count_ones()).sum();
        let header = SnapshotHeader { sequence: 0, tick, predicted, input_ack, echo };
        let is_odd = self.models.updates_acked % 2 == 1;
        let mut packer = DatagramPacker::new(header, is_odd, pool, &mut self.sent, |bytes| {
            self.budget.iter_mut().for_each(|budget| budget.note_sent(bytes.len(), rate.seconds(tick.0)));
            send(bytes);
        });
        for planned in plan.predicted.iter().chain(&plan.others) {
            let (mut rest, mut most) = (planned.mask, planned.mask.count_ones() as usize);
            self.client.blocks[planned.block as usize].note_sent(rest);
            while rest != 0 {
                let mask = match rest.count_ones() as usize > most {
                    true => slots(rest).take(most).fold(0, |mask, slot| mask | 1 << slot),
                    false => rest,
                };
                let chunk = ChunkHeader { mask, ..planned.clone() };
                let unit = CodingUnit::Chunk(chunk.clone());
                let run = encoder.encode(&unit, shared, &self.models);
                if run.len() > MAX_RUN_BITS && most > 1 {
                    most = (most * MAX_RUN_BITS / run.len()).max(1);
                    continue;
                }
                packer.add_chunk(&chunk, (&encoder.bits, run));
                self.models.note_uses(unit.key(shared), mask.count_ones());
                on_packed(&unit);
                rest ^= mask;
            }
        }
        for index in &plan.tombstones {
            let tombstone = &mut self.client.tombstones.all[*index as usize];
            tombstone.priority = 0.0;
            let item = SentItem::Tombstone(tombstone.id);
            packer.add(item, |writer, context| tombstone.write(writer, context, tick), (&encoder.bits, 0..0));
        }
        for &number in &plan.events {
            let emitter =
                shared.events.get(number).0.id.emitter().and_then(|id| shared.objects.address_of(id));
            let with_emitter = CodingUnit::Event(number, emitter);
            let reference = emitter.and_then(|it| {
                packer.reference(it, || encoder.encode(&with_emitter, shared, &self.models).len())
            });
            let unit = CodingUnit::Event(number, emitter.filter(|_| reference.is_some()));
            let run = encoder.encode(&unit, shared, &self.models);
            let write_header = |writer: &mut BitWriter, _: &mut ItemContext| {
                writer.flag(reference.is_some());
                reference.into_iter().for_each(|(position, width)| writer.bits(position, width));
            };
            packer.add(SentItem::Event(number), write_header, (&encoder.bits, run));
            self.events.note_sent(number, tick);
            self.models.note_uses(unit.key(shared), 1);
            on_packed(&unit);
        }
        if let Some((fragment, serialized, bits)) = self.models.due(lost_before) {
            let item = SentItem::ModelFragment { update: fragment.update, offset: fragment.offset };
            packer.add(item, |writer, _| fragment.write(writer), (serialized, bits));
            self.models.note_sent(tick);
        }
        packer.finish();
    }
}
