//! A connection in the page's worker as a [`Transport`].

use crate::imports::{self, Arrival, Command};
use cinderkeep_directory::{SEALED_MESSAGE, seal};
use cinderkeep_engine::{Bytes, Packet};
use cinderkeep_session::{
    ClientTransport, KEEP_ALIVE_DATAGRAM, Transport, TransportKind, TransportStats, close_message,
};
use std::time::Duration;

pub(crate) struct BrowserTransport {
    connection: u32,
    build: String,
    /// `None` until it has connected.
    pub kind: Option<TransportKind>,
    /// Why WebTransport failed, if WebSocket has taken its place.
    pub fallback_reason: Option<String>,
    /// Whether a directory passes the packets on.
    pub is_relayed: bool,
    server_identity: Vec<u8>,
    /// The messages that wait for the connection to open, since the hello may have to be sealed.
    early: Vec<Bytes>,
    /// A page cannot see the browser's own packets, so these count the game's.
    stats: TransportStats,
    has_ended: bool,
    received_at: Duration,
}

impl BrowserTransport {
    pub fn connect(build: String) -> Self {
        Self {
            connection: imports::connect(&build),
            build,
            kind: None,
            fallback_reason: None,
            is_relayed: false,
            server_identity: Vec::new(),
            early: Vec::new(),
            stats: TransportStats::default(),
            has_ended: false,
            received_at: Duration::ZERO,
        }
    }

    fn open(&mut self, kind: TransportKind) {
        self.kind = Some(kind);
        self.early.drain(..).for_each(|message| imports::send(self.connection, Command::Message, &message));
    }

    fn close(&mut self) {
        if !std::mem::replace(&mut self.has_ended, true) {
            imports::send(self.connection, Command::Close, &[]);
        }
    }

    /// The packet for the session, if the arrival is one.
    fn handle(&mut self, arrival: Arrival, bytes: Vec<u8>) -> Option<Packet> {
        let text = || String::from_utf8_lossy(&bytes).into_owned();
        match arrival {
            Arrival::SealingKeys => {
                let (([host_key, random], _), Some(hello)) =
                    (bytes.as_chunks(), self.early.get_mut(SEALED_MESSAGE))
                else {
                    return Some(Packet::Close("the directory gave no valid key for the host".into()));
                };
                (*hello, self.is_relayed) = (seal(hello, host_key, random).into(), true);
            }
            Arrival::Identity => self.server_identity = bytes,
            Arrival::OpenedWebTransport => self.open(TransportKind::WebTransport),
            Arrival::OpenedWebSocket => {
                self.open(TransportKind::WebSocket);
                self.fallback_reason = (!bytes.is_empty()).then(text);
            }
            Arrival::Datagram if bytes == KEEP_ALIVE_DATAGRAM => {}
            Arrival::Datagram => return Some(Packet::Datagram(bytes.into())),
            Arrival::Message => return Some(close_message::decode(bytes.into())),
            Arrival::Closed => return Some(Packet::Close(text())),
            Arrival::Lost => return Some(Packet::Lost(text())),
        }
        None
    }
}

impl Transport for BrowserTransport {
    fn kind(&self) -> TransportKind {
        self.kind.unwrap_or(TransportKind::WebSocket)
    }

    fn send(&mut self, packet: Packet) {
        self.stats.packets_sent += 1;
        self.stats.bytes_sent += packet.size() as u64;
        match packet {
            _ if self.has_ended => {}
            Packet::Datagram(bytes) => imports::send(self.connection, Command::Datagram, &bytes),
            Packet::Message(bytes) if self.kind.is_none() => self.early.push(bytes),
            Packet::Message(bytes) => imports::send(self.connection, Command::Message, &bytes),
            Packet::Close(reason) | Packet::Lost(reason) => {
                imports::send(self.connection, Command::Message, &close_message::encode(&reason, false));
                self.close();
            }
        }
    }

    fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        // A busy page may get the worker's message only after another frame. The engine must see that delay, to allow for it.
        let earliest = std::mem::replace(&mut self.received_at, now);
        while !self.has_ended
            && let Some((arrived_at, arrival, bytes)) = imports::receive(self.connection)
        {
            self.stats.frames_received += 1;
            self.stats.bytes_received += bytes.len() as u64;
            let is_from_server = matches!(arrival, Arrival::Message);
            let Some(packet) = self.handle(arrival, bytes) else { continue };
            // The server keeps a connection that it has closed until the page closes it too.
            if packet.is_last() && is_from_server {
                self.close();
            }
            self.has_ended |= packet.is_last();
            arrivals.push((arrived_at.max(earliest).min(now), packet));
        }
        0
    }

    fn stats(&self) -> TransportStats {
        self.stats
    }
}

impl ClientTransport for BrowserTransport {
    /// The browser has checked the server, as the origin of the page.
    fn reconnect(&self) -> Option<Self> {
        self.kind.map(|_| Self::connect(self.build.clone()))
    }

    fn server_identity(&self) -> Vec<u8> {
        self.server_identity.clone()
    }
}

impl Drop for BrowserTransport {
    fn drop(&mut self) {
        imports::send(self.connection, Command::Abandon, &[]);
    }
}
