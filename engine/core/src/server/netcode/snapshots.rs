//! The snapshot netcode: it simulates every tick on time, and sends each client the state that it may see.

use super::ServerNetcode;
use crate::config::server::CROWD_THRESHOLD;
#[cfg(feature = "lag-compensation")]
use crate::hits::rewind::ShapeHistory;
use crate::hits::trace::{TestedShape, Tracing};
use crate::hits::{NoRewind, Perspective};
use crate::primitives::prefetch::prefetch;
use crate::server::clients::{AckReport, ClientState, Clients, ConnectedClient, Presence};
use crate::server::overload::OverloadMeasures;
use crate::server::replication::{MAX_COHORTS, Recipient, Replication, SnapshotSender};
use crate::server::simulation::ServerSim;
use crate::simulation::state::SimulationState;
use crate::state::interest::Viewer;
use crate::wire::control::ControlMessage;
use crate::wire::inputs::InputHeader;
use crate::wire::spectating::SpectatorTarget;
use crate::{Game, PlayerId, ServerConfig, Tick};
use std::collections::BTreeMap;

/// The most shapes in one shot's trace.
const MAX_TRACED: usize = 16;

pub(in crate::server) struct SnapshotServer {
    replication: Replication,
    senders: BTreeMap<PlayerId, Box<SnapshotSender>>,
    max_bytes_per_second: Option<u32>,
    measures: OverloadMeasures,
    /// The ticks over which each round of snapshots may be spread, and the next of them.
    cohorts: usize,
    next_cohort: usize,
    #[cfg(feature = "lag-compensation")]
    shapes: Option<ShapeHistory>,
    /// One for each client of a cohort while its snapshots are written. It is kept for its capacity.
    viewers: Vec<Option<Viewer>>,
}

impl SnapshotServer {
    pub fn new(config: &ServerConfig) -> Self {
        let cohorts = ((config.tick_rate.hz() / config.snapshot_hz()) as usize).clamp(1, MAX_COHORTS);
        Self {
            replication: Replication::default(),
            senders: BTreeMap::new(),
            max_bytes_per_second: config.max_bytes_per_second,
            measures: OverloadMeasures::default(),
            cohorts,
            next_cohort: cohorts,
            #[cfg(feature = "lag-compensation")]
            shapes: (!config.max_rewind.is_zero())
                .then(|| ShapeHistory::new(config.tick_rate.ticks_in(config.max_rewind).max(1))),
            viewers: Vec::new(),
        }
    }

    fn send_cohort<G: Game>(&mut self, cohort: usize, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        clients.retain_connected(&mut self.senders);
        self.senders.values().for_each(|it| prefetch(&it.cohort));
        let in_cohort = self.senders.iter().filter(|(_, it)| it.cohort == cohort);
        self.viewers.extend(
            in_cohort.map(|(player, _)| viewer(&clients.connected[player].state, clients, sim.state())),
        );
        let count = self.viewers.len();
        if count == 0 {
            return;
        }
        // There is a sender for each connected client, in the same order.
        let pairs = clients.connected.values_mut().zip(self.senders.values_mut());
        let recipients = pairs
            .filter(|(_, it)| it.cohort == cohort)
            .zip(self.viewers.drain(..))
            .filter_map(|((client, sender), viewer)| Some(Recipient { client, sender, viewer: viewer? }));
        self.replication.write(sim, cohort, (recipients, count), &self.measures, &mut clients.outbox);
        let objects = sim.history.iter().len();
        for (player, _) in
            self.senders.iter().filter(|(_, it)| it.cohort == cohort && it.has_stopped_acknowledging(objects))
        {
            clients.drop_connection(*player, "the client stopped acknowledging snapshots", sim);
        }
    }

    /// Tells each shooter who asked which shapes their rays were tested against, nearest first.
    fn send_traces<G: Game>(&self, mut tested: Vec<TestedShape>, tick: Tick, clients: &mut Clients<G>) {
        tested.sort_by(|first, second| {
            first.shooter.cmp(&second.shooter).then(first.miss().total_cmp(&second.miss()))
        });
        for shots in tested.chunk_by(|first, second| first.shooter == second.shooter) {
            let Some(client) = clients.connected.get_mut(&shots[0].shooter) else { continue };
            let Some(sender) = self.senders.get(&client.state.player) else { continue };
            let visible =
                shots.iter().filter(|it| sender.is_in_view(it.object, self.replication.objects_of(sender)));
            let shapes = visible.take(MAX_TRACED).map(|it| (it.object, it.shape.to_numbers())).collect();
            let packet = client.channel.pack(&ControlMessage::TestedShapes { tick, shapes }, false);
            clients.outbox.send(client.connection, packet);
        }
    }
}

impl<G: Game> ServerNetcode<G> for SnapshotServer {
    fn add_client(&mut self, client: &mut ConnectedClient, sim: &ServerSim<G>) {
        let size_of = |cohort: &usize| self.senders.values().filter(|it| it.cohort == *cohort).count();
        // Each further cohort repeats the encoding of all objects, which pays only for a crowd.
        let cohort =
            (0..self.cohorts).min_by_key(size_of).filter(|_| size_of(&0) >= CROWD_THRESHOLD).unwrap_or(0);
        let sender = SnapshotSender::new(
            cohort,
            &self.replication.events,
            self.max_bytes_per_second,
            sim.tick(),
            sim.rate(),
        );
        self.senders.insert(client.state.player, Box::new(sender));
    }

    fn forget_departed(&mut self, clients: &Clients<G>) {
        clients.retain_connected(&mut self.senders);
    }

    fn resume(&mut self, player: PlayerId, _: &ServerSim<G>) {
        self.senders.entry(player).and_modify(|it| it.skip_events(&self.replication.events));
    }

    fn acknowledge(&mut self, client: &mut ConnectedClient, header: &InputHeader, sim: &ServerSim<G>) {
        if client.unread_acks.is_full()
            && let Some(sender) = self.senders.get_mut(&client.state.player)
        {
            sender.apply_acks(client, sim.rate(), &self.measures);
        }
        let InputHeader { acks, queueing, .. } = *header;
        let _ = client.unread_acks.try_push(AckReport { acks, queueing, tick: sim.tick() });
    }

    fn charge(&mut self, player: PlayerId, bytes: usize, now_seconds: f64) {
        self.senders.entry(player).and_modify(|it| it.charge(bytes, now_seconds));
    }

    fn step(&mut self, clients: &mut Clients<G>, sim: &mut ServerSim<G>) {
        let inner: &mut dyn Perspective = &mut NoRewind;
        #[cfg(feature = "lag-compensation")]
        let inner = match &self.shapes {
            Some(shapes) => &mut super::lag_compensation::Rewound {
                shapes,
                clients: &clients.connected,
                senders: &self.senders,
                replication: &self.replication,
            },
            None => inner,
        };
        let mut tested = Vec::new();
        let shooters = &|player| clients.connected.get(&player).is_some_and(|it| it.traces_shots);
        sim.step(&mut clients.commands, &mut Tracing { inner, shooters, tested: &mut tested });
        self.send_traces(tested, sim.tick(), clients);
    }

    fn end_tick(&mut self, _: &mut Clients<G>, sim: &ServerSim<G>) {
        #[cfg(feature = "lag-compensation")]
        if let Some(shapes) = &mut self.shapes {
            shapes.record(sim.tick(), &sim.state().world, &sim.history);
        }
        self.replication.events.add(sim.tick(), &sim.state().events, sim.schema(), sim.rate());
    }

    fn send(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        // Cohorts whose ticks were skipped, because the server is behind, are sent now.
        for cohort in std::mem::replace(&mut self.next_cohort, 1)..self.cohorts {
            self.send_cohort(cohort, clients, sim);
        }
        self.send_cohort(0, clients, sim);
    }

    fn send_between_updates(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        if self.next_cohort < self.cohorts {
            self.send_cohort(self.next_cohort, clients, sim);
            self.next_cohort += 1;
        }
    }

    fn set_overload_measures(&mut self, measures: OverloadMeasures) {
        self.measures = measures;
    }

    fn do_deferred_work(&mut self) {
        self.replication.train();
    }
}

/// What a client may see, once it has arrived. The game is asked only about players that it knows.
fn viewer<G: Game>(client: &ClientState, clients: &Clients<G>, state: &SimulationState<G>) -> Option<Viewer> {
    let SimulationState { game, world, .. } = state;
    let (area, groups) = match (client.presence, client.spectator_target) {
        (Presence::Arriving, _) => return None,
        (Presence::Playing | Presence::Away, _) => {
            (game.view(world, client.player), game.groups(world, client.player))
        }
        (_, SpectatorTarget::Player(it)) if clients.has_joined(it) => (game.view(world, it), 0),
        (_, SpectatorTarget::Area(area)) => (Some(area), 0),
        _ => (None, 0),
    };
    Some(Viewer { area, groups })
}
