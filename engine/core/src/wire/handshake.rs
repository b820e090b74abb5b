//! The handshake: a client's hello, and the server's welcome.

use super::PROTOCOL_VERSION;
use super::ticket::Ticket;
use crate::config::match_info::MatchInfo;
use crate::primitives::message;
use crate::primitives::text::{MAX_TEXT_BYTES, excerpt};
use crate::simulation::attachment::AttachmentId;
use crate::simulation::schedule::complete_schema;
use crate::{Game, PlayerId, Schema, Tick};
use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc, time::Duration};

/// The function of [`JoinRequest::with_proof`].
pub type Prover = Arc<dyn Fn(&[u8], &[u8; 32]) -> Vec<u8> + Send + Sync>;

/// A client's request to join a match.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JoinRequest {
    pub(crate) name: String,
    pub(crate) password: Option<String>,
    pub(crate) credentials: Vec<u8>,
    /// The function stays on the client. `wants_challenge` tells the server of it.
    #[serde(skip)]
    pub(crate) prover: Option<Prover>,
    pub(crate) wants_challenge: bool,
    pub(crate) is_spectator: bool,
    pub(crate) ticket: Option<Ticket>,
}

/// Leaves out the password, the credentials and the ticket, so that it is safe to log.
impl fmt::Debug for JoinRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("JoinRequest");
        fields.field("name", &self.name).field("is_spectator", &self.is_spectator).finish_non_exhaustive()
    }
}

impl JoinRequest {
    /// A request to join under `name`, of which 256 bytes are kept.
    pub fn new(name: &str) -> Self {
        Self { name: name[..name.floor_char_boundary(MAX_TEXT_BYTES)].to_owned(), ..Self::default() }
    }

    /// The same request, with the server's password if it has one.
    #[must_use]
    pub fn with_password(self, password: Option<String>) -> Self {
        Self { password, ..self }
    }

    /// The same request, with up to about 15,000 bytes for the [host's login](crate::host::Host::log_in), such as a
    /// token. No other client sees them. The server does, so check its certificate.
    #[must_use]
    pub fn with_credentials(self, credentials: impl Into<Vec<u8>>) -> Self {
        Self { credentials: credentials.into(), ..self }
    }

    /// The same request, with a [proof](crate::host::Login::proof) for the host's login, such as a signature. Unlike
    /// credentials, a copy of it is of no use on another connection. It costs one more round trip.
    ///
    /// `prove` gets the server's identity and its random challenge, and returns up to about 15,000 bytes. The identity is
    /// what the transport has checked, such as a certificate's fingerprint. Make the proof depend on it, so that one
    /// server cannot pass on another's challenge. A [`Sandbox`](crate::Sandbox) has no transport, and asks for no proof.
    #[must_use]
    pub fn with_proof(self, prove: impl Fn(&[u8], &[u8; 32]) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self { prover: Some(Arc::new(prove)), wants_challenge: true, ..self }
    }

    /// The function of [`Self::with_proof`], on the client.
    #[doc(hidden)]
    pub fn prover(&self) -> Option<Prover> {
        self.prover.clone()
    }

    /// Whether the client has a proof to give.
    #[doc(hidden)]
    pub fn wants_challenge(&self) -> bool {
        self.wants_challenge
    }

    /// The same request, to watch without a seat or not.
    #[must_use]
    pub fn spectating(self, is_spectator: bool) -> Self {
        Self { is_spectator, ..self }
    }

    /// The request in a client's first message, for choosing a room. It is not validated.
    #[doc(hidden)]
    pub fn in_hello(hello: &[u8]) -> Option<Self> {
        message::decode::<Hello>(hello).map(|(_, request)| request)
    }

    /// Whether the client wants to spectate.
    #[doc(hidden)]
    pub fn wants_to_spectate(&self) -> bool {
        self.is_spectator
    }

    /// Whether the client is reconnecting. The ticket may be another server's.
    #[doc(hidden)]
    pub fn has_ticket(&self) -> bool {
        self.ticket.is_some()
    }
}

/// The versions that two peers must share. It starts a client's first message, and its encoding
/// must never change, so that any two versions can detect a mismatch.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BuildId {
    protocol: u32,
    game: String,
    schema: u64,
}

impl BuildId {
    pub fn of<G: Game>(schema: &Schema) -> Self {
        Self { protocol: PROTOCOL_VERSION, game: G::NAME.to_owned(), schema: schema.hash() }
    }

    /// Why a server of this build must refuse `client`.
    pub fn mismatch(&self, client: &BuildId) -> Option<String> {
        let difference = if self.protocol != client.protocol {
            format!("it speaks protocol {} and this client {}", self.protocol, client.protocol)
        } else if self.game != client.game {
            let theirs: String = client.game.chars().take(32).collect();
            format!("it plays {:?} and this client {:?}", self.game, excerpt(&theirs))
        } else if self.schema != client.schema {
            "its networked types differ from this client's".to_owned()
        } else {
            return None;
        };
        Some(format!("the server runs another version: {difference}; update whichever is older"))
    }
}

/// Names the game, protocol and networked types of this build. Peers can play together if theirs are equal.
pub fn build_name<G: Game>() -> String {
    let BuildId { protocol, game, schema } = BuildId::of::<G>(&complete_schema::<G>());
    format!("{game} {protocol} {schema:016x}")
}

/// A client's first message.
pub(crate) type Hello = (BuildId, JoinRequest);

/// The server's answer, unless it closes the connection with a reason.
#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub player: PlayerId,
    pub tick: Tick,
    /// The ticks that have fallen due by the server's clock. It is ahead of `tick` while a netcode waits.
    pub tick_count: Tick,
    pub seed: u64,
    pub info: MatchInfo,
    pub world: WorldInfo,
    pub is_spectator: bool,
    /// Whether the client's ticket restored its earlier place.
    pub is_return: bool,
    /// The ticket for reconnecting, and how long the server would hold the client's place.
    pub ticket: Option<(Ticket, Duration)>,
}

/// What a client needs to load a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WorldInfo {
    /// Counts the server's loads. A tick cannot identify one, since several may happen between two ticks.
    pub number: u32,
    /// Its first tick.
    pub begins: Tick,
    pub setup: Vec<u8>,
    pub attachment: Option<AttachmentId>,
}
