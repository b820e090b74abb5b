//! What a host can see and do in its callbacks.

use crate::primitives::message;
use crate::replay::saved_world::{Roster, SavedWorld};
use crate::rpc::{EncodedRpc, Recipients, RpcInfo, RpcSender};
use crate::simulation::game::Command;
use crate::simulation::state::SimulationState;
use crate::{Game, Networked, PlayerId, Rpc, RpcError, Tick, World};
use std::any::TypeId;

/// What the server carries out once a callback has returned.
#[derive(Default)]
pub(in crate::server) struct HostRequests {
    pub commands: Vec<Command>,
    pub kicks: Vec<(PlayerId, String)>,
}

/// A [host](super::Host)'s access to the match.
///
/// # Panics
/// Every method that takes a type of event, RPC or command panics if the game does not declare it as that.
pub struct HostContext<'a, G: Game> {
    pub(in crate::server) state: &'a mut SimulationState<G>,
    pub(in crate::server) roster: &'a Roster,
    pub(in crate::server) requests: &'a mut HostRequests,
}

impl<G: Game> HostContext<'_, G> {
    /// The game value.
    pub fn game(&self) -> &G {
        &self.state.game
    }

    /// The authoritative state.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// The tick that is being simulated, or has just been.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// The events of type `E` that the rules have emitted in this tick, in order.
    pub fn events<E: Networked>(&self) -> impl Iterator<Item = E> {
        self.state.events_of_type()
    }

    /// As [`Server::save`](crate::Server::save).
    pub fn save(&self) -> Vec<u8> {
        SavedWorld::write(self.state, self.roster)
    }

    /// Sends the rules a [command](crate::Schedule::on_command). It applies right after the join, leave or call that the
    /// host is being told of, or else in the next tick.
    ///
    /// # Errors
    /// If it is too large.
    pub fn command<C: Rpc>(&mut self, command: &C) -> Result<(), RpcError> {
        let encoded = EncodedRpc::command(&self.state.world.schema.server_rpcs, command)?;
        self.requests.commands.push(Command::of_host(encoded));
        Ok(())
    }

    /// As [`Server::broadcast`](crate::Server::broadcast).
    ///
    /// # Errors
    /// If it is too large.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.state.send(Recipients::All, rpc)
    }

    /// As [`Server::send`](crate::Server::send). Under no netcode does anyone else get it.
    ///
    /// # Errors
    /// If it is too large.
    pub fn send<R: Rpc>(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        rpc: &R,
    ) -> Result<(), RpcError> {
        self.state.send(Recipients::some(players), rpc)
    }

    /// Does as [`Server::kick`](crate::Server::kick) after this tick.
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.requests.kicks.push((player, reason.to_owned()));
    }
}

/// An RPC that a client has sent to the [host](super::Host::receive_call).
#[non_exhaustive]
pub struct Call<'a> {
    /// The player or spectator whose connection it came from.
    pub sender: PlayerId,
    /// If they spectate, the name that they asked for, unchecked. The rules have not heard of them.
    pub spectator_name: Option<String>,
    type_id: TypeId,
    payload: &'a [u8],
}

impl<'a> Call<'a> {
    pub(in crate::server) fn new(sender: PlayerId, info: &RpcInfo, payload: &'a [u8]) -> Option<Self> {
        let (spectator_name, payload) = match info.sender {
            RpcSender::Spectator => message::decode_start(payload).map(|(name, rest)| (Some(name), rest))?,
            _ => (None, payload),
        };
        Some(Self { sender, spectator_name, type_id: info.type_id, payload })
    }

    /// The RPC, if it is a well-formed `R`. Its fields are whatever the client chose to send.
    pub fn get<R: Rpc>(&self) -> Option<R> {
        (self.type_id == TypeId::of::<R>()).then(|| message::decode(self.payload))?
    }
}
