//! The snapshot netcode: it simulates every tick on time, and sends each client the state that it may see.

use super::ServerNetcode;
#[cfg(feature = "lag-compensation")]
use crate::hits::rewind::ShapeHistory;
use crate::hits::trace::{TestedShape, Tracing};
use crate::hits::{NoRewind, Perspective};
use crate::server::clients::{ClientState, Clients, ConnectedClient, Presence};
use crate::server::replication::{Replication, SnapshotSender};
use crate::server::simulation::ServerSim;
use crate::simulation::state::SimulationState;
use crate::state::interest::{ClientInterest, Viewer};
use crate::wire::control::ControlMessage;
use crate::wire::inputs::InputHeader;
use crate::wire::spectating::SpectatorTarget;
use crate::{Game, Packet, PlayerId, ServerConfig, Tick};
use std::collections::BTreeMap;

/// The most shapes in one shot's trace.
const MAX_TRACED: usize = 16;

pub(in crate::server) struct SnapshotServer {
    replication: Replication,
    senders: BTreeMap<PlayerId, Box<SnapshotSender>>,
    max_bytes_per_second: Option<u32>,
    #[cfg(feature = "lag-compensation")]
    shapes: Option<ShapeHistory>,
    /// One for each connected client while snapshots are written. It is kept for its capacity.
    viewers: Vec<Option<Viewer>>,
}

impl SnapshotServer {
    pub fn new(config: &ServerConfig) -> Self {
        Self {
            replication: Replication::default(),
            senders: BTreeMap::new(),
            max_bytes_per_second: config.max_bytes_per_second,
            #[cfg(feature = "lag-compensation")]
            shapes: (!config.max_rewind.is_zero())
                .then(|| ShapeHistory::new(config.tick_rate.ticks_in(config.max_rewind).max(1))),
            viewers: Vec::new(),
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
            let visible = shots.iter().filter(|it| sender.is_in_view(it.object, &self.replication.objects));
            let shapes = visible.take(MAX_TRACED).map(|it| (it.object, it.shape.to_numbers())).collect();
            let packet = client.channel.pack(&ControlMessage::TestedShapes { tick, shapes }, false);
            clients.outbox.send(client.connection, packet);
        }
    }
}

impl<G: Game> ServerNetcode<G> for SnapshotServer {
    fn add_client(&mut self, client: &mut ConnectedClient, sim: &ServerSim<G>) {
        let sender =
            SnapshotSender::new(&self.replication.events, self.max_bytes_per_second, sim.tick(), sim.rate());
        self.senders.insert(client.state.player, Box::new(sender));
    }

    fn forget_departed(&mut self, clients: &Clients<G>) {
        clients.retain_connected(&mut self.senders);
    }

    fn resume(&mut self, player: PlayerId, _: &ServerSim<G>) {
        self.senders.entry(player).and_modify(|it| it.skip_events(&self.replication.events));
    }

    fn acknowledge(&mut self, client: &mut ConnectedClient, header: &InputHeader, sim: &ServerSim<G>) {
        let Some(sender) = self.senders.get_mut(&client.state.player) else { return };
        sender.acknowledge(header, sim.tick(), sim.rate());
        client.round_trip = sender.round_trip;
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
                objects: &self.replication.objects,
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
        if clients.connected.is_empty() {
            return;
        }
        self.viewers.extend(clients.connected.values().map(|it| viewer(&it.state, clients, sim.state())));
        self.replication.begin(sim, self.viewers.len());
        let due = sim.clock.time_of(sim.tick());
        let (objects, mut unresponsive) = (sim.history.iter().len(), Vec::new());
        for ((&player, client), viewer) in clients.connected.iter_mut().zip(self.viewers.drain(..)) {
            let Some((sender, viewer)) = self.senders.get_mut(&player).zip(viewer) else { continue };
            let interest = ClientInterest::new(player, viewer, &sim.state().world);
            let (mut echo, is_loading) = (client.echo(due), client.loading.is_some());
            let send = |bytes| clients.outbox.send(client.connection, Packet::Datagram(bytes));
            self.replication.write(
                sim,
                sender,
                &interest,
                (client.inputs.newest, is_loading),
                &mut echo,
                send,
            );
            // A skipped snapshot leaves the echo for the next.
            client.unechoed.take_if(|_| echo.is_none());
            unresponsive.extend(sender.has_stopped_acknowledging(objects).then_some(player));
        }
        for player in unresponsive {
            clients.drop_connection(player, "the client stopped acknowledging snapshots", sim);
        }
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
