//! What a server tells its log.

use super::{ConnectionId, Server};
use crate::{Game, PlayerId};

/// Something for a server's log. Its texts have no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A person took a seat, on arriving or after spectating.
    Joined {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// The name that they asked for.
        name: String,
    },
    /// A person began to spectate, on arriving or by giving up their seat.
    Spectating {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// The name that they asked for.
        name: String,
    },
    /// The server took a player's seat, and made them a spectator.
    Unseated {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// What they were told.
        reason: String,
    },
    /// A client asked for the game value's attachment, or the next one's.
    Downloading {
        /// Its connection.
        connection: ConnectionId,
        /// The id that it has or will have in the match.
        player: PlayerId,
        /// How much it lacks, less what an earlier event counted and was never sent.
        bytes: usize,
    },
    /// A player's or spectator's connection was lost, and their place is held. They return or leave later.
    Dropped {
        /// That connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// Why.
        reason: String,
    },
    /// They have their place again.
    Returned {
        /// Their new connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
    },
    /// A player or spectator left, was sent away, or did not return in time.
    Left {
        /// Their connection.
        connection: ConnectionId,
        /// Their id.
        player: PlayerId,
        /// Why.
        reason: String,
    },
    /// A client's state differed from the server's. It has been sent the right one.
    Desynced {
        /// Its connection.
        connection: ConnectionId,
        /// Its player.
        player: PlayerId,
        /// The tick, object and field, in the client's words.
        report: String,
    },
    /// A connection ended before it had joined or begun to spectate.
    Refused {
        /// The connection.
        connection: ConnectionId,
        /// Why.
        reason: String,
        /// The kind of reason.
        cause: RefusalCause,
    },
}

/// Why a connection got no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalCause {
    /// Its first message was no hello.
    Malformed,
    /// It has another protocol, game or schema.
    OtherVersion,
    /// It gave no password.
    NoPassword,
    /// It gave a wrong one.
    WrongPassword,
    /// No place of the kind that it wanted was free.
    Full,
    /// The server [refuses newcomers](Server::refuse_newcomers).
    NoNewcomers,
    /// It tried to reconnect after it had been sent away.
    Removed,
    /// It ended, or was ended, for another reason before it had joined.
    GaveUp,
}

impl<G: Game> Server<G> {
    /// Bounded, for callers that never poll.
    pub(super) fn report(&mut self, event: ServerEvent) {
        const MAX_UNREAD: usize = 4_096;
        if self.reports.len() == MAX_UNREAD {
            self.reports.pop_front();
        }
        self.reports.push_back(event);
    }
}
