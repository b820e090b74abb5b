//! An operator's hand on a running server.

use super::counters::Counters;
use super::directory::Directory;
use super::orders::{Order, PATIENCE};
use super::room::Room;
use crate::internal::ServerStatus;
use cinderkeep_engine::{Game, PlayerId, Server};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, net::SocketAddr};

/// Why a room cannot be added, or something cannot be done in one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RoomError {
    /// No room has the name.
    #[error("there is no room {0:?}")]
    NoSuchRoom(String),
    /// Nobody in the room has the id.
    #[error("there is no player {0} in that room")]
    NoSuchPlayer(PlayerId),
    /// The room is stuck, has just failed or closed, or is not being served.
    #[error("the room {0:?} does not answer")]
    NoAnswer(String),
    /// A room or pool cannot be called so.
    #[error("{0:?} cannot name a room or pool: write 1 to 32 letters, digits, '-', '_' and '.'")]
    BadName(String),
    /// Two rooms, or two pools, have one name.
    #[error("the name {0:?} is given twice")]
    NameTaken(String),
    /// A pool's matches could never begin.
    #[error(
        "the least number of players in the pool {pool:?} must be from 1 to its most, {most}, not {least}"
    )]
    Least {
        /// Its name.
        pool: String,
        /// The players that it was to wait for.
        least: u32,
        /// Its rooms' seats.
        most: u32,
    },
}

/// A player or a spectator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Person {
    /// Their id, which other rooms give to others.
    pub player: PlayerId,
    /// The name that they asked for, without control characters.
    pub name: String,
    /// Whether they watch without a seat.
    pub is_spectator: bool,
    /// Whether they are being sent a map.
    pub is_downloading: bool,
    /// Where they are, or last were.
    pub address: Option<SocketAddr>,
    /// `None` while their seat is held for them to reconnect.
    pub round_trip: Option<Duration>,
}

/// Watches and steers a server's [`Rooms`](crate::internal::Rooms) from any thread.
///
/// The methods that name a room block until it answers, between two ticks, or for 5 s. Do not call
/// those on the thread that serves.
pub struct Control<G: Game> {
    pub(super) directory: Arc<Directory<G>>,
}

impl<G: Game> Clone for Control<G> {
    fn clone(&self) -> Self {
        Self { directory: self.directory.clone() }
    }
}

impl<G: Game> fmt::Debug for Control<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Control").finish_non_exhaustive()
    }
}

impl<G: Game> Control<G> {
    /// The rooms and pools.
    pub fn status(&self) -> ServerStatus {
        (*self.directory.status()).clone()
    }

    /// The figures for metrics.
    pub fn counters(&self) -> Counters {
        self.directory.counters()
    }

    /// False once the server has been stopped, or a room or the network's thread has been stuck for 5 s.
    /// The network's thread is timed from the call before.
    pub fn is_healthy(&self) -> bool {
        !self.has_stopped() && self.counters().longest_stall < PATIENCE
    }

    /// Lets nobody in but those who reconnect, and sends each room's people away when its match is
    /// [over](crate::internal::Match::over_when). The server stops when nobody is left.
    pub fn drain(&self) {
        self.directory.drain();
    }

    /// Tells everyone `reason`, drops every match and ends the serving. It does not wait for that.
    pub fn stop(&self, reason: &str) {
        self.directory.stop(reason);
    }

    /// Whether the server has stopped or is stopping.
    pub fn has_stopped(&self) -> bool {
        self.directory.stopped_for().is_some()
    }

    /// The players and spectators in `room`.
    ///
    /// # Errors
    /// If there is no such room, or it does not answer.
    pub fn people(&self, room: &str) -> Result<Vec<Person>, RoomError> {
        self.visit(room, |room| room.people())
    }

    /// Ends a player's or spectator's stay, and tells them `reason`.
    ///
    /// # Errors
    /// If there is no such room or person, or the room does not answer.
    pub fn kick(&self, room: &str, player: PlayerId, reason: &str) -> Result<(), RoomError> {
        let reason = reason.to_owned();
        let was_there = self.with_server(room, move |server| server.kick(player, &reason))?;
        was_there.then_some(()).ok_or(RoomError::NoSuchPlayer(player))
    }

    /// Runs `work` on the thread of `room`, which waits meanwhile. It does not wake a sleeping room, and a
    /// panic in it is the room's.
    ///
    /// # Errors
    /// If there is no such room, or it does not answer.
    pub fn with_server<T: Send + 'static>(
        &self,
        room: &str,
        work: impl FnOnce(&mut Server<G>) -> T + Send + 'static,
    ) -> Result<T, RoomError> {
        self.visit(room, |room| {
            let result = work(room.server());
            room.flush();
            room.report();
            result
        })
    }

    fn visit<T: Send + 'static>(
        &self,
        room: &str,
        work: impl FnOnce(&mut Room<G>) -> T + Send + 'static,
    ) -> Result<T, RoomError> {
        let door = self.directory.door(room).ok_or_else(|| RoomError::NoSuchRoom(room.into()))?;
        let ((reply, answer), asked) = (mpsc::channel(), Instant::now());
        let _ = door.send(Order::Visit(Box::new(move |room| {
            // What was reported as failed must not happen later.
            if asked.elapsed() < PATIENCE {
                let _ = reply.send(work(room));
            }
        })));
        answer.recv_timeout(PATIENCE).map_err(|_| RoomError::NoAnswer(room.into()))
    }
}
