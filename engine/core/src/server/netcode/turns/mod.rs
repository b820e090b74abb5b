//! The input-only netcodes. The server decides when a tick is confirmed, simulates it, and sends every client
//! its turn: the tick's inputs and commands. A confirmed tick is never revised.

mod full_state;
mod log;
mod stream;

use super::ServerNetcode;
use crate::hits::NoRewind;
use crate::input::input_words;
use crate::networked::value::from_words;
use crate::primitives::text::excerpt;
use crate::server::clients::{Clients, ConnectedClient, Loading};
use crate::server::outbox::ServerEvent;
use crate::server::simulation::ServerSim;
use crate::wire::control::ControlMessage;
use crate::wire::inputs::InputHeader;
use crate::wire::segment::{AwaitedPlayers, TurnSegment};
use crate::wire::snapshot::SnapshotHeader;
use crate::wire::turn::Turn;
use crate::{Game, Netcode, Packet, PlayerId, ServerConfig, Tick};
use log::TurnLog;
use std::collections::BTreeMap;
use stream::TurnStream;

/// A player who sends no input for this long is dropped.
const INPUT_TIMEOUT_SECONDS: u32 = 5;
/// Turns are kept for longer, so that whoever is still connected can be sent what they lack.
const LOG_SECONDS: u32 = INPUT_TIMEOUT_SECONDS + 3;
/// How long after a tick a client may dispute its hash: its backlog, a round trip and the rate limit on states.
pub const DISPUTE_SECONDS: u32 = 4;

#[derive(Default)]
pub(in crate::server) struct TurnServer {
    log: TurnLog,
    streams: BTreeMap<PlayerId, TurnStream>,
    /// In ticks.
    hash_interval: u32,
    /// The turn of the tick that is being simulated, which still lacks its hash.
    unfinished: Option<Turn>,
    /// The tick count at which lockstep last confirmed a tick.
    confirmed_at: Tick,
}

impl TurnServer {
    pub fn new(config: &ServerConfig) -> Self {
        Self {
            hash_interval: config.tick_rate.ticks_covering(config.hash_interval).max(1),
            ..Self::default()
        }
    }

    /// Lockstep waits for every input. It confirms at most one tick in each clock tick, so the time that it
    /// has lost in waiting is never made up.
    fn confirm_lockstep<G: Game>(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) -> bool {
        let tick = sim.tick();
        if self.confirmed_at == sim.tick_count() {
            return false;
        }
        if awaited(clients, tick).next().is_none() {
            clients.connected.values_mut().for_each(|it| it.state.stall_debt.note_tick());
            self.confirmed_at = sim.tick_count();
            return true;
        }
        // A player is blamed for the wait only if another is ready.
        if clients.connected.values().any(|it| it.is_in_step && it.inputs.newest > tick) {
            let reason = "this client's late inputs held the others up for too much of the time";
            let over = clients.select(|it| is_awaited(it, tick) && it.state.stall_debt.note_wait(sim.rate()));
            over.into_iter().for_each(|player| _ = clients.kick(player, reason, sim));
        }
        false
    }
}

/// Whether the tick after `simulated` still needs this client's input.
fn is_awaited(client: &ConnectedClient, simulated: Tick) -> bool {
    client.is_in_step && client.inputs.newest <= simulated
}

fn awaited<G: Game>(clients: &Clients<G>, simulated: Tick) -> impl Iterator<Item = PlayerId> {
    clients.connected.values().filter(move |it| is_awaited(it, simulated)).map(|it| it.state.player)
}

impl<G: Game> ServerNetcode<G> for TurnServer {
    fn add_client(&mut self, client: &mut ConnectedClient, sim: &ServerSim<G>) {
        // It starts by loading a full state.
        client.loading.get_or_insert(Loading { tick: None, since: sim.tick_count() });
        client.state.rpcs.byte_bucket.get_or_insert_default();
        self.streams.insert(client.state.player, TurnStream::new(&self.log, sim.tick_count()));
    }

    fn forget_departed(&mut self, clients: &Clients<G>) {
        clients.retain_connected(&mut self.streams);
    }

    fn resume(&mut self, player: PlayerId, sim: &ServerSim<G>) {
        self.streams.entry(player).and_modify(|it| it.resume(sim.tick_count()));
    }

    fn acknowledge(&mut self, client: &mut ConnectedClient, header: &InputHeader, sim: &ServerSim<G>) {
        let Some(stream) = self.streams.get_mut(&client.state.player) else { return };
        if let Some(ack) = header.turn_ack {
            client.round_trip.note(stream.acknowledge(ack, sim.tick_count(), client.loading.is_some()));
        }
    }

    fn receive_control(
        &mut self,
        player: PlayerId,
        message: ControlMessage,
        clients: &mut Clients<G>,
        sim: &ServerSim<G>,
    ) {
        let Some(client) = clients.connected.get_mut(&player) else { return };
        let Some(stream) = self.streams.get_mut(&player) else { return };
        match message {
            ControlMessage::WantState { disputed } => {
                client.begin_loading(None, sim.tick_count());
                (stream.wants_state, stream.disputed) = (true, disputed);
            }
            // Only one report is logged for each disputed state that was sent, so that no client can flood the log.
            ControlMessage::Desynced(report) if !stream.wants_state && stream.disputed.take().is_some() => {
                let (connection, report) = (client.connection, excerpt(&report));
                clients.outbox.report(ServerEvent::Desynced { connection, player, report });
            }
            _ => {}
        }
    }

    fn begin_clock_tick(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        let timed_out = clients.select(|it| {
            // A player whose input is in cannot send more while the match waits for another.
            let is_missing = !it.state.is_spectator && it.loading.is_none() && it.inputs.newest <= sim.tick();
            it.missed_inputs += u32::from(is_missing);
            it.missed_inputs > INPUT_TIMEOUT_SECONDS * sim.rate().hz()
        });
        for player in timed_out {
            clients.drop_connection(player, "no input reached the server for 5 s", sim);
        }
    }

    fn confirm_tick(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) -> bool {
        match sim.info.netcode {
            Netcode::Lockstep { .. } | Netcode::Adaptive => self.confirm_lockstep(clients, sim),
            Netcode::Rollback { window, .. } => {
                sim.tick() < sim.tick_count() - sim.rate().ticks_covering(window)
                    || awaited(clients, sim.tick()).next().is_none()
            }
            _ => true,
        }
    }

    fn step(&mut self, clients: &mut Clients<G>, sim: &mut ServerSim<G>) {
        let (is_resync, mut scratch) = (std::mem::take(&mut sim.was_edited), Vec::new());
        let inputs = sim.state_mut().inputs.iter_mut().map(|(player, input)| {
            let words = input_words(input, &mut scratch);
            // The server simulates exactly what clients will decode.
            *input = from_words(&words);
            (*player, words)
        });
        let inputs = inputs.collect();
        sim.step(&mut clients.commands, &mut NoRewind);
        self.unfinished = Some(Turn { is_resync, commands: clients.commands.clone(), inputs, hash: None });
    }

    fn end_tick(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        let Some(turn @ Turn { is_resync, .. }) = self.unfinished.take() else { return };
        let hash = sim.tick().0.is_multiple_of(self.hash_interval).then(|| sim.state().world.hash());
        self.log.push(Turn { hash, ..turn }, &sim.schema().input);
        full_state::send(self, is_resync, clients, sim);
    }

    fn end_clock_tick(&mut self, sim: &ServerSim<G>) {
        self.log.end_clock_tick(LOG_SECONDS * sim.rate().hz());
    }

    fn send(&mut self, clients: &mut Clients<G>, sim: &ServerSim<G>) {
        let (now, confirmed, due) = (sim.tick_count(), sim.tick(), sim.clock.time_of(sim.tick_count()));
        let is_paused = sim.info.netcode.pauses() && self.log.end_before(1) == self.log.end();
        let limit = if is_paused { AwaitedPlayers::new().capacity() } else { 0 };
        let awaited: AwaitedPlayers = awaited(clients, confirmed).take(limit).collect();
        for (player, client) in clients.connected.iter_mut().filter(|(_, it)| !it.transfers.is_blocking()) {
            let Some(stream) = self.streams.get_mut(player).filter(|it| it.is_due(now)) else { continue };
            let (input_ack, echo) = (client.inputs.newest, client.echo(due));
            client.unechoed = None;
            let header = SnapshotHeader { sequence: 0, tick: now, predicted: 0, input_ack, echo };
            let segment = TurnSegment { header, confirmed, awaited: awaited.clone(), offset: 0, bytes: &[] };
            let send = |bytes| clients.outbox.send(client.connection, Packet::Datagram(bytes));
            stream.write(&self.log, segment, client.round_trip, send);
        }
    }
}
