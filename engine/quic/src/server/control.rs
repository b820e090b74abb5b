//! An operator's handle on a running server, for threads that may wait.

use crate::clock;
use cinderkeep_engine::{Game, PlayerId, Server};
use cinderkeep_session::{
    Counters, Person, PoolStatus, ROOM_TIMEOUT, RoomError, RoomRegistry, Rooms, ServerStatus,
};
use std::fmt;
use std::sync::{Arc, mpsc};
use std::time::Instant;

/// Watches and steers a server's [`Rooms`] from any thread.
///
/// The methods that name a room block until it answers, between two ticks, or for 5 s. Do not call
/// those on the thread that serves.
pub struct Control<G: Game>(Arc<RoomRegistry<G>>);

impl<G: Game> Clone for Control<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Game> fmt::Debug for Control<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Control").finish_non_exhaustive()
    }
}

impl<G: Game> Control<G> {
    /// A handle on `rooms` for when they are served.
    pub fn new(rooms: &Rooms<G>) -> Self {
        Self(rooms.registry())
    }

    /// The rooms and pools.
    pub fn status(&self) -> ServerStatus {
        (*self.0.status()).clone()
    }

    /// The figures for metrics.
    pub fn counters(&self) -> Counters {
        self.0.counters(clock::now())
    }

    /// False once the server has been stopped, or a room or the network's thread has been stuck for 5 s.
    /// The network's thread is timed from the call before.
    pub fn is_healthy(&self) -> bool {
        !self.has_stopped() && self.counters().longest_stall < ROOM_TIMEOUT
    }

    /// See [`RoomRegistry::drain`].
    pub fn drain(&self) {
        self.0.drain();
    }

    /// See [`RoomRegistry::renew_pool`].
    pub fn renew_pool(&self, pool: &str, update: impl FnOnce(&mut PoolStatus)) {
        self.0.renew_pool(pool, update);
    }

    /// See [`RoomRegistry::cancel_drain`].
    pub fn cancel_drain(&self) -> bool {
        self.0.cancel_drain()
    }

    /// Tells everyone `reason`, drops every match and ends the serving. It does not wait for that.
    pub fn stop(&self, reason: &str) {
        self.0.stop(reason);
    }

    /// Whether the server has stopped or is stopping.
    pub fn has_stopped(&self) -> bool {
        self.0.stop_reason().is_some()
    }

    /// The players and spectators in `room`.
    ///
    /// # Errors
    /// If there is no such room, or it does not answer.
    pub fn people(&self, room: &str) -> Result<Vec<Person>, RoomError> {
        let (reply, answer) = mpsc::channel();
        self.0.list_people(room, move |people| _ = reply.send(people))?;
        answer.recv_timeout(ROOM_TIMEOUT).map_err(|_| RoomError::NoAnswer(room.into()))
    }

    /// Sends a player or a spectator away, and tells them `reason`.
    ///
    /// # Errors
    /// If there is no such room or person, or the room does not answer.
    pub fn kick(&self, room: &str, player: PlayerId, reason: &str) -> Result<(), RoomError> {
        let reason = reason.to_owned();
        let was_there = self.with_server(room, move |server| server.kick(player, &reason))?;
        was_there.then_some(()).ok_or(RoomError::NoSuchPlayer(player))
    }

    /// Runs `work` as [`RoomRegistry::run`] does, and gives its result.
    ///
    /// # Errors
    /// If there is no such room, or it does not answer.
    pub fn with_server<T: Send + 'static>(
        &self,
        room: &str,
        work: impl FnOnce(&mut Server<G>) -> T + Send + 'static,
    ) -> Result<T, RoomError> {
        let ((reply, answer), asked_at) = (mpsc::channel(), Instant::now());
        // Work that was reported as failed must not happen later.
        let work_if_in_time =
            move |server: &mut Server<G>| (asked_at.elapsed() < ROOM_TIMEOUT).then(|| work(server));
        self.0.run(room, work_if_in_time, move |result| _ = reply.send(result))?;
        answer.recv_timeout(ROOM_TIMEOUT).ok().flatten().ok_or_else(|| RoomError::NoAnswer(room.into()))
    }
}
