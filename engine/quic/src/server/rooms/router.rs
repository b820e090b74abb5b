//! Sends each client to its room, and carries its messages there.

use super::directory::Directory;
use super::keeper::Keeper;
use super::orders::{Answer, Applicant, IfFull};
use super::plan::Rooms;
use super::pool::Pool;
use super::threads::Threads;
use crate::internal::{Destination, ServerStatus};
use crate::server::guest::{Receiver, Sender};
use crate::wire::greeting;
use bytes::Bytes;
use cinderkeep_engine::{Game, JoinRequest, Packet};
use std::sync::Arc;
use tokio::sync::{Mutex, watch};

/// Leaves room for the rest of a refusal.
const MAX_NAMES_LISTED: usize = 5;

pub(in crate::server) struct Router<G: Game> {
    pub(super) directory: Arc<Directory<G>>,
    pub(super) max_rooms: usize,
    /// Held from counting the rooms to adding one.
    pub(super) opening: Mutex<()>,
    /// Where those who name no room may go: the named rooms with the first one's password, or like it with none.
    usual_rooms: Vec<String>,
    pools: Vec<Pool<G>>,
    threads: Arc<Threads>,
    /// Each keeper holds a receiver for as long as it runs.
    keepers: watch::Sender<()>,
}

impl<G: Game> Router<G> {
    /// Call it inside the network's runtime.
    pub fn start(Rooms { directory, mut keepers, pools, max_rooms, threads }: Rooms<G>) -> Arc<Self> {
        let (threads, opening) = (Arc::new(Threads::new(threads)), Mutex::default());
        let usual_rooms = with_first_password(&mut keepers);
        let router = Self {
            directory,
            max_rooms,
            opening,
            usual_rooms,
            pools,
            threads,
            keepers: watch::Sender::new(()),
        };
        keepers.into_iter().for_each(|keeper| router.keep(keeper));
        Arc::new(router)
    }

    pub(super) fn keep(&self, keeper: Keeper<G>) {
        let running = self.keepers.subscribe();
        let life = keeper.run(self.directory.clone(), self.threads.clone());
        tokio::spawn(async move {
            life.await;
            drop(running);
        });
    }

    pub fn status(&self) -> Arc<ServerStatus> {
        self.directory.status()
    }

    /// Waits until `stop` gives a reason, or the server stops for one of its own, and tells the rooms.
    pub async fn run_until(&self, stop: impl Future<Output = String>) -> String {
        tokio::select! {
            reason = stop => {
                self.directory.stop(&reason);
                reason
            }
            reason = self.directory.end() => reason,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.directory.has_failed()
    }

    /// Waits until every room has told its clients and dropped its match.
    pub async fn rooms_closed(&self) {
        self.keepers.closed().await;
    }

    /// One client, from its first message to its close.
    pub async fn attend(self: Arc<Self>, sender: Sender, mut receiver: Receiver) {
        let due = receiver.hello_deadline().into();
        let (destination, hello) = match tokio::time::timeout_at(due, listen(&mut receiver)).await {
            Ok(Some(heard)) => heard,
            Ok(None) => return,
            Err(_elapsed) => return sender.refuse_as_late(),
        };
        let (sender, has_greeted) = (Arc::new(sender), destination.is_some());
        let request = JoinRequest::in_hello(&hello).unwrap_or_default();
        let (is_spectator, has_ticket) = (request.is_spectator(), request.has_ticket());
        let applicant = Applicant {
            sender,
            hello,
            is_spectator,
            has_ticket,
            has_greeted,
            if_full: IfFull::DisplaceOrRefuse,
        };
        let line = match self.place(&applicant, destination.unwrap_or_default()).await {
            Answer::Admitted(line) => line,
            Answer::Refused => return,
            Answer::TryAnother => {
                let stopped = self.directory.stopped_for();
                return applicant.sender.refuse(stopped.as_deref().unwrap_or("the room has closed"));
            }
        };
        drop(applicant);
        loop {
            let packet = receiver.receive().await;
            let is_last = packet.is_last();
            line.pass(packet).await;
            if is_last {
                return;
            }
        }
    }

    async fn place(&self, applicant: &Applicant, destination: Destination) -> Answer {
        let status = self.status();
        let named = || status.rooms.iter().filter(|it| self.usual_rooms.contains(&it.name));
        let (room, pool) = match destination {
            Destination::Room(room) => {
                let is_named = status.rooms.iter().any(|it| it.name == room && it.pool.is_none());
                match self.pools.iter().find(|it| applicant.has_ticket && !is_named && it.could_open(&room)) {
                    Some(pool) => return pool.take_back(applicant, &room, self).await,
                    None => (Some(room), None),
                }
            }
            Destination::QuickMatch(pool) => (None, pool),
            Destination::Any => {
                let open = named().filter(|it| it.players < it.seats && !applicant.is_spectator);
                let full = named().filter(|_| !applicant.is_spectator);
                let tries = open.map(|it| (it, IfFull::PassOn));
                for (room, if_full) in tries.chain(full.map(|it| (it, IfFull::DisplaceOrPassOn(None)))) {
                    let Some(door) = self.directory.door(&room.name) else { continue };
                    match applicant.knock(&door, if_full).await {
                        Answer::TryAnother => {}
                        answer => return answer,
                    }
                }
                (named().next().map(|it| it.name.clone()), None)
            }
        };
        if let Some(room) = room {
            return match self.directory.door(&room) {
                Some(door) => applicant.knock(&door, IfFull::DisplaceOrRefuse).await,
                None => applicant.refuse(&lack("room", &room, status.rooms.iter().map(|it| &*it.name))),
            };
        }
        match (self.pools.iter().find(|it| pool.as_ref().is_none_or(|name| *name == it.name)), pool) {
            (Some(pool), _) => pool.place(applicant, self).await,
            (None, Some(name)) => {
                applicant.refuse(&lack("pool", &name, self.pools.iter().map(|it| &*it.name)))
            }
            (None, None) => applicant.refuse("the server has no quick match"),
        }
    }
}

fn with_first_password<G: Game>(keepers: &mut [Keeper<G>]) -> Vec<String> {
    let passwords: Vec<_> = keepers.iter_mut().map(|it| it.room.server().config().password.clone()).collect();
    let alike = keepers.iter().zip(&passwords).filter(|(_, it)| Some(*it) == passwords.first());
    alike.map(|(it, _)| it.room.name.clone()).collect()
}

/// The greeting, if there is one, and the hello. `None` if the connection ends first.
async fn listen(receiver: &mut Receiver) -> Option<(Option<Destination>, Bytes)> {
    let mut destination = None;
    loop {
        match receiver.receive().await {
            Packet::Message(message) => match greeting::decode(&message).filter(|_| destination.is_none()) {
                Some(greeted) => destination = Some(greeted),
                None => return Some((destination, message)),
            },
            Packet::Datagram(_) => {}
            Packet::Close(_) | Packet::Lost(_) => return None,
        }
    }
}

fn lack<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect();
    let listed = names[..names.len().min(MAX_NAMES_LISTED)].join(", ");
    let others = match names.len() {
        0 => String::new(),
        1..=MAX_NAMES_LISTED => format!("; it has {listed}"),
        all => format!("; it has {listed} and {} more", all - MAX_NAMES_LISTED),
    };
    format!("the server has no {kind} {wanted:?}{others}")
}
