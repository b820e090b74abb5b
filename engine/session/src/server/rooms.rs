//! A server's rooms and pools, before it serves.

use super::command::{RoomCommand, RoomError};
use super::mailbox::Mailbox;
use super::matches::{Match, MatchFactory, room_span};
use super::registry::RoomRegistry;
use super::room::RoomLifetime;
use crate::{PoolStatus, RoomStatus, greeting};
use cinderkeep_engine::{Game, Server};
use std::fmt::Display;
use std::{num::NonZeroUsize, sync::Arc};

/// The matches that a server is to run.
///
/// A panic in a room ends that room's match alone. A lone [`Server`] converts to one room, `main`, which
/// always ticks and whose panic stops the server.
pub struct Rooms<G: Game> {
    /// Pools open no room while the server has this many, named ones included. The default is 64.
    pub max_rooms: u32,
    /// The most threads that a driver may run rooms on. With `None`, the default, there is one for each core.
    pub max_threads: Option<NonZeroUsize>,
    pub(super) registry: Arc<RoomRegistry<G>>,
    pub(super) named: Vec<NamedRoom<G>>,
    pub(super) pools: Vec<PoolSetup<G>>,
}

pub(super) struct NamedRoom<G: Game> {
    pub name: String,
    pub first_match: Match<G>,
    pub commands: Mailbox<RoomCommand<G>>,
    pub lifetime: RoomLifetime<G>,
}

pub(super) struct PoolSetup<G: Game> {
    pub names: PoolRoomNames,
    pub factory: MatchFactory<G>,
    pub first_room: String,
    pub first_match: Match<G>,
}

/// Numbers a pool's rooms. No name is used twice in one run, so none leads a client to another match.
pub(super) struct PoolRoomNames {
    pub pool: String,
    last_number: u64,
}

impl PoolRoomNames {
    /// Skips the names of named rooms.
    pub fn next<G: Game>(&mut self, registry: &RoomRegistry<G>) -> String {
        loop {
            self.last_number += 1;
            let name = format!("{}-{}", self.pool, self.last_number);
            if registry.commands(&name).is_none() {
                return name;
            }
        }
    }
}

impl<G: Game> Rooms<G> {
    /// A server called `name`, with no rooms yet.
    pub fn new(name: impl Into<String>) -> Self {
        let registry = Arc::new(RoomRegistry::new(name.into()));
        Self { max_rooms: 64, max_threads: None, registry, named: Vec::new(), pools: Vec::new() }
    }

    /// Adds a room that is always there. `make` is given the room's name now, and again after each panic in the room.
    ///
    /// # Errors
    /// If `make` fails, or the name is taken or [invalid](check_room_name).
    pub fn add_room<E: Display + From<RoomError>>(
        &mut self,
        name: &str,
        make: impl Fn(&str) -> Result<Match<G>, E> + Send + Sync + 'static,
    ) -> Result<(), E> {
        let is_taken =
            self.registry.commands(name).is_some() || self.pools.iter().any(|it| it.first_room == name);
        check_new_name(name, is_taken)?;
        let first_match = room_span(name).in_scope(|| make(name))?;
        self.add_named(name, first_match, RoomLifetime::Named(factory(make)));
        Ok(())
    }

    /// Adds a pool for quick match, whose rooms are called `NAME-1`, `NAME-2` and so on. `make` is called
    /// now, and for each later room on a thread that runs none. Its match's seats are the most players.
    /// Waiting for the `least` is up to the game's rules.
    ///
    /// # Errors
    /// As [`Self::add_room`], or if `least` is zero or more than the seats.
    pub fn add_pool<E: Display + From<RoomError>>(
        &mut self,
        name: &str,
        least: u32,
        make: impl Fn(&str) -> Result<Match<G>, E> + Send + Sync + 'static,
    ) -> Result<(), E> {
        check_new_name(name, self.pools.iter().any(|it| it.names.pool == name))?;
        let mut names = PoolRoomNames { pool: name.into(), last_number: 0 };
        let first_room = names.next(&self.registry);
        let first_match = room_span(&first_room).in_scope(|| make(&first_room))?;
        let RoomStatus { seats: most, needs_password, labels, .. } =
            first_match.status(&first_room, Some(name));
        if !(1..=most).contains(&least) {
            return Err(RoomError::BadLeast { pool: name.into(), least, most }.into());
        }
        self.registry.add_pool(PoolStatus { name: name.into(), least, most, needs_password, labels });
        self.pools.push(PoolSetup { names, factory: factory(make), first_room, first_match });
        Ok(())
    }

    /// The handle on these rooms for when they are served.
    pub fn registry(&self) -> Arc<RoomRegistry<G>> {
        self.registry.clone()
    }

    fn add_named(&mut self, name: &str, first_match: Match<G>, lifetime: RoomLifetime<G>) {
        let commands = self.registry.add_room(first_match.status(name, None));
        self.named.push(NamedRoom { name: name.into(), first_match, commands, lifetime });
    }
}

fn factory<G: Game, E: Display>(
    make: impl Fn(&str) -> Result<Match<G>, E> + Send + Sync + 'static,
) -> MatchFactory<G> {
    Arc::new(move |room| make(room).map_err(|error| error.to_string()))
}

/// Checks that a room or a pool may be called `name`.
///
/// # Errors
/// Unless it is 1 to 32 letters, digits, `-`, `_` and `.`.
pub fn check_room_name(name: &str) -> Result<(), RoomError> {
    if greeting::is_name(name) { Ok(()) } else { Err(RoomError::BadName(name.into())) }
}

fn check_new_name(name: &str, is_taken: bool) -> Result<(), RoomError> {
    check_room_name(name)?;
    if is_taken { Err(RoomError::NameTaken(name.into())) } else { Ok(()) }
}

impl<G: Game> From<Server<G>> for Rooms<G> {
    fn from(server: Server<G>) -> Self {
        let mut rooms = Self::new("");
        rooms.add_named("main", Match::new(server).always_on(true), RoomLifetime::Single);
        rooms
    }
}
