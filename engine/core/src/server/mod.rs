//! The server of one match: packets in, ticks, packets out.
//!
//! [`Server`] only coordinates its parts. Each part owns its state and takes the parts that it needs as
//! arguments. Each uses only those before it: `overload`, `outbox`, `host`, `handshakes`, `simulation`, `clients`, and then `seating`,
//! `downloads`, `director` and `netcode`, of which only the last uses `replication`.

mod admission;
mod api;
mod clients;
mod director;
mod downloads;
mod handshakes;
mod host;
mod ids;
mod netcode;
mod outbox;
mod overload;
mod replication;
mod round_trip;
mod seating;
mod simulation;

pub use clients::{Participant, PressCounts};
pub use director::Stage;
pub use downloads::ClientTraffic;
pub use host::{Call, CommandSender, Host, HostContext, Login, Proof};
pub use ids::{AddressGroup, ConnectionId};
pub use outbox::{RefusalCause, ServerEvent};
pub use overload::OverloadMeasures;
pub use seating::fair_share;

use crate::primitives::message;
use crate::replay::saved_world::SavedWorld;
use crate::state::schema::BASELINE_SECONDS;
use crate::wire::control::{ControlChannel, ControlMessage};
use crate::wire::handshake::BuildId;
use crate::{ConfigError, Game, Netcode, Packet, PlayerId, ServerConfig};
use clients::Clients;
use director::Director;
use downloads::Downloads;
use handshakes::{Handshakes, MALFORMED};
use host::{AnyHost, CommandQueue};
use netcode::turns::{DISPUTE_SECONDS, TurnServer};
use netcode::{ServerNetcode, snapshots::SnapshotServer};
use seating::SeatPolicy;
use simulation::{HostState, NextWorld, ServerSim};
use std::time::Duration;

/// Runs one match. It does no I/O: give it packets and the time, and send what it hands back.
///
/// Times are durations from any fixed origin.
pub struct Server<G: Game> {
    config: ServerConfig,
    handshakes: Handshakes,
    clients: Clients<G>,
    seating: SeatPolicy,
    downloads: Downloads,
    director: Option<Director<G>>,
    command_queue: Option<CommandQueue>,
    /// Kept after the shutdown, since dropping it may wait for a disk and other matches may share this thread.
    _finished_host: Option<HostState<G>>,
    sim: ServerSim<G>,
    netcode: Box<dyn ServerNetcode<G>>,
    has_deferred_work: bool,
}

impl<G: Game> Server<G> {
    /// Loads the world. The clock starts at the first [`Self::advance`].
    ///
    /// # Errors
    /// If a setting is out of range, or the game's setup or attachment is too large.
    pub fn new(game: G, config: ServerConfig) -> Result<Self, ConfigError> {
        Self::start(game, config, None)
    }

    fn start(game: G, config: ServerConfig, saved: Option<SavedWorld>) -> Result<Self, ConfigError> {
        config.validate()?;
        let (netcode, history_seconds): (Box<dyn ServerNetcode<G>>, _) = match config.netcode {
            Netcode::Snapshots => (Box::new(SnapshotServer::new(&config)), BASELINE_SECONDS),
            _ => (Box::new(TurnServer::new(&config)), DISPUTE_SECONDS),
        };
        let world = NextWorld::new(game)?;
        let downloads = Downloads::new(world.attachment.clone());
        let sim = ServerSim::new(world, saved, &config, history_seconds);
        let mut server = Self {
            handshakes: Handshakes::new(BuildId::of::<G>(sim.schema()), config.password.clone()),
            clients: Clients::new(&sim.roster),
            seating: SeatPolicy::new(&config),
            downloads,
            director: None,
            command_queue: None,
            _finished_host: None,
            sim,
            netcode,
            has_deferred_work: false,
            config,
        };
        server.finish_tick();
        Ok(server)
    }

    /// Runs the ticks that are due at `now`, and writes a snapshot if one is due.
    ///
    /// # Panics
    /// If a behaviour does, or start and destroy hooks spawn and despawn without end.
    pub fn advance(&mut self, now: Duration) {
        if self.sim.clock.has_run_out() {
            self.sim.clock.restart(now);
            return self.shut_down("the match has run out of ticks, and its server must be restarted");
        }
        self.do_deferred_work();
        self.finish_logins(now);
        let (ticks_before, updates_before) = (self.sim.tick_count(), self.sim.updates_due());
        while self.sim.clock.advance(now) {
            self.run_clock_tick();
            self.has_deferred_work = true;
        }
        if self.sim.updates_due() > updates_before {
            self.send_updates(now);
        } else if self.sim.tick_count() != ticks_before {
            self.netcode.send_between_updates(&mut self.clients, &self.sim);
            self.netcode.forget_departed(&self.clients);
        }
        self.downloads.offer_upcoming(&mut self.clients);
        self.send_downloads(now);
    }

    /// Does the part of the last tick's work that no packet waits for, which is the fitting of entropy models. Call it
    /// after sending that tick's packets. Otherwise the next [`Self::advance`] begins with it.
    pub fn do_deferred_work(&mut self) {
        if std::mem::take(&mut self.has_deferred_work) {
            self.netcode.do_deferred_work();
        }
    }

    /// Takes a packet that arrived at `now`. Nothing in it can panic or affect another player.
    pub fn handle(&mut self, now: Duration, from: ConnectionId, packet: Packet) {
        if let Some(player) = self.player_of(from) {
            self.handle_client_packet(now, player, packet);
        } else if let Some(newcomer) = self.handshakes.receive(from, packet, &mut self.clients.outbox)
            && let Err(refusal) = self.receive_hello(newcomer, now)
        {
            self.clients.outbox.refuse(from, refusal);
        }
        self.netcode.forget_departed(&self.clients);
    }

    /// For one tick of the clock, simulates as many ticks as the netcode confirms: under snapshots, always one.
    fn run_clock_tick(&mut self) {
        self.netcode.begin_clock_tick(&mut self.clients, &self.sim);
        while self.sim.tick() < self.sim.tick_count()
            && self.netcode.confirm_tick(&mut self.clients, &self.sim)
        {
            self.prepare_tick();
            self.simulate_tick();
        }
        self.netcode.end_clock_tick(&self.sim);
        if self.sim.tick_count().0.is_multiple_of(self.sim.rate().hz()) {
            self.clients.connected.values_mut().for_each(|it| it.state.inactivity.idle_seconds += 1);
            self.seating.unseat_inactive(&mut self.clients, &self.sim);
            self.seating.update_who_can_displace(&mut self.clients);
        }
    }

    fn simulate_tick(&mut self) {
        self.netcode.step(&mut self.clients, &mut self.sim);
        self.clients.commands.clear();
        self.finish_tick();
        self.finish_host_tick();
    }

    /// Drops the accounts of those who have gone, and carries out what the host has asked for since the last command.
    fn finish_host_tick(&mut self) {
        self.clients.commands.extend(self.sim.take_host_commands());
        let (Some(hosted), clients) = (&mut self.sim.host, &self.clients) else { return };
        if hosted.accounts.len() > clients.connected.len() + clients.reconnection.held.len() {
            let is_here = |player| clients.state_of(player).is_some() || clients.has_commands_of(player);
            hosted.accounts.retain(|player, _| is_here(*player));
        }
        for (player, reason) in std::mem::take(&mut hosted.requests.kicks) {
            self.kick(player, &reason);
        }
    }

    /// Runs the host and the director, carries out their requests, and collects the next tick's commands and inputs.
    fn prepare_tick(&mut self) {
        if self.director.is_some() || self.sim.host.is_some() {
            let mut director = self.director.take();
            self.with_stage(|host, stage| {
                host.into_iter().for_each(|host| host.before_tick(stage));
                director.iter_mut().for_each(|director| director(stage));
            });
            self.director = director;
        }
        if let Some(queue) = &self.command_queue {
            self.clients.commands.extend(queue.take().take(CommandQueue::MAX_PER_TICK));
        }
        self.clients.collect_inputs(self.sim.state_mut());
    }

    /// Runs `work` between two ticks, and carries out its requests.
    fn with_stage<T>(&mut self, work: impl FnOnce(Option<&mut dyn AnyHost<G>>, &mut Stage<'_, G>) -> T) -> T {
        let mut hosted = self.sim.host.take();
        let free_seats = self.seating.free_seats(&self.clients);
        let mut stage = Stage::new(self.sim.state_mut(), &mut self.clients, free_seats);
        let result = work(hosted.as_mut().map(|it| &mut *it.host as _), &mut stage);
        let Stage { kicks, upcoming, next_world, .. } = stage;
        self.sim.host = hosted;
        for (player, reason) in kicks {
            self.kick(player, &reason);
        }
        self.downloads.set_upcoming(upcoming);
        if let Some(world) = next_world {
            self.begin_world(world);
        }
        result
    }

    /// Records the tick that was just simulated, and passes on its RPCs and events.
    fn finish_tick(&mut self) {
        self.sim.record();
        let now = self.sim.rate().seconds(self.sim.tick().0);
        let charge = |player, bytes| self.netcode.charge(player, bytes, now);
        self.clients.send_rpcs(self.sim.state_mut(), charge);
        self.netcode.end_tick(&mut self.clients, &self.sim);
        self.sim.state_mut().discard_output();
    }

    /// Sends snapshots or turns, and checks the time-outs.
    fn send_updates(&mut self, now: Duration) {
        self.netcode.send(&mut self.clients, &self.sim);
        self.handshakes.close_overdue(now, &mut self.clients.outbox);
        self.clients.kick_slow_loaders(&self.sim);
        self.clients.check_liveness(&self.sim);
        self.seating.announce_free_seats(&mut self.clients);
        self.netcode.forget_departed(&self.clients);
    }

    fn begin_world(&mut self, world: NextWorld<G>) {
        self.downloads.begin_world(world.attachment.clone());
        self.sim.begin_world(world);
        for client in self.clients.connected.values().filter(|it| it.transfers.is_blocking()) {
            self.netcode.resume(client.state.player, &self.sim);
        }
        self.clients.begin_world(&self.sim);
    }

    fn handle_client_packet(&mut self, now: Duration, player: PlayerId, packet: Packet) {
        let Self { clients, sim, netcode, .. } = self;
        if packet.is_last() {
            return clients.disconnect(player, &packet, sim);
        }
        let Clients { connected, commands, outbox, scratch_frames, .. } = clients;
        let Some(client) = connected.get_mut(&player) else { return };
        client.note_packet(sim.tick_count(), commands, outbox);
        match packet {
            Packet::Datagram(bytes) if ControlChannel::carries(&bytes) => {
                if let Some(message) = client.channel.unpack_datagram(&bytes) {
                    client.receive_rpc(message, false, now, sim, outbox);
                }
            }
            Packet::Datagram(bytes) => {
                if let Some(header) = client.receive_inputs(&bytes, now, sim, scratch_frames, outbox) {
                    netcode.acknowledge(client, &header, sim);
                }
            }
            Packet::Message(bytes) => {
                if let Err(reason) = self.handle_message(now, player, &bytes) {
                    self.kick(player, reason);
                }
            }
            Packet::Close(_) | Packet::Lost(_) => {}
        }
    }

    /// An error is the reason to kick the client.
    fn handle_message(&mut self, now: Duration, player: PlayerId, bytes: &[u8]) -> Result<(), &'static str> {
        let Self { clients, seating, downloads, sim, netcode, .. } = self;
        let Some(client) = clients.connected.get_mut(&player) else { return Ok(()) };
        let outbox = &mut clients.outbox;
        match message::decode(bytes).ok_or(MALFORMED)? {
            ControlMessage::Loaded { begins } => client.finish_loading(begins),
            message @ (ControlMessage::Download { .. } | ControlMessage::Preload { .. }) => {
                if downloads.receive(client, message, now, sim, outbox)? {
                    netcode.resume(player, sim);
                    clients.update_presence(player);
                }
            }
            ControlMessage::Active => client.note_activity(outbox),
            ControlMessage::WantSwitch { to_spectator } => {
                seating.request_switch(player, to_spectator, now, clients, sim)
            }
            ControlMessage::SpectatorTarget(target) => client.state.spectator_target = target,
            ControlMessage::Name(name) => client.state.set_name(name, now),
            message @ ControlMessage::Rpc { .. } => client.receive_rpc(message, true, now, sim, outbox),
            message => netcode.receive_control(player, message, clients, sim),
        }
        Ok(())
    }
}
