//! What the server hands back: packets to send, and events to log.

use super::ids::ConnectionId;
use crate::primitives::text::excerpt;
use crate::{Packet, PlayerId};
use std::collections::VecDeque;

/// Bounds the memory of a caller that never polls for events.
const MAX_UNREAD_EVENTS: usize = 4_096;

/// An event for a server's log. Its texts have no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum ServerEvent {
    /// A person took a seat, on arriving or after spectating. `name` is the one that they asked for.
    Joined { connection: ConnectionId, player: PlayerId, name: String },
    /// A person began to spectate, on arriving or by giving up their seat.
    Spectating { connection: ConnectionId, player: PlayerId, name: String },
    /// The server took a player's seat, made them a spectator, and told them `reason`.
    Unseated { connection: ConnectionId, player: PlayerId, reason: String },
    /// A client, which may not have joined yet, asked for this world's attachment or the next one's.
    /// `bytes` is what it lacks, less what an earlier event counted but was never sent.
    Downloading { connection: ConnectionId, player: PlayerId, bytes: usize },
    /// A player's or spectator's connection was lost, and their place is held. They return or leave later.
    Dropped { connection: ConnectionId, player: PlayerId, reason: String },
    /// A player or spectator has their place again, on a new connection.
    Returned { connection: ConnectionId, player: PlayerId },
    /// A player or spectator left, was kicked, or did not return in time.
    Left { connection: ConnectionId, player: PlayerId, reason: String },
    /// A client's state differed from the server's, and it has been sent the right one.
    /// `report` is the client's own text, which names the tick, object and field.
    Desynced { connection: ConnectionId, player: PlayerId, report: String },
    /// A connection ended before it had joined or begun to spectate.
    Refused { connection: ConnectionId, reason: String, cause: RefusalCause },
}

/// Why a connection got no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalCause {
    /// Its first message was not a hello.
    Malformed,
    /// It has another protocol, game or schema.
    OtherVersion,
    /// It gave no password.
    NoPassword,
    /// It gave a wrong password.
    WrongPassword,
    /// The [host](crate::host::Host::log_in) refused it, or gave no answer.
    Login,
    /// No place of the kind that it wanted was free.
    Full,
    /// The server [refuses newcomers](crate::Server::refuse_newcomers).
    NoNewcomers,
    /// It tried to reconnect after it had been kicked.
    Removed,
    /// It ended, or was ended, for another reason before it had joined.
    GaveUp,
}

/// The cause to log, and the reason to tell the client.
pub(super) type JoinRefusal = (RefusalCause, String);

#[derive(Default)]
pub(super) struct Outbox {
    pub packets: VecDeque<(ConnectionId, Packet)>,
    pub events: VecDeque<ServerEvent>,
}

impl Outbox {
    pub fn send(&mut self, connection: ConnectionId, packet: Packet) {
        self.packets.push_back((connection, packet));
    }

    pub fn report(&mut self, event: ServerEvent) {
        if self.events.len() == MAX_UNREAD_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// Closes a connection that was never admitted.
    pub fn refuse(&mut self, connection: ConnectionId, (cause, reason): JoinRefusal) {
        self.report(ServerEvent::Refused { connection, reason: excerpt(&reason), cause });
        self.send(connection, Packet::Close(reason));
    }
}
