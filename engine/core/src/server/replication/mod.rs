//! Delta snapshots, from the world's history to each client's datagrams. `docs/replication.md` has the design.
//!
//! At each snapshot the [`ObjectIndex`] records what changed. Each client's [`SnapshotSender`] then updates its view,
//! chooses what fits its budget, and packs chunks, which are encoded once for all clients that need them.

mod baselines;
mod block_view;
mod budget;
mod client_view;
mod encoder;
mod event_log;
mod model_sender;
mod object_index;
mod packer;
mod plan;
mod priority;
mod sender;
mod sent_packets;
mod tick_state;
mod tombstones;
mod unit;

pub(super) use event_log::EventLog;
pub(super) use object_index::ObjectIndex;
pub(super) use sender::SnapshotSender;

use super::simulation::ServerSim;
use crate::coding::model_set::ModelSet;
use crate::coding::training::ModelTrainer;
use crate::state::interest::ClientInterest;
use crate::wire::snapshot::Echo;
use crate::{Game, Tick};
use bytes::Bytes;
use sender::SnapshotScratch;
use tick_state::TickState;

/// What all clients' snapshots share.
#[derive(Default)]
pub(super) struct Replication {
    pub objects: ObjectIndex,
    pub events: EventLog,
    /// Allocated for the first client, so that an empty server stays small.
    coder: Option<Box<(ModelSet, ModelTrainer, SnapshotScratch)>>,
    /// Which of a tick's snapshots the trainer samples. It rotates through the clients.
    sampled_client: usize,
    /// The snapshots written since [`Self::begin`].
    written: usize,
}

impl Replication {
    /// Begins the snapshots of the tick just simulated. `clients` is the most that will be written, and is not 0.
    pub fn begin<G: Game>(&mut self, sim: &ServerSim<G>, clients: usize) {
        let (.., scratch) = &mut **self.coder.get_or_insert_with(|| {
            let models = ModelSet::new(sim.schema().clone());
            let trainer = ModelTrainer::new(&models);
            Box::new((models, trainer, SnapshotScratch::new()))
        });
        scratch.encoder.clear();
        (self.sampled_client, self.written) = ((self.sampled_client + 1) % clients, 0);
        self.objects.update(&sim.history, sim.schema(), sim.tick(), sim.rate());
    }

    /// Writes one client's snapshot, in as many datagrams as its budget allows: none while it `is_loading`.
    pub fn write<G: Game>(
        &mut self,
        sim: &ServerSim<G>,
        sender: &mut SnapshotSender,
        interest: &ClientInterest<'_>,
        (input_ack, is_loading): (Tick, bool),
        echo: &mut Option<Echo>,
        send: impl FnMut(Bytes),
    ) {
        let (info, history, schema) = (sim.info, &sim.history, sim.schema());
        let Self { objects, events, coder, .. } = self;
        let Some((models, trainer, scratch)) = coder.as_deref_mut() else { return };
        let shared = &TickState { tick: objects.tick, info, schema, history, objects, events, models };
        if !sender.plan(shared, scratch, interest, *echo, is_loading) {
            return;
        }
        let is_sampled = self.written == self.sampled_client;
        self.written += 1;
        sender.pack(shared, scratch, (input_ack, echo.take()), send, |unit| {
            // A model can contain values and goes to any client, so nothing private is sampled.
            if is_sampled && !unit.is_private(shared) {
                let key = unit.key(shared);
                unit.states(shared, |side, state| trainer.sample(shared.models, key, side, state));
            }
        });
        if is_sampled {
            trainer.train(models, info.snapshot_interval());
        }
    }
}
