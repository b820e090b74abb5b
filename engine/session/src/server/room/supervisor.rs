//! The life of a room: asleep, awake, failed and restarted, or closed.

use super::running_match::{FAILED, Panicked, Room, RoomServices};
use crate::server::command::RoomCommand;
use crate::server::mailbox::Mailbox;
use crate::server::matches::{MatchFactory, catch_panic, make_match};
use cinderkeep_engine::{Game, internal::Workers};
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

/// How long a restarted room waits before it ticks with nobody there, since it may fail again at once.
const RESTART_BACKOFF: Duration = Duration::from_secs(10);
/// A whole tick's worth of a download, sent at once, would itself fill a queue.
const DOWNLOAD_INTERVAL: Duration = Duration::from_millis(4);

pub(in crate::server) enum RoomLifetime<G: Game> {
    /// It sleeps while it is empty, and gets a new match if it fails.
    Named(MatchFactory<G>),
    /// It closes once it is empty, or fails.
    Pooled,
    /// Its match cannot be made again, so a failure stops the server.
    Single,
}

/// What a [`RoomSupervisor`] needs of its driver. It must also be polled whenever its waker is woken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoomState {
    /// The match is running. Poll again at this time.
    Awake(Duration),
    /// The room only answers commands. Poll again at this time, if there is one.
    Asleep(Option<Duration>),
    /// The match has failed. Call [`RoomSupervisor::restart`].
    NeedsRestart,
    /// Drop the supervisor on a thread that runs no room, since a match may wait for a disk as it is dropped.
    Closed,
}

/// Runs one room. It shares nothing with other rooms but a few short locks, so each may have a thread.
pub struct RoomSupervisor<G: Game> {
    name: String,
    /// `None` after a restart that failed.
    room: Option<Box<Room<G>>>,
    commands: Mailbox<RoomCommand<G>>,
    lifetime: RoomLifetime<G>,
    services: Arc<RoomServices<G>>,
    is_awake: bool,
    backoff_until: Duration,
}

/// Why a room cannot go on with its match.
enum RoomExit {
    Closed,
    Failed,
}

impl From<Panicked> for RoomExit {
    fn from(Panicked: Panicked) -> Self {
        Self::Failed
    }
}

impl<G: Game> RoomSupervisor<G> {
    pub(in crate::server) fn new(
        room: Box<Room<G>>,
        commands: Mailbox<RoomCommand<G>>,
        lifetime: RoomLifetime<G>,
        services: Arc<RoomServices<G>>,
    ) -> Self {
        let (name, room) = (room.name.clone(), Some(room));
        Self { name, room, commands, lifetime, services, is_awake: false, backoff_until: Duration::ZERO }
    }

    /// The room's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether any client is connected, so that the next tick has packets to read.
    pub fn has_connections(&self) -> bool {
        self.room.as_ref().is_some_and(|room| room.has_connections())
    }

    /// Whether its ticks take so long that it should have a thread to itself, and [workers](Self::set_workers).
    pub fn is_heavy(&self) -> bool {
        self.room.as_ref().is_some_and(|room| room.is_heavy())
    }

    /// Sets the threads that help to write, encrypt and send its snapshots.
    pub fn set_workers(&mut self, workers: Arc<dyn Workers>) {
        if let Some(room) = &mut self.room {
            room.set_workers(workers);
        }
    }

    /// `waker` is woken when a command arrives.
    pub fn set_waker(&self, waker: Waker) {
        self.commands.set_waker(waker);
    }

    /// Answers commands, and runs the ticks that are due. It takes a `clock`, since it also measures them.
    ///
    /// The poll that first gives [`RoomState::Awake`] runs no tick, so that the driver can move the room to
    /// another thread first.
    pub fn poll(&mut self, clock: impl Fn() -> Duration) -> RoomState {
        match (self.advance(clock), &self.lifetime) {
            (Ok(state), _) => return state,
            (Err(RoomExit::Failed), RoomLifetime::Named(_)) => return RoomState::NeedsRestart,
            (Err(RoomExit::Failed), RoomLifetime::Single) => self.services.registry.fail(),
            (_, RoomLifetime::Pooled) => {
                self.services.registry.remove_room(&self.name);
                tracing::info!(room = %self.name, "closed");
            }
            (Err(RoomExit::Closed), _) => {}
        }
        self.commands.close();
        for command in self.commands.receive() {
            if let RoomCommand::Admit(client, offer) = command {
                offer.reply(Some(client));
            }
        }
        RoomState::Closed
    }

    /// Drops the failed match and makes a new one. Both may take long, so call it on a thread that runs no room.
    pub fn restart(&mut self, clock: impl Fn() -> Duration) {
        let RoomLifetime::Named(factory) = &self.lifetime else { return };
        let _ = catch_panic(|| self.room = None);
        let Some(the_match) = make_match(factory, &self.name) else { return };
        let mut room = Room::new(&self.name, None, the_match, &self.services);
        if room.catch_panic(|room| room.report(clock())).is_ok() {
            tracing::info!(room = %self.name, "opened again");
            (self.room, self.is_awake, self.backoff_until) = (Some(room), false, clock() + RESTART_BACKOFF);
        }
    }

    fn advance(&mut self, clock: impl Fn() -> Duration) -> Result<RoomState, RoomExit> {
        let Some(room) = &mut self.room else { return self.wait_to_retry_restart(clock()) };
        if self.is_awake && room.next_tick_at().is_none() {
            room.catch_panic(|room| room.wake(clock()))?;
        }
        // Whoever has joined wakes the room, even if they leave again at once, since only a tick tells the rules.
        self.is_awake |= room.has_people();
        for command in self.commands.receive() {
            execute(room, command, clock())?;
            self.is_awake |= room.has_people();
        }
        let now = clock();
        let Some(next_tick_at) = room.next_tick_at() else {
            self.is_awake |= room.is_always_on() && now >= self.backoff_until;
            return Ok(match self.is_awake {
                true => RoomState::Awake(now),
                false => RoomState::Asleep(room.is_always_on().then_some(self.backoff_until)),
            });
        };
        if now >= next_tick_at {
            room.catch_panic(|room| room.tick(&clock))?;
            // Only after a tick, which tells the rules who has left.
            if !room.has_people() && !room.is_always_on() {
                room.catch_panic(|room| room.sleep(now))?;
                self.is_awake = false;
                if !matches!(self.lifetime, RoomLifetime::Pooled) {
                    return Ok(RoomState::Asleep(None));
                }
                room.catch_panic(|room| room.shut_down("the room has closed", now))?;
                return Err(RoomExit::Closed);
            }
        } else if room.has_downloads {
            room.catch_panic(|room| room.send_downloads(now))?;
        }
        let next_download_at = room.has_downloads.then_some(now + DOWNLOAD_INTERVAL);
        Ok(RoomState::Awake(room.next_tick_at().into_iter().chain(next_download_at).min().unwrap_or(now)))
    }

    /// A restart that failed is tried again after each command, which itself fails.
    fn wait_to_retry_restart(&mut self, now: Duration) -> Result<RoomState, RoomExit> {
        match self.commands.receive().next() {
            None => return Ok(RoomState::Asleep(None)),
            Some(RoomCommand::Stop(_)) => return Err(RoomExit::Closed),
            Some(RoomCommand::Admit(client, offer)) => {
                client.refuse(FAILED, now);
                offer.reply(None);
            }
            Some(RoomCommand::Run(_) | RoomCommand::ListPeople(_)) => {}
        }
        Err(RoomExit::Failed)
    }
}

fn execute<G: Game>(room: &mut Room<G>, command: RoomCommand<G>, now: Duration) -> Result<(), RoomExit> {
    match command {
        RoomCommand::Admit(client, offer) => {
            let mut passed_on = None;
            let outcome = room.catch_panic(|room| passed_on = room.admit(client, offer.if_full, now));
            offer.reply(passed_on);
            outcome?;
        }
        RoomCommand::Run(work) => room.catch_panic(|room| room.run_work(work, now))?,
        RoomCommand::ListPeople(reply) => reply(room.catch_panic(|room| room.people())?),
        RoomCommand::Stop(reason) => {
            // The room closes even if this panics.
            let _ = room.catch_panic(|room| room.shut_down(&reason, now));
            return Err(RoomExit::Closed);
        }
    }
    Ok(())
}
