//! Delta snapshots, from the world's history to each client's datagrams. `docs/replication.md` has the design.
//!
//! At each snapshot the [`ObjectIndex`] records what changed. Each client's [`SnapshotSender`] then updates its view,
//! chooses what fits its budget, and packs chunks, which are encoded once for all clients that need them.

mod baselines;
mod block_view;
mod budget;
mod cell_index;
mod client_view;
mod encoder;
mod event_log;
mod model_sender;
mod object_block;
mod object_index;
mod packer;
mod plan;
mod priority;
mod sender;
mod sent_packets;
mod shedding;
mod side_info;
mod tick_state;
mod tombstones;
mod update_limit;

pub(super) use event_log::EventLog;
use object_index::ObjectIndex;
pub(super) use sender::SnapshotSender;

use super::ConnectionId;
use super::clients::ConnectedClient;
use super::outbox::Outbox;
use super::overload::OverloadMeasures;
use super::simulation::ServerSim;
use crate::coding::model_set::ModelSet;
use crate::coding::training::ModelTrainer;
use crate::primitives::{parallel::for_each_prefetched, random::mix};
use crate::state::interest::{ClientInterest, Viewer};
use crate::{Game, Packet};
use sender::SnapshotScratch;
use shedding::Coverage;
use tick_state::TickState;

/// A client that is due a snapshot.
pub(super) struct Recipient<'a> {
    pub client: &'a mut ConnectedClient,
    pub sender: &'a mut SnapshotSender,
    pub viewer: Viewer,
}

/// When snapshots are less frequent than ticks, a crowd's are spread over this many ticks at most.
pub(super) const MAX_COHORTS: usize = 4;

/// What is kept for the clients that get their snapshots in the same ticks.
#[derive(Default)]
struct Cohort {
    objects: ObjectIndex,
    /// How many times snapshots have been written.
    snapshots: u32,
}

/// What all clients' snapshots share.
#[derive(Default)]
pub(super) struct Replication {
    cohorts: [Cohort; MAX_COHORTS],
    pub events: EventLog,
    /// Allocated for the first client, so that an empty server stays small.
    coder: Option<Box<(ModelSet, ModelTrainer)>>,
    /// For each thread, its scratch and the datagrams that it has written.
    threads: Vec<(SnapshotScratch, Vec<(ConnectionId, Packet)>)>,
}

impl Replication {
    pub fn objects_of(&self, sender: &SnapshotSender) -> &ObjectIndex {
        &self.cohorts[sender.cohort].objects
    }

    /// Writes the snapshots of the tick just simulated, each in as many datagrams as its client's budget allows. There
    /// are at most `count` recipients, which is not 0, and all are of `cohort`.
    pub fn write<'a, G: Game>(
        &mut self,
        sim: &ServerSim<G>,
        cohort: usize,
        (recipients, count): (impl Iterator<Item = Recipient<'a>> + Send, usize),
        measures: &OverloadMeasures,
        outbox: &mut Outbox,
    ) {
        let (info, history, schema, world) = (sim.info, &sim.history, sim.schema(), &sim.state().world);
        let (models, trainer) = &mut **self.coder.get_or_insert_with(|| {
            let models = ModelSet::new(schema.clone());
            let trainer = ModelTrainer::new(&models);
            Box::new((models, trainer))
        });
        self.threads.resize_with(measures.threads(), || (SnapshotScratch::new(), Vec::new()));
        self.threads.iter_mut().for_each(|(scratch, _)| scratch.clear());
        let Cohort { objects, snapshots } = &mut self.cohorts[cohort];
        objects.update(history, schema, sim.tick(), sim.rate());
        self.events.find_emitters(objects, cohort);
        *snapshots = snapshots.wrapping_add(1);

        let (events, snapshots) = (&self.events, *snapshots);
        let due = sim.clock.time_of(sim.tick());
        let shared = &TickState { tick: objects.tick, due, info, schema, history, objects, events, models };
        // The trainer samples one client's snapshot, and each client's in turn.
        let mut trainer = Some(trainer);
        let jobs = recipients.enumerate().map(|(at, it)| {
            // Hashed, since a cohort's players have ids at equal steps and would all be skipped in the same tick.
            let offset = mix(it.client.state.player.0.into()) as u32;
            let coverage =
                Coverage::at(measures.shedding, snapshots.wrapping_add(offset), info.snapshot_rate);
            let is_sampled = at >= snapshots as usize % count && coverage != Coverage::Nothing;
            (it, coverage, trainer.take_if(|_| is_sampled))
        });
        for_each_prefetched(
            measures.workers.as_deref(),
            &mut self.threads,
            jobs,
            |(it, ..), depth| it.sender.prefetch(shared, depth),
            |(scratch, written), (recipient, coverage, mut trainer)| {
                let Recipient { client, sender, viewer } = recipient;
                sender.apply_acks(client, info.tick_rate, measures);
                let interest = ClientInterest::new(client.state.player, viewer, world);
                // A skipped snapshot leaves the echo for the next.
                if sender.plan(shared, scratch, &interest, client, coverage) {
                    let send = |bytes| written.push((client.connection, Packet::Datagram(bytes)));
                    sender.pack(shared, scratch, client, send, trainer.as_deref_mut());
                    client.unechoed = None;
                    trainer.into_iter().for_each(|it| it.end_snapshot(info.snapshot_interval()));
                }
            },
        );
        self.threads.iter_mut().for_each(|(_, written)| outbox.packets.extend(written.drain(..)));
    }

    /// Does a little of the fitting of models, if any is due.
    pub fn train(&mut self) {
        if let Some((models, trainer)) = self.coder.as_deref_mut() {
            trainer.train(models);
        }
    }
}
