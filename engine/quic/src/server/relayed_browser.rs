//! A browser's connection as a directory passes it on: over QUIC, and with its hello sealed for this host.

use super::transport::QuicServerTransport;
use cinderkeep_directory::{ClientKind, SEALED_MESSAGE, SecretKey};
use cinderkeep_engine::Packet;
use cinderkeep_session::{PeerAddress, Transport, TransportKind, TransportStats};
use std::time::Duration;

pub(super) struct RelayedBrowser {
    quic: QuicServerTransport,
    kind: ClientKind,
    key: SecretKey,
    messages_received: usize,
}

impl RelayedBrowser {
    pub fn new(quic: QuicServerTransport, kind: ClientKind, key: SecretKey) -> Self {
        Self { quic, kind, key, messages_received: 0 }
    }
}

impl Transport for RelayedBrowser {
    fn kind(&self) -> TransportKind {
        if self.kind == ClientKind::WebSocket {
            TransportKind::WebSocket
        } else {
            TransportKind::WebTransport
        }
    }

    fn send(&mut self, packet: Packet) {
        self.quic.send(packet);
    }

    fn flush(&mut self) {
        self.quic.flush();
    }

    fn abort(&mut self, reason: &str) {
        self.quic.abort(reason);
    }

    fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        let first = arrivals.len();
        let dropped = self.quic.receive(now, arrivals);
        for (_, packet) in &mut arrivals[first..] {
            let Packet::Message(message) = packet else { continue };
            if self.messages_received == SEALED_MESSAGE {
                // One that does not open is refused like any other that is no hello.
                *message = self.key.unseal(message).unwrap_or_default().into();
            }
            self.messages_received += 1;
        }
        dropped
    }

    fn stats(&self) -> TransportStats {
        self.quic.stats()
    }

    fn peer_address(&mut self) -> Option<PeerAddress> {
        self.quic.peer_address()
    }
}
