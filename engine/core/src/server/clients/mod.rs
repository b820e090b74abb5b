//! Everyone in the match: connected clients, clients whose place is held for them, and bots.
//! [`Clients`] also holds what their changes produce: commands for the next tick, and the outbox.

mod attachment_sender;
mod connected;
mod inactivity;
mod input_buffer;
mod reconnection;
mod rpc_inbox;
mod stall_debt;
mod state;
mod transfers;

pub(super) use attachment_sender::AttachmentSender;
pub(super) use connected::{AckReport, ConnectedClient, Loading};
pub use input_buffer::PressCounts;
pub(super) use state::{ClientState, Presence};
pub(super) use transfers::Transfer;

use super::ids::{AddressGroup, ConnectionId};
use super::outbox::{JoinRefusal, Outbox, RefusalCause, ServerEvent};
use super::simulation::ServerSim;
use crate::input::InputFrame;
use crate::primitives::message;
use crate::primitives::text::excerpt;
use crate::replay::saved_world::Roster;
use crate::rpc::Recipients;
use crate::simulation::game::Command;
use crate::simulation::state::SimulationState;
use crate::wire::control::ControlMessage;
use crate::wire::handshake::Welcome;
use crate::wire::ticket::Ticket;
use crate::{Game, Packet, PlayerId, Tick, TickRate};
use reconnection::ReconnectionTable;
use std::collections::BTreeMap;
use std::time::Duration;

/// A player who is silent for longer is away. Losing the connection does not make them away any sooner, so
/// that unplugging is no escape from a fight.
const SILENCE_SECONDS: u32 = 3;
const LOAD_TIME_LIMIT_SECONDS: u32 = 30;
/// Bounds the memory that a burst of RPCs leaves behind.
const MAX_SPARE_PAYLOADS: usize = 16;

/// A player or a spectator, from their admission on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Participant<'a> {
    /// Their id.
    pub player: PlayerId,
    /// The name that they asked for, which may hold any character.
    pub name: &'a str,
    /// Whether they watch without a seat.
    pub is_spectator: bool,
    /// `None` while their place is held for them to reconnect.
    pub connection: Option<ConnectionId>,
    /// Smoothed. `None` while their place is held.
    pub round_trip: Option<Duration>,
    /// The address whose share their place counts toward.
    #[doc(hidden)]
    pub charged_address: Option<AddressGroup>,
    /// Whether they are being sent an attachment.
    pub is_downloading: bool,
    /// How long they have been connected without moving a button or an axis or sending an RPC, in whole seconds.
    pub idle: Duration,
}

pub(super) struct Clients<G: Game> {
    /// Players and spectators alike.
    pub connected: BTreeMap<PlayerId, ConnectedClient>,
    pub by_connection: BTreeMap<ConnectionId, PlayerId>,
    pub reconnection: ReconnectionTable,
    /// Each bot's input for the next tick.
    pub bots: BTreeMap<PlayerId, G::Input>,
    /// The joins, leaves and RPCs that the next tick applies.
    pub commands: Vec<Command>,
    pub outbox: Outbox,
    last_id: u32,
    /// For rounding the inputs of bots.
    pub scratch_words: Vec<i32>,
    /// For the inputs of one datagram.
    pub scratch_frames: Vec<InputFrame>,
}

/// Who is present.
impl<G: Game> Clients<G> {
    /// The players of a restored world are not here, so they leave in the first tick.
    pub fn new(restored: &Roster) -> Self {
        let commands =
            restored.players.iter().map(|&player| Command::Leave { player, is_spectating: false }).collect();
        Self {
            connected: BTreeMap::new(),
            by_connection: BTreeMap::new(),
            reconnection: ReconnectionTable::default(),
            bots: BTreeMap::new(),
            commands,
            outbox: Outbox::default(),
            last_id: restored.last_id,
            scratch_words: Vec::new(),
            scratch_frames: Vec::new(),
        }
    }

    /// First those who are connected, then those whose place is held.
    pub fn states(&self) -> impl Iterator<Item = &ClientState> {
        let held = self.reconnection.held.values().map(|it| &it.state);
        self.connected.values().map(|it| &it.state).chain(held)
    }

    pub fn people(&self, rate: TickRate) -> impl Iterator<Item = Participant<'_>> {
        let held = self.reconnection.held.values().map(|it| (&it.state, None));
        self.connected.values().map(|it| (&it.state, Some(it))).chain(held).map(move |(state, client)| {
            Participant {
                player: state.player,
                name: &state.name,
                is_spectator: state.is_spectator,
                connection: client.map(|it| it.connection),
                round_trip: client.map(|it| it.round_trip.duration(rate)),
                charged_address: state.address,
                is_downloading: client.is_some_and(|it| it.transfers.sender().is_some()),
                idle: Duration::from_secs(state.inactivity.idle_seconds.into()),
            }
        })
    }

    pub fn state_of(&self, player: PlayerId) -> Option<&ClientState> {
        let held = || self.reconnection.held.get(&player).map(|it| &it.state);
        self.connected.get(&player).map(|it| &it.state).or_else(held)
    }

    /// Whether the rules know of `player`.
    pub fn has_joined(&self, player: PlayerId) -> bool {
        self.bots.contains_key(&player) || self.state_of(player).is_some_and(ClientState::has_joined)
    }

    /// Whether the next tick has an RPC or a leave of `player`'s.
    pub fn has_commands_of(&self, player: PlayerId) -> bool {
        self.commands.iter().any(|it| matches!(*it, Command::Leave { player: who, .. } | Command::Rpc { sender: who, .. } if who == player))
    }

    /// Drops the other entries from a map that has one for every connected client.
    pub fn retain_connected<T>(&self, map: &mut BTreeMap<PlayerId, T>) {
        if map.len() > self.connected.len() {
            map.retain(|player, _| self.connected.contains_key(player));
        }
    }

    /// The connected clients that pass `test`, collected so that the caller can remove them.
    pub fn select(&mut self, mut test: impl FnMut(&mut ConnectedClient) -> bool) -> Vec<PlayerId> {
        self.connected.iter_mut().filter_map(|(player, client)| test(client).then_some(*player)).collect()
    }
}

/// Joining and leaving.
impl<G: Game> Clients<G> {
    pub fn new_id(&mut self) -> PlayerId {
        self.last_id = self.last_id.wrapping_add(1).max(1);
        PlayerId(self.last_id)
    }

    /// Takes out the state of the ticket's owner if they still have a place, and ends their old connection.
    pub fn reclaim(
        &mut self,
        ticket: Option<Ticket>,
        sim: &ServerSim<G>,
    ) -> Result<Option<ClientState>, JoinRefusal> {
        let Some(player) = self.reconnection.verify(ticket) else { return Ok(None) };
        if let Some(reason) = self.reconnection.kick_reason(player) {
            return Err((RefusalCause::Removed, reason.to_owned()));
        }
        self.drop_connection(player, "a new connection took this one's place", sim);
        Ok(self.reconnection.held.remove(&player).map(|it| it.state))
    }

    /// Adds a connected client. The rules hear that a returning player is back only with their next packet.
    pub fn welcome(
        &mut self,
        connection: ConnectionId,
        state: ClientState,
        is_return: bool,
        sim: &ServerSim<G>,
    ) -> &mut ConnectedClient {
        let player = state.player;
        let welcome = Welcome {
            player,
            tick: sim.tick(),
            tick_count: sim.tick_count(),
            seed: sim.state().seed,
            info: sim.info,
            world: sim.world_info.clone(),
            is_spectator: state.is_spectator,
            is_return,
            ticket: self.reconnection.ticket_for(player),
        };
        let welcome = message::encode(&welcome).expect("the setup's size was checked at the start");
        self.outbox.send(connection, Packet::Message(welcome.into()));
        let mut client = ConnectedClient::new(connection, state, sim);
        if is_return {
            self.outbox.report(ServerEvent::Returned { connection, player });
        } else {
            client.update_presence(&mut self.commands, &mut self.outbox);
        }
        self.by_connection.insert(connection, player);
        self.connected.entry(player).insert_entry(client).into_mut()
    }

    /// Removes a client for good, whether it is connected or its place is held. Returns whether there was one.
    pub fn kick(&mut self, player: PlayerId, reason: &str, sim: &ServerSim<G>) -> bool {
        if let Some(client) = self.connected.get_mut(&player) {
            // The others get these RPCs at the end of the tick, when this client will be gone.
            for (_, rpc) in
                sim.state().rpcs_to_clients.iter().filter(|(recipients, _)| recipients.include(player))
            {
                let reliable = sim.schema().client_rpcs[usize::from(rpc.kind)].reliable;
                let message = ControlMessage::Rpc { rpc: rpc.clone(), after: Tick(0) };
                self.outbox.send(client.connection, client.channel.pack(&message, reliable));
            }
            self.send_last(player, Packet::Close(reason.to_owned()), sim);
        } else if let Some(place) = self.reconnection.held.remove(&player) {
            place.release(excerpt(reason), &mut self.commands, &mut self.outbox);
        } else {
            return false;
        }
        self.reconnection.note_kick(player, reason);
        true
    }

    /// Ends a client's connection as if it had been lost, so that the client may reconnect.
    pub fn drop_connection(&mut self, player: PlayerId, reason: &str, sim: &ServerSim<G>) {
        self.send_last(player, Packet::Lost(reason.to_owned()), sim);
    }

    fn send_last(&mut self, player: PlayerId, last: Packet, sim: &ServerSim<G>) {
        if let Some(connection) = self.connected.get(&player).map(|it| it.connection) {
            self.disconnect(player, &last, sim);
            self.outbox.send(connection, last);
        }
    }

    /// Removes a connection that `last` has ended. If it was lost, the client's place is held where that is possible.
    pub fn disconnect(&mut self, player: PlayerId, last: &Packet, sim: &ServerSim<G>) {
        let (Packet::Close(reason) | Packet::Lost(reason)) = last else { return };
        let Some(ConnectedClient { connection, mut state, .. }) = self.connected.remove(&player) else {
            return;
        };
        self.by_connection.remove(&connection);
        let reason = excerpt(reason);
        let event = if !state.has_arrived() {
            ServerEvent::Refused { connection, reason, cause: RefusalCause::GaveUp }
        } else if matches!(last, Packet::Lost(_)) && self.reconnection.is_enabled() {
            state.flush_rpcs(&mut self.commands);
            self.reconnection.hold(connection, state, sim.tick_count(), sim.rate());
            ServerEvent::Dropped { connection, player, reason }
        } else {
            state.leave(false, &mut self.commands);
            ServerEvent::Left { connection, player, reason }
        };
        self.outbox.report(event);
    }

    pub fn update_presence(&mut self, player: PlayerId) {
        if let Some(client) = self.connected.get_mut(&player) {
            client.update_presence(&mut self.commands, &mut self.outbox);
        }
    }
}

/// Liveness and loading.
impl<G: Game> Clients<G> {
    /// Makes silent players away, and releases the held places whose time is up.
    pub fn check_liveness(&mut self, sim: &ServerSim<G>) {
        if !self.reconnection.is_enabled() {
            return;
        }
        let limit = SILENCE_SECONDS * sim.rate().hz();
        let is_silent = |state: &ClientState| sim.tick_count().since(state.last_packet_at) > limit;
        for client in self.connected.values_mut().filter(|it| is_silent(&it.state)) {
            client.state.mark_silent(&mut self.commands);
            client.is_in_step = false;
        }
        for place in self.reconnection.held.values_mut().filter(|it| is_silent(&it.state)) {
            place.state.mark_silent(&mut self.commands);
        }
        self.reconnection.release_expired(sim.tick_count(), &mut self.commands, &mut self.outbox);
    }

    /// Tells every client to load the world that `sim` has just begun.
    pub fn begin_world(&mut self, sim: &ServerSim<G>) {
        // Those without a connection cannot load it, so they are away at once.
        self.reconnection.held.values_mut().for_each(|it| it.state.mark_silent(&mut self.commands));
        let message = ControlMessage::LoadWorld(sim.world_info.clone());
        for client in self.connected.values_mut() {
            client.begin_world(sim);
            client.send(&message, &mut self.outbox);
            client.update_presence(&mut self.commands, &mut self.outbox);
        }
    }

    pub fn kick_slow_loaders(&mut self, sim: &ServerSim<G>) {
        let limit = LOAD_TIME_LIMIT_SECONDS * sim.rate().hz();
        for player in self.select(|it| it.loading.is_some_and(|it| sim.tick_count().since(it.since) > limit))
        {
            let reason = match self.connected[&player].transfers.is_blocking() {
                true => "the client's download made no progress for 30 s",
                false => "the client took too long to load the match",
            };
            self.kick(player, reason, sim);
        }
    }
}

/// A tick's input and output.
impl<G: Game> Clients<G> {
    /// Puts the next tick's inputs in `state`, and its RPCs among the commands.
    pub fn collect_inputs(&mut self, state: &mut SimulationState<G>) {
        state.inputs.clear();
        for (&player, client) in &mut self.connected {
            let input = client.inputs.take(state.tick + 1, state.rate, &state.world.schema.input);
            state.inputs.extend(client.state.has_joined().then_some((player, input)));
            client.state.queue_rpcs(state.tick, &mut self.commands);
        }
        state.inputs.extend(self.bots.iter_mut().map(|(bot, input)| (*bot, std::mem::take(input).into())));
        state.inputs.sort_unstable_by_key(|(player, _)| *player);
    }

    /// Sends the RPCs that `state` has made. `charge` counts the unreliable ones against a client's bandwidth
    /// budget. Reliable ones are left out, since a long one would hold snapshots up for too long.
    pub fn send_rpcs(&mut self, state: &mut SimulationState<G>, mut charge: impl FnMut(PlayerId, usize)) {
        for (recipients, rpc) in state.rpcs_to_clients.drain(..) {
            let reliable = state.world.schema.client_rpcs[usize::from(rpc.kind)].reliable;
            let message = ControlMessage::Rpc { rpc, after: Tick(0) };
            let mut send = |client: &mut ConnectedClient| {
                let packet = client.channel.pack(&message, reliable);
                if !reliable {
                    charge(client.state.player, packet.size());
                }
                self.outbox.send(client.connection, packet);
            };
            match recipients {
                Recipients::All => self.connected.values_mut().for_each(send),
                Recipients::Some(players) => {
                    players.iter().for_each(|it| self.connected.get_mut(it).into_iter().for_each(&mut send))
                }
            }
            if let ControlMessage::Rpc { rpc, .. } = message
                && state.spare_payloads.len() < MAX_SPARE_PAYLOADS
            {
                state.spare_payloads.push(rpc.payload);
            }
        }
    }
}
