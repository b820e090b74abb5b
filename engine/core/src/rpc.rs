//! Typed remote procedure calls.

use crate::PlayerId;
use crate::primitives::message;
use crate::primitives::rate_limit::RateLimit;
use serde::{Serialize, de::DeserializeOwned};
use smallvec::SmallVec;
use std::any::TypeId;

/// The largest payloads. Each leaves room for the envelope.
pub(crate) const MAX_RELIABLE_BYTES: usize = 16_000;
const MAX_UNRELIABLE_BYTES: usize = 1_000;
const USUAL_PAYLOAD_BYTES: usize = 128;
/// Limits the bytes of one client's RPCs under the input-only netcodes, which relay them to every client.
pub(crate) const RELAYED_BYTES: RateLimit = RateLimit::new(4_000.0, 32_000);

/// A message between a client and the server, for what is neither state nor input: chat, a
/// purchase, a vote.
///
/// | from | to | declare it with |
/// | --- | --- | --- |
/// | A player | The rules, which under the input-only netcodes run on every peer | [`Schedule::on_rpc`](crate::Schedule::on_rpc) |
/// | Any client | The host alone | [`Schema::host_rpc`](crate::Schema::host_rpc) |
/// | The host | The rules, as a *command* | [`Schedule::on_command`](crate::Schedule::on_command) |
/// | The rules or the host | Clients | [`Schema::rpc`](crate::Schema::rpc) |
///
/// It can travel only in the directions declared. The encoding does not
/// describe itself, so serde's `untagged`, `tag`, `flatten` and `skip_serializing_if` do not work.
pub trait Rpc: Serialize + DeserializeOwned + 'static {
    /// Its name in the schema. Change it with the type's fields, so that old builds are refused.
    /// Replays go by the part before a slash, so `Chat/2` still plays what `Chat` recorded.
    const NAME: &'static str;
    /// A reliable RPC arrives once and in order, and takes up to 16,000 bytes. An unreliable
    /// one arrives at most once, never waits for a lost one, and takes up to 1,000.
    const RELIABLE: bool = true;
    /// How many of these one client may make a second, in the long run. A client refuses to send more.
    /// The server drops what exceeds it by over two seconds' worth, since a stalled link delivers honest
    /// RPCs in a burst.
    const PER_SECOND: f32 = 5.0;
    /// How many of these one client may make at once.
    const BURST: u32 = 10;
}

/// Which clients an RPC goes to. Bots and players who have left are skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Recipients {
    /// Sorted, and each once.
    Some(SmallVec<[PlayerId; 4]>),
    /// Everyone in the match, spectators too.
    All,
}

impl Recipients {
    pub fn some(players: impl IntoIterator<Item = PlayerId>) -> Self {
        let mut players = SmallVec::from_iter(players);
        players.sort_unstable();
        players.dedup();
        Self::Some(players)
    }

    pub fn include(&self, player: PlayerId) -> bool {
        match self {
            Self::Some(players) => players.binary_search(&player).is_ok(),
            Self::All => true,
        }
    }
}

/// Why an RPC was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RpcError {
    /// The client is not in a match, or the server that a command is for is gone.
    #[error("not connected")]
    NotConnected,
    /// It is over [`Rpc::PER_SECOND`]. Or, under an input-only netcode, which relays every RPC to
    /// every client, this client's RPCs are over 4,000 bytes a second and 32,000 at once. Or 1,024 commands are waiting.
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
    /// It applies only to RPCs to the server.
    pub limit: RateLimit,
    /// Convert between a payload and the named fields that replays store.
    pub to_json: fn(&[u8]) -> Option<serde_json::Value>,
    pub from_json: fn(&serde_json::Value) -> Option<Vec<u8>>,
    pub sender: RpcSender,
    /// It goes to the [`Host`](crate::host::Host) instead of the rules, and so to no other peer.
    pub is_for_host: bool,
}

/// Who may send an RPC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RpcSender {
    Player,
    Spectator,
    /// To clients, or as a command to the rules.
    Server,
}

impl RpcSender {
    pub fn client(is_spectator: bool) -> Self {
        if is_spectator { Self::Spectator } else { Self::Player }
    }
}

impl RpcInfo {
    pub fn of<R: Rpc>(sender: RpcSender) -> Self {
        Self {
            name: R::NAME,
            type_id: TypeId::of::<R>(),
            reliable: R::RELIABLE,
            limit: RateLimit::new(R::PER_SECOND, R::BURST),
            to_json: |payload| serde_json::to_value(message::decode::<R>(payload)?).ok(),
            from_json: |fields| message::encode(&R::deserialize(fields).ok()?),
            sender,
            is_for_host: false,
        }
    }
}

/// `kind` is the type's index among the RPCs of its direction.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct EncodedRpc {
    pub kind: u16,
    #[serde(serialize_with = "serialize_as_bytes")]
    pub payload: Vec<u8>,
}

impl EncodedRpc {
    /// Prefixes the payload with the sender's name, which a handler for spectators expects.
    pub fn with_sender_name(self, name: &str) -> Self {
        Self { payload: [message::encode(&name).unwrap_or_default(), self.payload].concat(), ..self }
    }

    /// `declared` is the schema's RPCs to the server.
    pub fn to_server<R: Rpc>(declared: &[RpcInfo], rpc: &R, by_spectator: bool) -> Result<Self, RpcError> {
        Self::new(declared, rpc, RpcSender::client(by_spectator), "Schedule::on_rpc", Vec::new())
    }

    /// `declared` is the schema's RPCs to the server.
    pub fn command<C: Rpc>(declared: &[RpcInfo], command: &C) -> Result<Self, RpcError> {
        Self::new(declared, command, RpcSender::Server, "Schedule::on_command", Vec::new())
    }

    /// The result reuses the memory of `payload`.
    pub fn new<R: Rpc>(
        declared: &[RpcInfo],
        rpc: &R,
        sender: RpcSender,
        declaring_method: &str,
        mut payload: Vec<u8>,
    ) -> Result<Self, RpcError> {
        let is_server = |sender| sender == RpcSender::Server;
        let is_r =
            |info: &RpcInfo| info.type_id == TypeId::of::<R>() && is_server(info.sender) == is_server(sender);
        assert!(declared.iter().any(is_r), "declare the RPC {} with {declaring_method}", R::NAME);
        let kind = declared.iter().position(|info| is_r(info) && info.sender == sender);
        let kind = kind.ok_or(RpcError::NotAllowed)? as u16;
        payload.clear();
        payload.reserve(USUAL_PAYLOAD_BYTES);
        let limit = if R::RELIABLE { MAX_RELIABLE_BYTES } else { MAX_UNRELIABLE_BYTES };
        message::encode_into(rpc, &mut payload).filter(|size| *size <= limit).ok_or(RpcError::TooLarge)?;
        Ok(Self { kind, payload })
    }
}

/// Writes the same bytes as serde's default for a `Vec<u8>`, but in one copy.
fn serialize_as_bytes<S: serde::Serializer>(payload: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(payload)
}
