//! What the router and operators ask of a room, which answers between ticks.

use super::joining::JoiningClient;
use super::mailbox::Mailbox;
use crate::TransportKind;
use cinderkeep_engine::internal::AddressGroup;
use cinderkeep_engine::{Game, PlayerId, Server};
use core::net::SocketAddr;
use std::time::Duration;

/// A room that takes longer than this to answer is stuck.
pub const ROOM_TIMEOUT: Duration = Duration::from_secs(5);

/// Sends a result, once the room has sent and reported the effects of the work.
pub(super) type SendResult = Box<dyn FnOnce()>;
pub(super) type ServerWork<G> = Box<dyn FnOnce(&mut Server<G>) -> SendResult + Send>;

pub(super) enum RoomCommand<G: Game> {
    Admit(JoiningClient, JoinOffer),
    Run(ServerWork<G>),
    ListPeople(Box<dyn FnOnce(Vec<Person>) + Send>),
    Stop(String),
}

/// The router offers a joining client to one room at a time, and the room alone decides, so no seat is promised twice.
pub(super) struct JoinOffer {
    pub id: u64,
    pub if_full: IfFull,
    pub replies: Mailbox<(u64, Option<JoiningClient>)>,
}

impl JoinOffer {
    /// With `None` the room has admitted or refused the client. Otherwise the router tries another room.
    pub fn reply(self, passed_on: Option<JoiningClient>) {
        let _ = self.replies.send((self.id, passed_on));
    }
}

/// What a room with no free seat does with a player.
#[derive(Clone, Copy)]
pub(super) enum IfFull {
    PassOn,
    /// Takes a seat from an address that is over its share of this room, or else from the address that is named.
    DisplaceOrPassOn(Option<AddressGroup>),
    DisplaceOrRefuse,
}

/// Why a room cannot be added, or something cannot be done in one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RoomError {
    /// No room has this name.
    #[error("there is no room {0:?}")]
    NoSuchRoom(String),
    /// Nobody in the room has this id.
    #[error("there is no player {0} in that room")]
    NoSuchPlayer(PlayerId),
    /// The room is stuck, has just failed or closed, or is not being served.
    #[error("the room {0:?} does not answer")]
    NoAnswer(String),
    /// The name is not [valid](crate::check_room_name).
    #[error("{0:?} cannot name a room or pool: write 1 to 32 letters, digits, '-', '_' and '.'")]
    BadName(String),
    /// Another room or pool has this name.
    #[error("the name {0:?} is given twice")]
    NameTaken(String),
    /// A pool's matches could never begin.
    #[error(
        "the least number of players in the pool {pool:?} must be from 1 to its most, {most}, not {least}"
    )]
    #[expect(missing_docs, reason = "the message names each field")]
    BadLeast { pool: String, least: u32, most: u32 },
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
    /// Whether they are being sent an attachment.
    pub is_downloading: bool,
    /// Where they are, or last were.
    pub address: Option<SocketAddr>,
    /// How they are connected, or last were.
    pub transport: Option<TransportKind>,
    /// `None` while their seat is held for them to reconnect.
    pub round_trip: Option<Duration>,
    /// See [`Participant::idle`](cinderkeep_engine::host::Participant::idle).
    pub idle: Duration,
}

impl Person {
    /// A player of whom nothing else is known.
    pub fn new(player: PlayerId, name: &str) -> Self {
        Self {
            player,
            name: name.into(),
            is_spectator: false,
            is_downloading: false,
            address: None,
            transport: None,
            round_trip: None,
            idle: Duration::ZERO,
        }
    }
}
