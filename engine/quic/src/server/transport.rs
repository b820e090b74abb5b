//! A server's QUIC or WebTransport connection as a [`Transport`]: datagrams as datagrams, and messages on its one stream.

use super::{path_validation::PathValidation, sealed_hello::HelloUnsealer};
use crate::clock;
use crate::network::{Connection, ConnectionState, relayed_client};
use crate::wire::settings::{BROWSER_KEEP_ALIVE, LINGER};
use crate::wire::{self, FINAL_CLOSE, MAY_RECONNECT, NOT_READING};
use bytes::Bytes;
use cinderkeep_directory::{ClientKind, SecretKey};
use cinderkeep_engine::Packet;
use cinderkeep_session::framing::{self, Deframer};
use cinderkeep_session::{
    IDLE_TIMEOUT, KEEP_ALIVE_DATAGRAM, PeerAddress, Transport, TransportKind, TransportStats, close_message,
};
use quinn_proto::ConnectionError;
use std::task::Poll;
use std::time::Duration;

/// Bounds the work of one call. At any tick rate it is more than the limit on packets lets a client send.
const MAX_MESSAGES_PER_RECEIVE: usize = 256;

pub(crate) struct QuicServerTransport {
    connection: Connection,
    stream: MessageStream,
    path: PathValidation,
    /// The client's own transport. A directory passes a browser's on over plain QUIC, with its hello sealed.
    kind: TransportKind,
    unsealer: Option<Box<HelloUnsealer>>,
    is_webtransport: bool,
    /// The time of the first read since the last packet was sent.
    sent_at: Option<Duration>,
}

#[derive(Default)]
struct MessageStream {
    deframer: Deframer,
    /// A client ends its stream to have its last messages acknowledged, and must then close by this time.
    close_deadline: Option<Duration>,
    has_reported_end: bool,
}

impl QuicServerTransport {
    /// `invitation_key` is the one that the server has registered with a directory.
    pub fn new(connection: Connection, invitation_key: Option<&SecretKey>) -> Self {
        let is_webtransport = connection.is_webtransport();
        let relayed = relayed_client(connection.remote_address()).zip(invitation_key);
        let (kind, key) = match relayed.map(|(client, key)| (client.kind, key)) {
            Some((ClientKind::WebSocket, key)) => (TransportKind::WebSocket, Some(key)),
            Some((ClientKind::WebTransport, key)) => (TransportKind::WebTransport, Some(key)),
            _ if is_webtransport => (TransportKind::WebTransport, None),
            _ => (TransportKind::Quic, None),
        };
        let unsealer = key.map(|key| Box::new(HelloUnsealer::new(key.clone())));
        let (stream, path, sent_at) = Default::default();
        Self { connection, stream, path, kind, unsealer, is_webtransport, sent_at }
    }
}

impl Transport for QuicServerTransport {
    fn kind(&self) -> TransportKind {
        self.kind
    }

    fn send(&mut self, packet: Packet) {
        self.sent_at = None;
        self.connection.queue(|state| match packet {
            Packet::Datagram(bytes) => {
                if let Err(error) = state.send_datagram(bytes) {
                    state.close(FINAL_CLOSE, &format!("cannot send datagrams: {error}"));
                }
            }
            // Each message is queued as two chunks.
            Packet::Message(_) if state.unwritten.len() >= 2 * wire::MAX_QUEUED_MESSAGES => {
                state.close(FINAL_CLOSE, NOT_READING);
            }
            Packet::Message(bytes) => {
                state.write_later(framing::frame(bytes));
                state.write();
            }
            Packet::Close(reason) => state.close_after_messages(&reason),
            Packet::Lost(reason) => state.close(MAY_RECONNECT, &reason),
        });
    }

    fn flush(&mut self) {
        self.connection.flush();
    }

    fn abort(&mut self, reason: &str) {
        self.connection.close(reason);
    }

    fn receive(&mut self, now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        if self.is_webtransport && now >= *self.sent_at.get_or_insert(now) + BROWSER_KEEP_ALIVE {
            self.send(Packet::Datagram(Bytes::from_static(KEEP_ALIVE_DATAGRAM)));
            self.flush();
        }
        let first_new = arrivals.len();
        let dropped = self.connection.with_urgent_flush(|state| {
            let datagrams = state.datagrams.drain(..);
            arrivals
                .extend(datagrams.map(|(arrived, bytes)| (clock::time_of(arrived), Packet::Datagram(bytes))));
            if !self.stream.has_reported_end {
                self.stream.receive(state, now, arrivals);
            }
            std::mem::take(&mut state.dropped_datagrams)
        });
        if let Some(unsealer) = &mut self.unsealer {
            unsealer.unseal(&mut arrivals[first_new..]);
        }
        dropped
    }

    fn prefetch(&self, is_for_sending: bool) {
        self.connection.prefetch(is_for_sending);
    }

    fn stats(&self) -> TransportStats {
        wire::transport_stats(&self.connection.stats())
    }

    fn peer_address(&mut self) -> Option<PeerAddress> {
        let remote = self.connection.remote_address();
        let is_validated = self.path.is_validated(remote, &self.connection.stats());
        Some(PeerAddress { address: wire::canonical(remote), is_validated })
    }
}

impl MessageStream {
    fn receive(
        &mut self,
        state: &mut ConnectionState,
        now: Duration,
        arrivals: &mut Vec<(Duration, Packet)>,
    ) {
        for _ in 0..MAX_MESSAGES_PER_RECEIVE {
            match self.next_message(state, now) {
                Ok(Some(Packet::Close(reason))) => {
                    state.close(FINAL_CLOSE, &reason);
                    self.has_reported_end = true;
                    return arrivals.push((now, Packet::Close(reason)));
                }
                Ok(Some(message)) => {
                    arrivals.push((now, message));
                    continue;
                }
                Ok(None) if state.ended.is_none() => return,
                Ok(None) => {}
                Err(reason) => state.close(FINAL_CLOSE, &reason),
            }
            self.has_reported_end = true;
            return arrivals.push((now, last_packet(state)));
        }
    }

    /// An error is a reason to close.
    fn next_message(&mut self, state: &mut ConnectionState, now: Duration) -> Result<Option<Packet>, String> {
        loop {
            if let Some(message) = self.deframer.pop().map_err(|too_long| too_long.to_string())? {
                return Ok(Some(close_message::decode_from_client(message)));
            }
            match state.read(framing::READ_BYTES) {
                Poll::Ready(Some(chunk)) => self.deframer.push(&chunk),
                Poll::Ready(None) => self.close_deadline = Some(now + LINGER),
                Poll::Pending if state.ended.is_some() => return Ok(None),
                Poll::Pending if self.close_deadline.is_some_and(|deadline| deadline <= now) => {
                    state.close_for_ended_stream();
                    return Ok(None);
                }
                Poll::Pending if state.is_write_blocked_for(IDLE_TIMEOUT) => return Err(NOT_READING.into()),
                Poll::Pending => return Ok(None),
            }
        }
    }
}

/// A client that closes has left, whatever its code. Otherwise it could have seats held faster than timeouts allow.
fn last_packet(state: &ConnectionState) -> Packet {
    match (&state.close_reason, &state.ended) {
        (None, Some(error @ (ConnectionError::TimedOut | ConnectionError::Reset))) => {
            Packet::Lost(wire::describe(error))
        }
        (None, Some(error)) => Packet::Close(wire::describe(error)),
        (reason, _) => Packet::Close(reason.clone().unwrap_or_default()),
    }
}
