//! What the session layer needs of a connection, whatever carries it.

use cinderkeep_engine::Packet;
use core::net::SocketAddr;
use std::time::Duration;

/// The port of a server whose address names none.
pub const DEFAULT_PORT: u16 = 7777;
/// A transport reports [`Packet::Lost`] once it has heard nothing for this long.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// The datagram that a page is sent when there is nothing else, since it cannot see acknowledgements. The engine never
/// sends this byte alone. It is not empty, because Chromium delivers no more datagrams after an empty one.
pub const KEEP_ALIVE_DATAGRAM: &[u8] = &[0xff];
/// A server's transport keeps only the newest of a client's datagrams between two reads, since each repeats what
/// the ones before it said.
pub const MAX_UNREAD_DATAGRAMS: usize = 128;

/// One end of one connection. No method waits.
pub trait Transport {
    /// What carries it.
    fn kind(&self) -> TransportKind;

    /// Queues a datagram, a message or a close. A failure ends the connection, which [`Self::receive`] reports.
    fn send(&mut self, packet: Packet);

    /// Sends what is queued.
    fn flush(&mut self) {}

    /// Closes at once. Unlike [`Packet::Close`], it does not wait for earlier messages to arrive.
    fn abort(&mut self, reason: &str) {
        self.send(Packet::Close(reason.into()));
        self.flush();
    }

    /// Appends the packets that have arrived, each with its arrival time. A close is the last.
    /// On a server, it returns how many datagrams before them were [dropped unread](MAX_UNREAD_DATAGRAMS).
    fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize;

    /// A hint that it is about to be used, which a server with a crowd may give a few connections ahead.
    #[doc(hidden)]
    fn prefetch(&self, _is_for_sending: bool) {}

    /// Its totals so far.
    fn stats(&self) -> TransportStats;

    /// Where the peer is now, if the transport can follow it to another address.
    fn peer_address(&mut self) -> Option<PeerAddress> {
        None
    }
}

/// A client's end. Dropping it must tell the server nothing, because the server takes any close for leaving.
pub trait ClientTransport: Transport + Sized {
    /// Starts a new connection to the same server, or gives `None` if this one never reached it.
    /// It must accept no other server, since it will carry the password and the reconnection ticket.
    fn reconnect(&self) -> Option<Self>;

    /// Bytes that this transport has made sure are this server's and no other's, such as its certificate's fingerprint.
    /// They go into [proofs](cinderkeep_engine::JoinRequest::with_proof), and are asked for once the server has answered.
    fn server_identity(&self) -> Vec<u8>;

    /// Moves the connection to a new socket, if the transport can.
    fn rebind(&mut self) {}
}

/// What carries a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransportKind {
    /// The engine's own protocol over QUIC.
    Quic,
    /// A browser's, over QUIC.
    WebTransport,
    /// A browser's, over TCP.
    WebSocket,
    /// The simulated network of a [`SessionSandbox`](crate::SessionSandbox).
    Sandbox,
    /// A game's own transport, with its name.
    Other(&'static str),
}

impl TransportKind {
    /// Its name in logs and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quic => "quic",
            Self::WebTransport => "webtransport",
            Self::WebSocket => "websocket",
            Self::Sandbox => "sandbox",
            Self::Other(name) => name,
        }
    }
}

/// A connection's totals.
#[derive(Clone, Copy, Debug, Default)]
pub struct TransportStats {
    /// The smoothed round trip.
    pub round_trip: Duration,
    /// With the transport's own headers.
    pub bytes_sent: u64,
    /// With the transport's own headers.
    pub bytes_received: u64,
    /// The transport's packets, including those that hold only acknowledgements.
    pub packets_sent: u64,
    /// Those that the transport declared lost.
    pub packets_lost: u64,
    /// Authenticated frames of any kind. Packets would not do, since anyone can forge those.
    pub frames_received: u64,
}

/// The address that a connection sends to.
#[derive(Clone, Copy, Debug)]
pub struct PeerAddress {
    /// An IPv4 address is never mapped into IPv6.
    pub address: SocketAddr,
    /// Whether the peer has shown that it receives there.
    pub is_validated: bool,
}
