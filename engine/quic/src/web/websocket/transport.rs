//! A room's end of a WebSocket.

use super::state::SocketState;
use crate::clock;
use cinderkeep_engine::Packet;
use cinderkeep_session::{Transport, TransportKind, TransportStats};
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio::sync::Notify;

/// This many bytes count as one more frame, so that the limit on frames holds for fragments too.
const BYTES_PER_FRAME: u64 = 256;

pub(super) struct SharedSocket {
    pub state: Mutex<SocketState>,
    pub has_unsent: Notify,
    pub has_unread: Notify,
}

impl SharedSocket {
    pub fn new() -> Self {
        let state = Mutex::new(SocketState::new(clock::now()));
        Self { state, has_unsent: Notify::new(), has_unread: Notify::new() }
    }

    pub async fn readable(self: Arc<Self>) {
        self.has_unread.notified().await;
    }

    pub fn close(&self, reason: &str) {
        self.state.lock().send(Packet::Close(reason.into()), clock::now());
        self.has_unsent.notify_one();
    }
}

pub(super) struct WebSocketTransport(pub Arc<SharedSocket>);

impl Transport for WebSocketTransport {
    fn kind(&self) -> TransportKind {
        TransportKind::WebSocket
    }

    fn send(&mut self, packet: Packet) {
        self.0.state.lock().send(packet, clock::now());
    }

    fn flush(&mut self) {
        self.0.has_unsent.notify_one();
    }

    fn receive(&mut self, _now: Duration, arrivals: &mut Vec<(Duration, Packet)>) -> usize {
        self.0.state.lock().receive(arrivals)
    }

    fn stats(&self) -> TransportStats {
        let state = self.0.state.lock();
        let frames_received = state.stats.frames_received + state.stats.bytes_received / BYTES_PER_FRAME;
        TransportStats { round_trip: state.pings.round_trip, frames_received, ..state.stats }
    }
}
