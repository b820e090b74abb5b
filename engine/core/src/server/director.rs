//! The host's callback before each tick, which plays bots, sends announcements and picks the next map.

use super::clients::{Clients, Participant};
use super::simulation::{NextWorld, attachment_of};
use crate::input::input_words;
use crate::networked::value::from_words;
use crate::rpc::{EncodedRpc, Recipients};
use crate::simulation::attachment::Attachment;
use crate::simulation::game::Command;
use crate::simulation::state::SimulationState;
use crate::{ConfigError, Game, PlayerId, Rpc, RpcError, Tick, TickRate, World};
use std::time::Duration;

pub(super) type Director<G> = Box<dyn FnMut(&mut Stage<'_, G>) + Send>;

/// What a [director](crate::Server::set_director) can see and do.
pub struct Stage<'a, G: Game> {
    state: &'a mut SimulationState<G>,
    clients: &'a mut Clients<G>,
    free_seats: u32,
    /// The kicks, preload and load that the server carries out once the director has returned.
    pub(super) kicks: Vec<(PlayerId, String)>,
    pub(super) upcoming: Option<Attachment>,
    pub(super) next_world: Option<NextWorld<G>>,
}

impl<'a, G: Game> Stage<'a, G> {
    pub(super) fn new(
        state: &'a mut SimulationState<G>,
        clients: &'a mut Clients<G>,
        free_seats: u32,
    ) -> Self {
        Self { state, clients, free_seats, kicks: Vec::new(), upcoming: None, next_world: None }
    }

    /// The game value.
    pub fn game(&self) -> &G {
        &self.state.game
    }

    /// The world after the last tick.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// The match's tick rate.
    pub fn rate(&self) -> TickRate {
        self.state.rate
    }

    /// The seats that no person has taken. Bots never keep a person out.
    pub fn free_seats(&self) -> u32 {
        self.free_seats
    }

    /// As [`Server::people`](crate::Server::people).
    pub fn people(&self) -> impl Iterator<Item = Participant<'_>> {
        self.clients.people(self.rate())
    }

    /// Each seated person's smoothed round trip, as the server measures it.
    pub fn round_trips(&self) -> impl Iterator<Item = (PlayerId, Duration)> {
        let players = self.clients.connected.values().filter(|client| client.state.has_joined());
        players.map(|client| (client.state.player, client.round_trip.duration(self.rate())))
    }

    /// Sends an RPC to every client, spectators too, with the next tick.
    ///
    /// # Errors
    /// If it is too large.
    ///
    /// # Panics
    /// If [`Schema::rpc`](crate::Schema::rpc) does not declare `R`.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.state.send(Recipients::All, rpc)
    }

    /// As [`Self::broadcast`], but once to each of `players`. Bots and those who have left are skipped.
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

    /// Sends the rules a [command](crate::Schedule::on_command) for the next tick.
    ///
    /// # Errors
    /// If it is too large.
    ///
    /// # Panics
    /// If the schedule does not declare `C`.
    pub fn command<C: Rpc>(&mut self, command: &C) -> Result<(), RpcError> {
        let encoded = EncodedRpc::command(&self.state.world.schema.server_rpcs, command)?;
        self.clients.commands.push(Command::of_host(encoded));
        Ok(())
    }

    /// Does as [`Server::load`](crate::Server::load) before the next tick.
    ///
    /// # Errors
    /// If the game's setup or attachment is too large.
    pub fn load(&mut self, game: G) -> Result<(), ConfigError> {
        self.next_world = Some(NextWorld::new(game)?);
        Ok(())
    }

    /// Does as [`Server::preload`](crate::Server::preload) before the next tick.
    ///
    /// # Errors
    /// If the game's attachment is too large.
    pub fn preload(&mut self, game: &G) -> Result<(), ConfigError> {
        self.upcoming = attachment_of(game)?;
        Ok(())
    }

    /// Does as [`Server::kick`](crate::Server::kick) before the next tick.
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.kicks.push((player, reason.to_owned()));
    }

    /// Adds a player whose input comes from [`Self::set_input`]. It joins at the next tick.
    pub fn add_bot(&mut self, name: &str) -> PlayerId {
        let bot = self.clients.new_id();
        self.clients.commands.push(Command::Join { player: bot, name: name.to_owned(), is_bot: true });
        self.clients.bots.insert(bot, G::Input::default());
        bot
    }

    /// Makes a bot leave at the next tick.
    pub fn remove_bot(&mut self, bot: PlayerId) {
        if self.clients.bots.remove(&bot).is_some() {
            self.clients.commands.push(Command::Leave { player: bot, is_spectating: false });
        }
    }

    /// Gives a bot its input for the next tick, rounded as a person's is.
    pub fn set_input(&mut self, bot: PlayerId, input: G::Input) {
        if let Some(next) = self.clients.bots.get_mut(&bot) {
            *next = from_words(&input_words(&input, &mut self.clients.scratch_words));
        }
    }
}
