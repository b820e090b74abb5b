//! Quick match: the fullest room with a seat, or else a new one.

use super::keeper::{Keeper, Tenure, discard};
use super::matches::Factory;
use super::orders::{Answer, Applicant, IfFull, Order};
use super::pool_share::{room_to_close, seat_to_take};
use super::room::{DRAINING, FAILED, Failed, Room};
use super::router::Router;
use cinderkeep_engine::Game;
use std::cmp::Reverse;
use tokio::sync::{Mutex, mpsc};

const ROOM_TAKEN: &str =
    "the room was closed for a newcomer, since the server is full and your address has several";

pub(super) struct Pool<G: Game> {
    pub name: String,
    factory: Factory<G>,
    /// Held while a client is placed, so that those who come at once fill a room before they open the next.
    next: Mutex<Next<G>>,
}

struct Next<G: Game> {
    /// Of the newest room. None is used twice in one run, so a name does not lead to another match.
    number: u64,
    /// A room that has yet to let anyone in, and is not listed. However many it refuses, it is made once.
    spare: Option<Box<Room<G>>>,
}

/// A named room may have taken a name.
pub(super) fn next_name(pool: &str, number: &mut u64, is_taken: impl Fn(&str) -> bool) -> String {
    loop {
        *number += 1;
        let name = format!("{pool}-{number}");
        if !is_taken(&name) {
            return name;
        }
    }
}

impl<G: Game> Pool<G> {
    pub fn new(name: String, factory: Factory<G>, number: u64, spare: Room<G>) -> Self {
        Self { name, factory, next: Mutex::new(Next { number, spare: Some(Box::new(spare)) }) }
    }

    pub fn reserves(&mut self, room: &str) -> bool {
        self.next.get_mut().spare.as_ref().is_some_and(|spare| spare.name == room)
    }

    /// Whether `room` is a name that this pool gives.
    pub fn could_open(&self, room: &str) -> bool {
        room.rsplit_once('-').is_some_and(|(pool, number)| pool == self.name && number.parse::<u64>().is_ok())
    }

    /// For a client that reconnects to `room`. After a restart that is gone, or may be full of others.
    pub async fn take_back(&self, applicant: &Applicant, room: &str, router: &Router<G>) -> Answer {
        let answer = match router.directory.door(room) {
            Some(door) => applicant.knock(&door, IfFull::PassOn).await,
            None => Answer::TryAnother,
        };
        match answer {
            Answer::TryAnother => self.place(applicant, router).await,
            answer => answer,
        }
    }

    pub async fn place(&self, applicant: &Applicant, router: &Router<G>) -> Answer {
        let mut next = self.next.lock().await;
        let (directory, status) = (&router.directory, router.status());
        let own = status.rooms.iter().filter(|it| it.pool.as_ref() == Some(&self.name));
        let mut open: Vec<_> = own.filter(|it| it.players < it.seats || applicant.is_spectator).collect();
        open.sort_by_key(|it| Reverse(it.players));
        let address = applicant.sender.address_group();
        let is_at_limit = status.rooms.len() >= router.max_rooms && !applicant.is_spectator;
        let taken = is_at_limit.then(|| seat_to_take(&status.rooms, &self.name, address)).flatten();
        let taken = taken.map(|(room, from)| (room, IfFull::DisplaceOrPassOn(Some(from))));
        let tries: Vec<_> = open.iter().map(|it| (&*it.name, IfFull::PassOn)).chain(taken).collect();
        for (room, if_full) in tries {
            let Some(door) = directory.door(room) else { continue };
            match applicant.knock(&door, if_full).await {
                Answer::TryAnother => {}
                answer => return answer,
            }
        }
        if directory.is_draining() {
            return applicant.refuse(DRAINING);
        } else if applicant.is_spectator {
            return applicant.refuse(&format!("nobody is playing in the pool {:?}", self.name));
        }
        let Some(mut room) = self.spare(&mut next, router).await else {
            return applicant.refuse("the server cannot open a room; try again later");
        };

        let opening = router.opening.lock().await;
        let status = router.status();
        let is_at_limit = status.rooms.len() >= router.max_rooms;
        let replaced = is_at_limit.then(|| room_to_close(&status.rooms, &self.name, address)).flatten();
        let opened = room.guard(|room| match !is_at_limit || replaced.is_some() {
            true => (room.admit(applicant), room.status()),
            false => {
                let most = router.max_rooms;
                let reason =
                    format!("every room is full, and the server opens no more than {most}; try again later");
                (applicant.refuse(&reason), room.status())
            }
        });
        match opened {
            Ok((answer @ Answer::Admitted(_), status)) => {
                // Only now, so that a client who is refused closes nothing.
                if let Some((name, door)) = replaced.and_then(|it| Some((it, directory.door(it)?))) {
                    let _ = door.send(Order::Stop(ROOM_TAKEN.into()));
                    directory.remove_room(name);
                }
                let (door, orders) = mpsc::unbounded_channel();
                directory.add_room(door, status);
                router.keep(Keeper { room, orders, tenure: Tenure::Pooled });
                answer
            }
            Ok((answer, _)) => {
                next.spare = Some(room);
                answer
            }
            Err(Failed) => {
                drop(opening);
                discard(room).await;
                applicant.refuse(FAILED)
            }
        }
    }

    async fn spare(&self, next: &mut Next<G>, router: &Router<G>) -> Option<Box<Room<G>>> {
        if let Some(spare) = next.spare.take() {
            return Some(spare);
        }
        let name = next_name(&self.name, &mut next.number, |name| router.directory.door(name).is_some());
        let the_match = self.factory.make(&name).await?;
        Some(Box::new(Room::new(name, Some(self.name.clone()), the_match, router.directory.clone())))
    }
}
