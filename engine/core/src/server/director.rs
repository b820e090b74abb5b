//! The host's hand in a match: bots, announcements and the next map.

use super::{Roster, Seat, Server, worlds::Loadable, worlds::attachment_of};
use crate::input::input_words;
use crate::replay::Frame;
use crate::rpc::Recipients;
use crate::simulation::game::Command;
use crate::simulation::state::State;
use crate::state::value::from_words;
use crate::{ConfigError, Game, PlayerId, Rpc, RpcError, Tick, TickRate, World};
use std::collections::BTreeMap;
use std::time::Duration;

pub(super) type Director<G> = Box<dyn FnMut(&mut Stage<'_, G>) + Send>;
pub(super) type Observer<G> = Box<dyn FnMut(&G, &World, Frame) + Send>;

impl<G: Game> Server<G> {
    /// Runs `director` before every tick, to play bots and pick the next map. Within a world it acts
    /// only as people do, by joining, leaving and giving input, and so may keep any state that it likes.
    pub fn set_director(&mut self, director: impl FnMut(&mut Stage<'_, G>) + Send + 'static) {
        self.director = Some(Box::new(director));
    }

    /// Hands a copy of every tick from now on to `observer`, for a replay, along
    /// with the game value and the world. It runs within the tick, so it should only pass the frame on.
    #[doc(hidden)]
    pub fn observe(&mut self, observer: impl FnMut(&G, &World, Frame) + Send + 'static) {
        self.observer = Some(Box::new(observer));
    }

    /// Makes a call to every client, spectators too, with the next tick.
    ///
    /// # Errors
    /// If it is too large.
    ///
    /// # Panics
    /// If [`Schema::rpc`](crate::Schema::rpc) does not declare `R`.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.simulation.state.send(Recipients::All, rpc)
    }

    /// As [`Self::broadcast`], but once to each of `players`. Bots and those who have left are passed over.
    ///
    /// # Errors
    /// If it is too large.
    pub fn send<R: Rpc>(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        rpc: &R,
    ) -> Result<(), RpcError> {
        self.simulation.state.send(Recipients::Some(players.into_iter().collect()), rpc)
    }
}

/// What a [director](Server::set_director) can see and do.
pub struct Stage<'a, G: Game> {
    pub(super) state: &'a mut State<G>,
    pub(super) seats: &'a BTreeMap<PlayerId, Seat>,
    pub(super) roster: &'a mut Roster<G>,
    pub(super) free_seats: u32,
}

impl<G: Game> Stage<'_, G> {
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

    /// Each seated person's smoothed round trip, as the server measures it.
    pub fn round_trips(&self) -> impl Iterator<Item = (PlayerId, Duration)> {
        let rate = self.rate();
        let players = self.seats.iter().filter(|(_, seat)| seat.standing.has_joined());
        players.map(move |(player, seat)| (*player, seat.round_trip(rate)))
    }

    /// Makes a call to every client, spectators too, with the next tick.
    ///
    /// # Errors
    /// If it is too large.
    ///
    /// # Panics
    /// If [`Schema::rpc`](crate::Schema::rpc) does not declare `R`.
    pub fn broadcast<R: Rpc>(&mut self, rpc: &R) -> Result<(), RpcError> {
        self.state.send(Recipients::All, rpc)
    }

    /// As [`Self::broadcast`], but once to each of `players`. Bots and those who have left are passed over.
    ///
    /// # Errors
    /// If it is too large.
    pub fn send<R: Rpc>(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        rpc: &R,
    ) -> Result<(), RpcError> {
        self.state.send(Recipients::Some(players.into_iter().collect()), rpc)
    }

    /// Does as [`Server::load`](crate::Server::load) before the next tick.
    ///
    /// # Errors
    /// If the game's setup or attachment is too large.
    pub fn load(&mut self, game: G) -> Result<(), ConfigError> {
        self.roster.next_world = Some(Loadable::new(game)?);
        Ok(())
    }

    /// Does as [`Server::preload`](crate::Server::preload) before the next tick.
    ///
    /// # Errors
    /// If the game's attachment is too large.
    pub fn preload(&mut self, game: &G) -> Result<(), ConfigError> {
        self.roster.upcoming = attachment_of(game)?;
        Ok(())
    }

    /// Does as [`Server::kick`] before the next tick.
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.roster.kicks.push((player, reason.to_owned()));
    }

    /// Adds a player whose input comes from [`Self::set_input`]. It joins at the next tick.
    pub fn add_bot(&mut self, name: &str) -> PlayerId {
        let bot = self.roster.new_id();
        self.roster.commands.push(Command::Join { player: bot, name: name.to_owned(), is_bot: true });
        self.roster.bots.insert(bot, G::Input::default());
        bot
    }

    /// Makes a bot leave at the next tick.
    pub fn remove_bot(&mut self, bot: PlayerId) {
        if self.roster.bots.remove(&bot).is_some() {
            self.roster.commands.push(Command::Leave { player: bot, is_spectating: false });
        }
    }

    /// Gives a bot its input for the next tick, rounded as a person's is.
    pub fn set_input(&mut self, bot: PlayerId, input: G::Input) {
        if let Some(slot) = self.roster.bots.get_mut(&bot) {
            *slot = from_words(&input_words(&input, &mut self.roster.words));
        }
    }
}
