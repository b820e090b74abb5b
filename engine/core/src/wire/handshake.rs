//! The handshake.

use super::ticket::Ticket;
use super::{PROTOCOL_VERSION, message};
use crate::attachment::AttachmentId;
use crate::simulation::schedule::complete_schema;
use crate::{Game, Netcode, PlayerId, Schema, Tick, TickRate};
use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

/// Who wants to join.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JoinRequest {
    pub(crate) name: String,
    pub(crate) password: Option<String>,
    pub(crate) is_spectator: bool,
    pub(crate) ticket: Option<Ticket>,
}

/// Leaves out the password and the ticket, so that it is safe to log.
impl fmt::Debug for JoinRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("JoinRequest");
        fields.field("name", &self.name).field("is_spectator", &self.is_spectator).finish_non_exhaustive()
    }
}

impl JoinRequest {
    pub(crate) const MAX_TEXT_BYTES: usize = 256;

    /// A request to join under `name`, of which 256 bytes are kept.
    pub fn new(name: &str) -> Self {
        Self { name: name[..name.floor_char_boundary(Self::MAX_TEXT_BYTES)].to_owned(), ..Self::default() }
    }

    /// The same request, with the server's password if it has one.
    #[must_use]
    pub fn with_password(self, password: Option<String>) -> Self {
        Self { password, ..self }
    }

    /// The same request, to watch without a seat or not.
    #[must_use]
    pub fn spectating(self, is_spectator: bool) -> Self {
        Self { is_spectator, ..self }
    }

    /// The request in a client's first message, for choosing among servers. It is not judged.
    #[doc(hidden)]
    pub fn in_hello(hello: &[u8]) -> Option<Self> {
        message::decode::<Hello>(hello).map(|(_, request)| request)
    }

    /// Whether it is to watch without a seat.
    #[doc(hidden)]
    pub fn is_spectator(&self) -> bool {
        self.is_spectator
    }

    /// Whether the client asks for a place that it had, on whichever server.
    #[doc(hidden)]
    pub fn has_ticket(&self) -> bool {
        self.ticket.is_some()
    }
}

/// How the server runs the match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchInfo {
    /// How peers are kept in step.
    pub netcode: Netcode,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// Snapshots a second.
    pub snapshot_rate: u32,
    /// How far back a raycast may look.
    pub max_rewind: Duration,
}

impl MatchInfo {
    /// The longest time between two snapshots, in seconds.
    pub(crate) fn snapshot_interval(&self) -> f64 {
        self.tick_rate.seconds(self.tick_rate.hz().div_ceil(self.snapshot_rate.max(1)))
    }

    /// Whether the server judges shots by what the shooter saw.
    pub fn lag_compensation(&self) -> bool {
        !self.max_rewind.is_zero()
    }
}

/// What two peers must share. It opens a client's first message, and its encoding must never
/// change, so that any two versions can tell each other apart.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Build {
    protocol: u32,
    game: String,
    schema: u64,
}

impl Build {
    pub fn of<G: Game>(schema: &Schema) -> Self {
        Self { protocol: PROTOCOL_VERSION, game: G::NAME.to_owned(), schema: schema.hash() }
    }

    /// Why a server of this build cannot take `client`.
    pub fn objection(&self, client: &Build) -> Option<String> {
        let difference = if self.protocol != client.protocol {
            format!("it speaks protocol {} and this client {}", self.protocol, client.protocol)
        } else if self.game != client.game {
            let theirs: String = client.game.chars().take(32).collect();
            format!("it plays {:?} and this client {:?}", self.game, super::printable(&theirs))
        } else if self.schema != client.schema {
            "its networked types differ from this client's".to_owned()
        } else {
            return None;
        };
        Some(format!("the server runs another version: {difference}; update whichever is older"))
    }
}

/// Names the game, protocol and networked types of this build. Peers can meet if theirs are equal.
pub fn build_name<G: Game>() -> String {
    let Build { protocol, game, schema } = Build::of::<G>(&complete_schema::<G>());
    format!("{game} {protocol} {schema:016x}")
}

/// A client's first message.
pub(crate) type Hello = (Build, JoinRequest);

/// The server's answer, unless it closes the connection with a reason.
#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub player: PlayerId,
    pub tick: Tick,
    /// How far the server's clock is, which under some netcodes runs ahead of its ticks.
    pub beat: Tick,
    pub seed: u64,
    pub info: MatchInfo,
    pub world: WorldNotice,
    pub is_spectator: bool,
    /// Whether the client's ticket got it its place back.
    pub is_return: bool,
    /// With how long the place would be held.
    pub ticket: Option<(Ticket, Duration)>,
}

/// What a client needs to take up a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WorldNotice {
    /// Counts the server's loads, of which several can fall before one tick.
    pub number: u32,
    /// Its first tick.
    pub begins: Tick,
    pub setup: Vec<u8>,
    pub attachment: Option<AttachmentId>,
}
