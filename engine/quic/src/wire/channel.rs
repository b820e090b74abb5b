//! The engine's packets over one connection: datagrams as datagrams, messages on its one stream,
//! and a close as QUIC's application close, which QUIC repeats to a peer that keeps sending.

use super::framing::{self, Deframer};
use super::settings::IDLE_TIMEOUT;
use bytes::Bytes;
use cinderkeep_engine::Packet;
use quinn::{Connection, ConnectionError, ReadError, RecvStream, SendStream, VarInt, WriteError};
use std::sync::{Arc, OnceLock};
use tokio::sync::mpsc;

const MAX_QUEUED_MESSAGES: usize = 256;
const MAX_REASON_BYTES: usize = 300;
const READ_BYTES: usize = 4096;

/// The close code with which a server says that it holds the client's place.
const MAY_RETURN: VarInt = VarInt::from_u32(1);

const NOT_READING: &str = "messages were not being read";
const STREAM_ENDED: &str = "the message stream was ended";

/// Starts carrying packets. Call it inside a runtime.
pub(crate) fn open(connection: Connection, (send, receive): (SendStream, RecvStream)) -> (Sender, Receiver) {
    let shared = Arc::new(Shared { connection, closed_for: OnceLock::new() });
    let (messages, queued) = mpsc::channel(MAX_QUEUED_MESSAGES);
    tokio::spawn(write_messages(shared.clone(), send, queued));
    (
        Sender { shared: shared.clone(), messages },
        Receiver { shared, stream: receive, deframer: Deframer::default() },
    )
}

pub(crate) fn close(connection: &Connection, reason: &str) {
    connection.close(VarInt::from_u32(0), shortened(reason).as_bytes());
}

/// Why a connection ended, in a player's words. It may hold the peer's text, unescaped.
pub(crate) fn describe(error: &ConnectionError) -> String {
    match error {
        ConnectionError::ApplicationClosed(close) if close.reason.is_empty() => {
            "the connection was closed without a reason".into()
        }
        ConnectionError::ApplicationClosed(close) => {
            shortened(&String::from_utf8_lossy(&close.reason)).into()
        }
        ConnectionError::TimedOut => {
            format!("the connection was lost: nothing arrived for {} s", IDLE_TIMEOUT.as_secs())
        }
        other => shortened(&format!("the connection failed: {other}")).into(),
    }
}

/// A client that closes has left, whatever its code: else it could have seats held faster than time-outs allow.
pub(crate) fn last_packet(connection: &Connection, error: &ConnectionError) -> Packet {
    let is_lost = match error {
        ConnectionError::TimedOut | ConnectionError::Reset => true,
        _ if connection.side().is_server() => false,
        ConnectionError::ApplicationClosed(close) => close.error_code == MAY_RETURN,
        // This is also how a socket that has failed shows.
        ConnectionError::TransportError(_) => true,
        _ => false,
    };
    if is_lost { Packet::Lost(describe(error)) } else { Packet::Close(describe(error)) }
}

fn shortened(reason: &str) -> &str {
    &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)]
}

struct Shared {
    connection: Connection,
    /// quinn does not give back the reason of a close from this end.
    closed_for: OnceLock<String>,
}

impl Shared {
    fn close(&self, reason: &str) -> String {
        let reason = self.closed_for.get_or_init(|| reason.into());
        close(&self.connection, reason);
        reason.clone()
    }

    fn last_packet(&self, error: &ConnectionError) -> Packet {
        self.closed_for.get().cloned().map_or_else(|| last_packet(&self.connection, error), Packet::Close)
    }
}

pub(crate) struct Sender {
    shared: Arc<Shared>,
    messages: mpsc::Sender<Bytes>,
}

impl Sender {
    /// Never waits. A failure ends the connection, which the [`Receiver`] reports.
    pub fn send(&self, packet: Packet) {
        match packet {
            Packet::Datagram(bytes) => match self.shared.connection.send_datagram(bytes) {
                Ok(()) | Err(quinn::SendDatagramError::ConnectionLost(_)) => {}
                Err(error) => drop(self.shared.close(&format!("cannot send datagrams: {error}"))),
            },
            Packet::Message(bytes) => {
                if let Err(mpsc::error::TrySendError::Full(_)) = self.messages.try_send(bytes) {
                    self.shared.close(NOT_READING);
                }
            }
            Packet::Close(reason) => drop(self.shared.close(&reason)),
            Packet::Lost(reason) => {
                let reason = self.shared.closed_for.get_or_init(|| reason);
                self.shared.connection.close(MAY_RETURN, shortened(reason).as_bytes());
            }
        }
    }
}

async fn write_messages(shared: Arc<Shared>, mut stream: SendStream, mut queued: mpsc::Receiver<Bytes>) {
    while let Some(message) = queued.recv().await {
        let mut chunks = framing::frame(message);
        let reason = match tokio::time::timeout(IDLE_TIMEOUT, stream.write_all_chunks(&mut chunks)).await {
            Ok(Ok(())) => continue,
            Ok(Err(WriteError::ConnectionLost(_))) => return,
            Ok(Err(_)) => STREAM_ENDED,
            Err(_elapsed) => NOT_READING,
        };
        shared.close(reason);
        return;
    }
    // Dropping the stream ends it, which the peer would report instead of the reason that follows.
    shared.connection.closed().await;
}

pub(crate) struct Receiver {
    shared: Arc<Shared>,
    stream: RecvStream,
    deframer: Deframer,
}

impl Receiver {
    /// The next packet, of which a close is the last. Cancelling it loses nothing.
    pub async fn receive(&mut self) -> Packet {
        loop {
            match self.deframer.pop() {
                Ok(Some(message)) => return Packet::Message(message),
                Ok(None) => {}
                Err(too_long) => return self.close(&too_long.to_string()),
            }
            tokio::select! {
                // A welcome goes before the snapshots that came with it.
                biased;
                chunk = self.stream.read_chunk(READ_BYTES, true) => match chunk {
                    Ok(Some(chunk)) => self.deframer.push(&chunk.bytes),
                    Err(ReadError::ConnectionLost(error)) => return self.shared.last_packet(&error),
                    Ok(None) | Err(_) => return match self.shared.connection.close_reason() {
                        Some(error) => self.shared.last_packet(&error),
                        None => self.close(STREAM_ENDED),
                    },
                },
                datagram = self.shared.connection.read_datagram() => return match datagram {
                    Ok(bytes) => Packet::Datagram(bytes),
                    Err(error) => self.shared.last_packet(&error),
                },
            }
        }
    }

    /// Ends the connection, and gives the packet that says so to this end.
    pub fn close(&self, reason: &str) -> Packet {
        Packet::Close(self.shared.close(reason))
    }
}
