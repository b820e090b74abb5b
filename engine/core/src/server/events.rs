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
    /// A client asked for the game value's attachment.
    Downloading {
        /// Its connection.
        connection: ConnectionId,
        /// The id that it has or will have in the match.
        player: PlayerId,
        /// How much it lacks.
        bytes: usize,
    },
    /// A player or spectator left or was dropped.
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
    },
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
