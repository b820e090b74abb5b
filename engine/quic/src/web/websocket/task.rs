//! Moves one WebSocket's bytes.

use super::metered::MeteredReader;
use super::pings::PING_INTERVAL;
use super::transport::{SharedSocket, WebSocketTransport};
use crate::clock;
use crate::service::{Admitted, Service};
use crate::wire::{SESSION_ENDED, settings::LINGER};
use bytes::Bytes;
use cinderkeep_directory::Code;
use cinderkeep_engine::Packet;
use cinderkeep_session::{ConnectionPermit, Refusal};
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use std::{future::pending, sync::Arc};
use tokio::time::sleep;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, error::ProtocolError};

const MAX_BYTES: usize = 1 + Packet::MAX_MESSAGE_BYTES;
const BUFFER_BYTES: usize = 4 << 10;

/// Runs until the connection has closed. It holds `evicted`, and with that its slot, until it has joined, or
/// else to the end.
pub(in crate::web) async fn serve(
    stream: Upgraded,
    permit: Result<ConnectionPermit, Refusal>,
    code: Option<Code>,
    service: &impl Service,
    evicted: impl Future<Output = ()>,
    stop_reason: impl Future<Output = String>,
) {
    let config = WebSocketConfig::default()
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(BUFFER_BYTES)
        .max_write_buffer_size(BUFFER_BYTES + 2 * MAX_BYTES)
        .max_message_size(Some(MAX_BYTES))
        .max_frame_size(Some(MAX_BYTES));
    let (socket, (reader, writer)) = (Arc::new(SharedSocket::new()), tokio::io::split(TokioIo::new(stream)));
    let stream = tokio::io::join(MeteredReader(reader, &socket), writer);
    let (sink, frames) = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await.split();
    let join = async {
        match permit {
            Ok(permit) => {
                let transport = WebSocketTransport(socket.clone());
                let deadline = clock::now() + service.handshake_timeout();
                let socket = socket.clone();
                let readable = move || socket.clone().readable();
                service.join(Admitted { transport, readable, permit, deadline, code }).await;
            }
            Err(refusal) => socket.close(&refusal.reason),
        }
        if socket.state.lock().closed_at.is_some() {
            pending().await
        }
    };
    let exchange = async {
        tokio::select! {
            () = read(frames, &socket) => {}
            _ = write(sink, &socket) => {}
        }
        // The socket is gone. Unless it was closed, the player is now silent.
        if socket.state.lock().closed_at.is_none() {
            pending().await
        }
    };
    let until_evicted = async {
        tokio::select! {
            () = join => pending().await,
            () = evicted => {}
        }
    };
    let close_at_stop = async {
        socket.close(&stop_reason.await);
        pending().await
    };
    tokio::select! {
        () = exchange => {}
        () = time_out(&socket) => {}
        () = until_evicted => {}
        () = close_at_stop => {}
    }
}

async fn read(mut frames: impl Stream<Item = Result<Message, Error>> + Unpin, socket: &SharedSocket) {
    while let Some(frame) = frames.next().await {
        let now = clock::now();
        match frame {
            Ok(frame) => {
                let mut state = socket.state.lock();
                state.count_frame(now);
                match frame {
                    Message::Pong(payload) => state.pings.handle_pong(&payload, now),
                    Message::Ping(_) => {}
                    Message::Close(_) => state.end(Packet::Close(SESSION_ENDED.into()), now),
                    other => state.handle_binary(&other.into_data(), now),
                }
            }
            Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => return,
            Err(error) => {
                socket.close(&format!("the WebSocket failed: {error}"));
                socket.has_unread.notify_one();
                return pending().await;
            }
        }
        socket.has_unread.notify_one();
        while !socket.state.lock().has_room_to_read() {
            sleep(PING_INTERVAL).await;
        }
        // Buffered frames need no I/O, so a flood of them would otherwise starve the other sockets.
        tokio::task::consume_budget().await;
    }
}

async fn write(
    mut sink: impl Sink<Message, Error = Error> + Unpin,
    socket: &SharedSocket,
) -> Result<(), Error> {
    let mut next_ping_at = clock::now();
    loop {
        while let Some(bytes) = { socket.state.lock().next_to_send(clock::now()) } {
            sink.feed(Message::Binary(bytes)).await?;
        }
        if clock::now() >= next_ping_at {
            next_ping_at = clock::now() + PING_INTERVAL;
            let ping = socket.state.lock().pings.start(clock::now());
            if let Some(payload) = ping {
                sink.feed(Message::Ping(Bytes::copy_from_slice(&payload))).await?;
            }
        }
        sink.flush().await?;
        tokio::select! {
            () = socket.has_unsent.notified() => {}
            () = clock::sleep_until(Some(next_ping_at)) => {}
        }
    }
}

/// Ends once a closed connection has lingered for its last messages. The page closes sooner, when it has read them.
async fn time_out(socket: &SharedSocket) {
    loop {
        sleep(LINGER / 8).await;
        let mut state = socket.state.lock();
        state.check_timeout(clock::now());
        if state.closed_at.is_some_and(|at| clock::now() >= at + LINGER) {
            return;
        }
    }
}
