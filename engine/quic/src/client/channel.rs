//! The engine's packets over a client's connection: datagrams as datagrams, messages on its one stream,
//! and a close as QUIC's application close, which QUIC repeats to a peer that keeps sending.

use crate::clock;
use crate::wire::settings::LINGER;
use crate::wire::{MAX_QUEUED_MESSAGES, MAY_RECONNECT, NOT_READING, STREAM_ENDED, close, describe};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use cinderkeep_session::IDLE_TIMEOUT;
use cinderkeep_session::framing::{self, Deframer, READ_BYTES};
use quinn::{Connection, ConnectionError, ReadError, RecvStream, SendStream, WriteError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::{sync::mpsc, task::JoinHandle};

/// Starts carrying packets. Call it inside a runtime.
pub(crate) fn open(
    connection: Connection,
    (send, receive): (SendStream, RecvStream),
) -> (PacketSender, PacketReceiver) {
    let shared = Arc::new(ChannelState { connection, close_reason: OnceLock::new() });
    let (messages, queued) = mpsc::channel(MAX_QUEUED_MESSAGES);
    let writer = tokio::spawn(write_messages(shared.clone(), send, queued));
    (
        PacketSender { shared: shared.clone(), messages, writer },
        PacketReceiver { shared, stream: receive, deframer: Deframer::default(), close_deadline: None },
    )
}

pub(crate) fn last_packet(error: &ConnectionError) -> Packet {
    let is_lost = match error {
        ConnectionError::TimedOut | ConnectionError::Reset => true,
        ConnectionError::ApplicationClosed(close) => close.error_code == MAY_RECONNECT,
        // This is also how a socket that has failed shows.
        ConnectionError::TransportError(_) => true,
        _ => false,
    };
    if is_lost { Packet::Lost(describe(error)) } else { Packet::Close(describe(error)) }
}

struct ChannelState {
    connection: Connection,
    /// quinn does not give back the reason of a close from this end.
    close_reason: OnceLock<String>,
}

impl ChannelState {
    fn close(&self, reason: &str) -> String {
        let reason = self.close_reason.get_or_init(|| reason.into());
        close(&self.connection, reason);
        reason.clone()
    }

    fn last_packet(&self, error: &ConnectionError) -> Packet {
        self.close_reason.get().cloned().map_or_else(|| last_packet(error), Packet::Close)
    }
}

pub(crate) struct PacketSender {
    shared: Arc<ChannelState>,
    messages: mpsc::Sender<Bytes>,
    writer: JoinHandle<()>,
}

impl PacketSender {
    /// Ends the stream, and waits until the server has all that was sent on it.
    pub async fn finish(self) {
        drop(self.messages);
        let _ = self.writer.await;
    }

    /// Never waits. A failure ends the connection, which the [`PacketReceiver`] reports.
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
            Packet::Close(reason) | Packet::Lost(reason) => drop(self.shared.close(&reason)),
        }
    }
}

async fn write_messages(
    shared: Arc<ChannelState>,
    mut stream: SendStream,
    mut queued: mpsc::Receiver<Bytes>,
) {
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
    if stream.finish().is_ok() {
        let _ = stream.stopped().await;
    }
}

pub(crate) struct PacketReceiver {
    shared: Arc<ChannelState>,
    stream: RecvStream,
    deframer: Deframer,
    /// The server ends its stream to have its last messages acknowledged, and then closes by this time.
    close_deadline: Option<Duration>,
}

impl PacketReceiver {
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
                chunk = self.stream.read_chunk(READ_BYTES, true), if self.close_deadline.is_none() => match chunk {
                    Ok(Some(chunk)) => self.deframer.push(&chunk.bytes),
                    Err(ReadError::ConnectionLost(error)) => return self.shared.last_packet(&error),
                    Ok(None) | Err(_) => self.close_deadline = Some(clock::now() + 2 * LINGER),
                },
                datagram = self.shared.connection.read_datagram() => return match datagram {
                    Ok(bytes) => Packet::Datagram(bytes),
                    Err(error) => self.shared.last_packet(&error),
                },
                () = clock::sleep_until(self.close_deadline) => return self.close(STREAM_ENDED),
            }
        }
    }

    /// Ends the connection, and gives the packet that says so to this end.
    fn close(&self, reason: &str) -> Packet {
        Packet::Close(self.shared.close(reason))
    }
}
