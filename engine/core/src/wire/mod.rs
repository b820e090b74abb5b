//! What travels between peers: hand-packed bits in datagrams, and serde messages on a stream.

pub mod acks;
pub mod aside;
pub mod bits;
pub mod delta;
pub mod handshake;
pub mod inputs;
pub mod item;
pub mod mask;
pub mod message;
pub mod segment;
pub mod snapshot;
pub mod ticket;
pub mod turn;
pub mod whole_state;

use bytes::Bytes;

/// Raise it with any change to the bits or messages in this module.
pub(crate) const PROTOCOL_VERSION: u32 = 6;

/// When datagrams wait longer than this in a link's queues, their sender backs off.
pub(crate) const CONGESTED_SECONDS: f64 = 0.02;

/// Whether a delay vanished at once. A sender's own queue drains gradually, so that was a hiccup or
/// a new route, and backing off for it was a mistake.
pub(crate) fn was_false_alarm(queueing_before: f64, queueing: f64) -> bool {
    queueing_before > 2.0 * CONGESTED_SECONDS && queueing < CONGESTED_SECONDS / 4.0
}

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
    #[doc(hidden)]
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

/// A peer's text as one bounded line that cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 1_000;
    let steers =
        |it: char| it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().take(MAX_CHARACTERS).map(|it| if steers(it) { ' ' } else { it }).collect()
}
