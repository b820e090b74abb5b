//! A quick-match pool: its queue of clients, and the opening of its rooms.

use super::fair_share::room_to_close;
use super::task::Task;
use crate::server::command::{IfFull, RoomCommand};
use crate::server::joining::JoiningClient;
use crate::server::mailbox::Mailbox;
use crate::server::matches::{MatchFactory, make_match};
use crate::server::room::{DRAINING, Room, RoomLifetime, RoomServices, RoomSupervisor};
use crate::server::rooms::{PoolRoomNames, PoolSetup};
use cinderkeep_engine::Game;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const ROOM_TAKEN: &str =
    "the room was closed for a newcomer, since the server is full and your address has several";

pub(super) struct Pool<G: Game> {
    /// They are placed one at a time, so that clients who come together fill a room before they open the next.
    pub queue: VecDeque<JoiningClient>,
    /// The client for whom a room is being made.
    pub waiting_for_room: Option<JoiningClient>,
    /// Where that room arrives, or `None` if it could not be made.
    pub made_rooms: Mailbox<Option<Box<Room<G>>>>,
    /// A room that has let nobody in yet, and is not listed. However many clients it refuses, it is made once.
    spare: Option<Box<Room<G>>>,
    names: PoolRoomNames,
    factory: MatchFactory<G>,
    services: Arc<RoomServices<G>>,
    max_rooms: usize,
}

impl<G: Game> Pool<G> {
    pub fn new(setup: PoolSetup<G>, services: Arc<RoomServices<G>>, max_rooms: usize) -> Self {
        let PoolSetup { names, factory, first_room, first_match } = setup;
        let spare = Some(Room::new(&first_room, Some(&names.pool), first_match, &services));
        let (queue, waiting_for_room, made_rooms) = (VecDeque::new(), None, Mailbox::new());
        Self { queue, waiting_for_room, made_rooms, spare, names, factory, services, max_rooms }
    }

    /// For a client whom no open room has taken.
    pub fn open_room(&mut self, client: JoiningClient, now: Duration) -> Option<Task<G>> {
        let is_renewed = self.services.registry.take_renewal(&self.names.pool);
        self.spare.take_if(|_| is_renewed);
        if self.services.registry.is_draining() {
            client.refuse(DRAINING, now);
        } else if client.is_spectator {
            client.refuse(&format!("nobody is playing in the pool {:?}", self.names.pool), now);
        } else if let Some(room) = self.spare.take() {
            return self.admit_to_new_room(client, room, now);
        } else {
            self.waiting_for_room = Some(client);
            return Some(self.make_room());
        }
        None
    }

    /// Goes on with the waiting client, if its room has been made.
    pub fn poll(&mut self, now: Duration) -> Option<Task<G>> {
        let made = self.made_rooms.receive().next()?;
        let client = self.waiting_for_room.take()?;
        let Some(room) = made else {
            client.refuse("the server cannot open a room; try again later", now);
            return None;
        };
        self.admit_to_new_room(client, room, now)
    }

    fn make_room(&mut self) -> Task<G> {
        let (name, pool) = (self.names.next(&self.services.registry), self.names.pool.clone());
        let (factory, services, made_rooms) =
            (self.factory.clone(), self.services.clone(), self.made_rooms.clone());
        Task::Blocking(Box::new(move || {
            let room = make_match(&factory, &name).map(|it| Room::new(&name, Some(&pool), it, &services));
            let _ = made_rooms.send(room);
        }))
    }

    fn admit_to_new_room(
        &mut self,
        client: JoiningClient,
        mut room: Box<Room<G>>,
        now: Duration,
    ) -> Option<Task<G>> {
        let (registry, most) = (&self.services.registry, self.max_rooms);
        let (status, address) = (registry.status(), client.connection.address_group());
        let is_at_limit = status.rooms.len() >= most;
        let replaced = is_at_limit.then(|| room_to_close(&status.rooms, &self.names.pool, address)).flatten();
        let all_full =
            format!("every room is full, and the server opens no more than {most}; try again later");
        if is_at_limit && replaced.is_none() {
            client.refuse(&all_full, now);
            self.spare = Some(room);
            return None;
        }
        let admit = |room: &mut Room<G>| {
            room.admit(client, IfFull::DisplaceOrRefuse, now);
            // A login that is still to be checked must not end another match.
            if is_at_limit {
                room.refuse_logins(&all_full, now);
            }
            room.status()
        };
        let Ok(room_status) = room.catch_panic(admit) else {
            return Some(Task::Blocking(Box::new(|| drop(room))));
        };
        if !room.has_people() {
            self.spare = Some(room);
            return None;
        }
        // Only now, so that a client who is refused closes nothing.
        if let Some((name, commands)) = replaced.and_then(|name| Some((name, registry.commands(name)?))) {
            let _ = commands.send(RoomCommand::Stop(ROOM_TAKEN.into()));
            registry.remove_room(name);
        }
        let commands = registry.add_room(room_status);
        Some(Task::Room(RoomSupervisor::new(room, commands, RoomLifetime::Pooled, self.services.clone())))
    }
}
