//! Finds each client a room. It never waits for a room, which may be on another thread, busy or stuck.

mod fair_share;
mod pool;
mod route;
mod task;

pub use task::Task;

use super::command::{JoinOffer, ROOM_TIMEOUT, RoomCommand};
use super::joining::JoiningClient;
use super::mailbox::Mailbox;
use super::registry::RoomRegistry;
use super::room::{Room, RoomServices, RoomSupervisor};
use super::rooms::{NamedRoom, Rooms};
use cinderkeep_engine::Game;
use pool::Pool;
use route::{Route, RouteStep, route, route_within_pool};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

/// Sends clients to rooms, and opens rooms for quick match.
pub struct Router<G: Game> {
    registry: Arc<RoomRegistry<G>>,
    max_rooms: usize,
    /// Where a client who names no room may go: the named rooms whose password, or lack of one, is the first one's.
    default_rooms: Vec<String>,
    pools: Vec<Pool<G>>,
    /// By id, and so by deadline.
    offers: BTreeMap<u64, OpenOffer<G>>,
    last_offer_id: u64,
    replies: Mailbox<(u64, Option<JoiningClient>)>,
    tasks: VecDeque<Task<G>>,
}

/// An offer that its room has yet to answer.
struct OpenOffer<G: Game> {
    room: Mailbox<RoomCommand<G>>,
    deadline: Duration,
    /// What to try if the room passes the client on.
    rest: Route,
}

impl<G: Game> Router<G> {
    /// `random_secret` must give new, unpredictable bytes at each call. They key the reconnection tickets.
    pub fn new(rooms: Rooms<G>, random_secret: impl Fn() -> [u8; 32] + Send + Sync + 'static) -> Self {
        let Rooms { max_rooms, registry, named, pools, .. } = rooms;
        let (max_rooms, random_secret) = (max_rooms as usize, Box::new(random_secret));
        let services = Arc::new(RoomServices {
            registry: registry.clone(),
            download_rate: Default::default(),
            random_secret,
        });
        let password = |room: &NamedRoom<G>| room.first_match.server.config().password.clone();
        let like_first = named.iter().filter(|it| password(it) == password(&named[0]));
        let default_rooms = like_first.map(|it| it.name.clone()).collect();
        let tasks = named.into_iter().map(|NamedRoom { name, first_match, commands, lifetime }| {
            let room = Room::new(&name, None, first_match, &services);
            Task::Room(RoomSupervisor::new(room, commands, lifetime, services.clone()))
        });
        Self {
            registry,
            max_rooms,
            default_rooms,
            tasks: tasks.collect(),
            pools: pools.into_iter().map(|setup| Pool::new(setup, services.clone(), max_rooms)).collect(),
            offers: BTreeMap::new(),
            last_offer_id: 0,
            replies: Mailbox::new(),
        }
    }

    /// `waker` is woken when the router should be polled.
    pub fn set_waker(&self, waker: &Waker) {
        self.registry.set_router_waker(waker.clone());
        self.replies.set_waker(waker.clone());
        self.pools.iter().for_each(|pool| pool.made_rooms.set_waker(waker.clone()));
    }

    /// Starts to find a room for the client. Poll the router afterwards.
    pub fn join(&mut self, client: JoiningClient, now: Duration) {
        let route = route(&client, &self.registry.status(), &self.default_rooms);
        self.follow(route, client, now);
    }

    /// Handles the rooms' answers. Gives the time by which it must be polled again.
    pub fn poll(&mut self, now: Duration) -> Option<Duration> {
        for (id, passed_on) in self.replies.receive() {
            match (self.offers.remove(&id), passed_on) {
                (Some(offer), Some(client)) => self.follow(offer.rest, client, now),
                (None, Some(client)) => refuse_as_unanswered(client, now),
                (_, None) => {}
            }
        }
        self.withdraw_expired_offers(now);
        for pool in 0..self.pools.len() {
            self.tasks.extend(self.pools[pool].poll(now));
            while !self.is_placing_in(pool)
                && let Some(client) = self.pools[pool].queue.pop_front()
            {
                let route = route_within_pool(&client, &self.registry.status(), pool, self.max_rooms);
                self.follow(route, client, now);
            }
        }
        self.registry.answer_probe();
        self.registry.stop_if_drained();
        self.offers.values().next().map(|offer| offer.deadline)
    }

    /// The next thing for the driver to run. The first are the named rooms.
    pub fn poll_task(&mut self) -> Option<Task<G>> {
        self.tasks.pop_front()
    }

    /// Takes the route's steps until the client is offered to a room, queued or refused.
    fn follow(&mut self, mut route: Route, mut client: JoiningClient, now: Duration) {
        while let Some(step) = route.pop_front() {
            let (room, if_full) = match step {
                RouteStep::Offer(room, if_full) => (self.registry.commands(&room), if_full),
                RouteStep::QueueInPool(pool) => return self.pools[pool].queue.push_back(client),
                RouteStep::OpenRoomInPool(pool) => {
                    return self.tasks.extend(self.pools[pool].open_room(client, now));
                }
                RouteStep::Refuse(reason) => return client.refuse(&reason, now),
            };
            let Some(room) = room else { continue };
            self.last_offer_id += 1;
            let offer = JoinOffer { id: self.last_offer_id, if_full, replies: self.replies.clone() };
            match room.send(RoomCommand::Admit(client, offer)) {
                Err(RoomCommand::Admit(unsent, _)) => client = unsent,
                _ => {
                    self.offers.insert(
                        self.last_offer_id,
                        OpenOffer { room, deadline: now + ROOM_TIMEOUT, rest: route },
                    );
                    return;
                }
            }
        }
        client.refuse(self.registry.stop_reason().as_deref().unwrap_or("the room has closed"), now);
    }

    fn withdraw_expired_offers(&mut self, now: Duration) {
        while let Some(oldest) = self.offers.first_entry().filter(|it| it.get().deadline <= now) {
            let (id, OpenOffer { room, .. }) = oldest.remove_entry();
            let withdrawn =
                room.withdraw(|command| matches!(command, RoomCommand::Admit(_, it) if it.id == id));
            if let Some(RoomCommand::Admit(client, _)) = withdrawn {
                refuse_as_unanswered(client, now);
            }
        }
    }

    fn is_placing_in(&self, pool: usize) -> bool {
        let ends_in_pool =
            |route: &Route| matches!(route.back(), Some(RouteStep::OpenRoomInPool(it)) if *it == pool);
        self.pools[pool].waiting_for_room.is_some() || self.offers.values().any(|it| ends_in_pool(&it.rest))
    }
}

fn refuse_as_unanswered(client: JoiningClient, now: Duration) {
    client.refuse("the room does not answer; try again later", now);
}
