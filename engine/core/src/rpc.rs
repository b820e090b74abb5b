//! Typed remote calls.

use crate::rate_limit::RateLimit;
use crate::wire::aside::MAX_CALL_BYTES;
use crate::wire::message;
use crate::{PlayerId, Schema};
use serde::{Serialize, de::DeserializeOwned};
use smallvec::SmallVec;
use std::any::TypeId;

const USUAL_PAYLOAD_BYTES: usize = 128;
/// Where every call is passed on to every client, one client's calls may come to this many bytes.
pub(crate) const RELAYED_BYTES: RateLimit = RateLimit::new(4_000.0, 32_000);

/// A message between a client and the server, for what is neither state nor input: chat, a
/// purchase, a vote.
///
/// Declare one for the server with [`Schedule::on_rpc`](crate::Schedule::on_rpc), and one for
/// clients with [`Schema::rpc`]. It can travel only in the directions declared. The encoding does not
/// describe itself, so serde's `untagged`, `tag`, `flatten` and `skip_serializing_if` do not work.
pub trait Rpc: Serialize + DeserializeOwned + 'static {
    /// Its name in the schema. Change it with the type's fields, so that old builds are refused.
    /// Replays go by the part before a slash, so `Chat/2` still plays what `Chat` recorded.
    const NAME: &'static str;
    /// A reliable call arrives once and in order, and takes up to 16,000 bytes. An unreliable
    /// one arrives at most once, never waits for a lost one, and takes up to 1,000.
    const RELIABLE: bool = true;
    /// How many of these one client may make a second, in the long run. A client refuses to send more.
    /// The server drops what exceeds it by over two seconds' worth, since a stalled link delivers honest
    /// calls in a bunch.
    const PER_SECOND: f32 = 5.0;
    /// How many of these one client may make at once.
    const BURST: u32 = 10;
}

/// Which clients a call goes to. Bots and players who have left are passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Recipients {
    /// Each of these, once.
    Some(SmallVec<[PlayerId; 4]>),
    /// Everyone in the match, spectators too.
    All,
}

impl Recipients {
    pub fn include(&self, player: PlayerId) -> bool {
        match self {
            Self::Some(players) => players.contains(&player),
            Self::All => true,
        }
    }
}

/// Why a call was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RpcError {
    /// The client is not in a match.
    #[error("not connected")]
    NotConnected,
    /// It is over [`Rpc::PER_SECOND`]. Or, under an input-only netcode, which passes every call on to
    /// every client, this client's calls are over 4,000 bytes a second and 32,000 at once.
    #[error("too many too quickly: wait a moment")]
    TooFast,
    /// It is over the size limit, or its `Serialize` failed.
    #[error("too large to send")]
    TooLarge,
    /// It is declared only for players and the client spectates, or the other way round.
    #[error("only players can do that, or only spectators")]
    NotAllowed,
}

pub(crate) struct RpcInfo {
    pub name: &'static str,
    pub type_id: TypeId,
    pub reliable: bool,
    /// Only calls to the server have one.
    pub limit: Option<RateLimit>,
    /// Between a payload and the fields by name that replays keep.
    pub to_json: fn(&[u8]) -> Option<serde_json::Value>,
    pub from_json: fn(&serde_json::Value) -> Option<Vec<u8>>,
    pub is_for_spectators: bool,
}

impl RpcInfo {
    pub fn to_server<R: Rpc>() -> Self {
        Self { limit: Some(RateLimit::new(R::PER_SECOND, R::BURST)), ..Self::to_clients::<R>() }
    }

    pub fn to_clients<R: Rpc>() -> Self {
        Self {
            name: R::NAME,
            type_id: TypeId::of::<R>(),
            reliable: R::RELIABLE,
            limit: None,
            to_json: |payload| serde_json::to_value(message::decode::<R>(payload)?).ok(),
            from_json: |fields| message::encode(&R::deserialize(fields).ok()?),
            is_for_spectators: false,
        }
    }
}

/// An encoded call. `kind` is its type's index among those of its direction.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Call {
    pub kind: u16,
    #[serde(serialize_with = "in_one_piece")]
    pub payload: Vec<u8>,
}

impl Call {
    pub fn to_server<R: Rpc>(schema: &Schema, rpc: &R, by_spectator: bool) -> Result<Self, RpcError> {
        Self::new(&schema.server_rpcs, rpc, by_spectator, "Schedule::on_rpc", Vec::new())
    }

    /// The payload takes the memory of `spare`.
    pub fn to_clients<R: Rpc>(schema: &Schema, rpc: &R, spare: Vec<u8>) -> Result<Self, RpcError> {
        Self::new(&schema.client_rpcs, rpc, false, "Schema::rpc", spare)
    }

    /// The same call as a spectator's handler reads it.
    pub fn signed_by(self, name: &str) -> Self {
        Self { payload: [message::encode(&name).unwrap_or_default(), self.payload].concat(), ..self }
    }

    fn new<R: Rpc>(
        declared: &[RpcInfo],
        rpc: &R,
        by_spectator: bool,
        declarer: &str,
        mut payload: Vec<u8>,
    ) -> Result<Self, RpcError> {
        let is_it = |info: &RpcInfo| info.type_id == TypeId::of::<R>();
        assert!(declared.iter().any(is_it), "declare the RPC {} with {declarer}", R::NAME);
        let kind = declared.iter().position(|info| is_it(info) && info.is_for_spectators == by_spectator);
        let kind = kind.ok_or(RpcError::NotAllowed)? as u16;
        payload.clear();
        payload.reserve(USUAL_PAYLOAD_BYTES);
        let size = message::encode_into(rpc, &mut payload);
        size.filter(|size| *size <= MAX_CALL_BYTES[usize::from(R::RELIABLE)]).ok_or(RpcError::TooLarge)?;
        Ok(Self { kind, payload })
    }
}

/// The same bytes as serde would write, but not one by one.
fn in_one_piece<S: serde::Serializer>(payload: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(payload)
}
