//! What others ask of a room, which answers between ticks.

use super::room::Room;
use crate::server::guest::Sender;
use bytes::Bytes;
use cinderkeep_engine::internal::AddressGroup;
use cinderkeep_engine::{ConnectionId, Game, Packet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};

/// A room that takes longer than this to answer is stuck.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// Unbounded, since each connection and each caller of `Control` waits for its one answer.
pub(super) type Door<G> = mpsc::UnboundedSender<Order<G>>;
pub(super) type Orders<G> = mpsc::UnboundedReceiver<Order<G>>;
pub(super) type Visit<G> = Box<dyn FnOnce(&mut Room<G>) + Send>;

pub(super) enum Order<G: Game> {
    Admit(Applicant, oneshot::Sender<Answer>),
    Visit(Visit<G>),
    Stop(String),
}

/// A client that has said its hello.
#[derive(Clone)]
pub(super) struct Applicant {
    pub sender: Arc<Sender>,
    pub hello: Bytes,
    pub is_spectator: bool,
    /// Whether it is reconnecting.
    pub has_ticket: bool,
    /// Whether it expects to be told the room's name.
    pub has_greeted: bool,
    pub if_full: IfFull,
}

/// What a room with no free seat does with a player.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfFull {
    PassOn,
    /// Takes a seat from an address that is over its share, here or, if one is named, across the rooms.
    DisplaceOrPassOn(Option<AddressGroup>),
    DisplaceOrRefuse,
}

impl Applicant {
    pub fn refuse(&self, reason: &str) -> Answer {
        self.sender.refuse(reason);
        Answer::Refused
    }

    /// The room alone decides, so no seat is promised twice, and a refused client never holds one.
    pub async fn knock<G: Game>(&self, door: &Door<G>, if_full: IfFull) -> Answer {
        let (reply, answer) = oneshot::channel();
        if door.send(Order::Admit(Self { if_full, ..self.clone() }, reply)).is_err() {
            return Answer::TryAnother;
        }
        match tokio::time::timeout(PATIENCE, answer).await {
            Ok(Ok(answer)) => answer,
            _ => self.refuse("the room does not answer; try again later"),
        }
    }
}

pub(super) enum Answer {
    Admitted(Line),
    /// The connection has been closed with the reason.
    Refused,
    /// The room is full or has closed, and has told the client nothing.
    TryAnother,
}

pub(super) struct Arrival {
    pub connection: ConnectionId,
    pub at: Instant,
    pub packet: Packet,
}

/// Carries one client's messages and its close to its match, and never to one that replaces it.
pub(super) struct Line {
    pub connection: ConnectionId,
    pub arrivals: mpsc::Sender<Arrival>,
}

impl Line {
    pub async fn pass(&self, packet: Packet) {
        // A match that has ended has closed the connection.
        let _ = self.arrivals.send(Arrival { connection: self.connection, at: Instant::now(), packet }).await;
    }
}
