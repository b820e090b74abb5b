//! A server's rooms and pools, before it serves.

use super::control::{Control, RoomError};
use super::directory::Directory;
use super::keeper::{Keeper, Tenure};
use super::matches::{Factory, Match, span};
use super::pool::{Pool, next_name};
use super::room::Room;
use crate::internal::{PoolStatus, RoomStatus};
use crate::wire::greeting;
use cinderkeep_engine::{Game, Server};
use std::fmt::{self, Display};
use std::{num::NonZeroUsize, sync::Arc};
use tokio::sync::mpsc;

/// The matches that a [`Listener`](crate::Listener) serves.
///
/// A panic in a room ends that room's match alone. A lone [`Server`] converts to one room, `main`, which
/// always ticks and whose panic stops the server.
pub struct Rooms<G: Game> {
    pub(super) directory: Arc<Directory<G>>,
    pub(super) keepers: Vec<Keeper<G>>,
    pub(super) pools: Vec<Pool<G>>,
    pub(super) max_rooms: usize,
    pub(super) threads: Option<NonZeroUsize>,
}

impl<G: Game> Rooms<G> {
    /// A server called `name`, with no rooms yet and a limit of 64.
    pub fn new(name: impl Into<String>) -> Self {
        let directory = Arc::new(Directory::new(name.into()));
        Self { directory, keepers: Vec::new(), pools: Vec::new(), max_rooms: 64, threads: None }
    }

    /// Adds a room that is always there. `make` is given the room's name now, and again after each panic in the room.
    ///
    /// # Errors
    /// If `make` fails, or the name is taken or [unfit](check_room_name).
    pub fn add_room<E: Display + From<RoomError>>(
        &mut self,
        name: &str,
        make: impl Fn(&str) -> Result<Match<G>, E> + Send + Sync + 'static,
    ) -> Result<(), E> {
        check(
            name,
            self.directory.door(name).is_some() || self.pools.iter_mut().any(|pool| pool.reserves(name)),
        )?;
        let first = span(name).in_scope(|| make(name))?;
        self.add(name, first, Tenure::Named(Factory::new(make)));
        Ok(())
    }

    /// Adds a pool for quick match, whose rooms are called `NAME-1`, `NAME-2` and so on. `make` is called
    /// now and for each later room, on a thread that runs none. Its match's seats are the most players.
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
        check(name, self.pools.iter().any(|pool| pool.name == name))?;
        let mut number = 0;
        let room = next_name(name, &mut number, |name| self.directory.door(name).is_some());
        let first = span(&room).in_scope(|| make(&room))?;
        let spare = Room::new(room, Some(name.into()), first, self.directory.clone());
        let RoomStatus { seats: most, needs_password, labels, .. } = spare.status();
        if !(1..=most).contains(&least) {
            return Err(RoomError::Least { pool: name.into(), least, most }.into());
        }
        self.directory.add_pool(PoolStatus { name: name.into(), least, most, needs_password, labels });
        self.pools.push(Pool::new(name.into(), Factory::new(make), number, spare));
        Ok(())
    }

    /// Pools open no room while the server has this many, named ones included.
    pub fn limit(&mut self, max_rooms: u32) {
        self.max_rooms = max_rooms as usize;
    }

    /// The most threads that run rooms, the network's included. With `None`, the default, one for each core.
    pub fn threads(&mut self, most: Option<NonZeroUsize>) {
        self.threads = most;
    }

    /// A handle on these rooms for when they are served.
    pub fn control(&self) -> Control<G> {
        Control { directory: self.directory.clone() }
    }

    fn add(&mut self, name: &str, first: Match<G>, tenure: Tenure<G>) {
        let room = Box::new(Room::new(name.into(), None, first, self.directory.clone()));
        let (door, orders) = mpsc::unbounded_channel();
        self.directory.add_room(door, room.status());
        self.keepers.push(Keeper { room, orders, tenure });
    }
}

/// Whether a room or a pool may be called `name`.
///
/// # Errors
/// Unless it is 1 to 32 letters, digits, `-`, `_` and `.`.
pub fn check_room_name(name: &str) -> Result<(), RoomError> {
    if greeting::is_name(name) { Ok(()) } else { Err(RoomError::BadName(name.into())) }
}

fn check(name: &str, is_taken: bool) -> Result<(), RoomError> {
    check_room_name(name)?;
    if is_taken { Err(RoomError::NameTaken(name.into())) } else { Ok(()) }
}

impl<G: Game> fmt::Debug for Rooms<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rooms").finish_non_exhaustive()
    }
}

impl<G: Game> From<Server<G>> for Rooms<G> {
    fn from(server: Server<G>) -> Self {
        let mut rooms = Self::new("");
        rooms.add("main", Match::new(server).always_on(true), Tenure::Only);
        rooms
    }
}
