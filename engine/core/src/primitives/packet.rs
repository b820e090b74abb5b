//! The engine's interface to a transport.

use bytes::Bytes;

/// What a transport carries for the engine. It must handle each kind, so no more will be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// May be lost, repeated or reordered.
    Datagram(Bytes),
    /// Must arrive once, whole and in order.
    Message(Bytes),
    /// From the engine: end the connection once the messages before this have arrived, waiting a few seconds
    /// at most, and tell the peer why. To it: the connection has ended.
    Close(String),
    /// As `Close`, but nobody meant the client to leave: the server holds its place, and it may
    /// [return](crate::Client::request_to_return).
    Lost(String),
}

impl Packet {
    /// The largest datagram. It fits QUIC's smallest packet.
    pub const MAX_DATAGRAM_BYTES: usize = 1_100;
    /// The largest message.
    pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

    /// What Ethernet, IP, UDP and QUIC add to each packet, which budgets and simulated links count.
    pub const HEADER_BYTES: usize = 77;

    /// The size of the payload.
    pub fn size(&self) -> usize {
        match self {
            Self::Datagram(bytes) | Self::Message(bytes) => bytes.len(),
            Self::Close(reason) | Self::Lost(reason) => reason.len(),
        }
    }

    /// Whether it ends its connection.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Close(_) | Self::Lost(_))
    }
}
