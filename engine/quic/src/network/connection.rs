//! A handle on one connection, and on the one stream that carries its messages.

use super::connection_state::ConnectionState;
use super::endpoint::SharedConnection;
use super::shared::Network;
use crate::wire::{self, Purpose};
use bytes::Bytes;
use cinderkeep_engine::internal::prefetch;
use quinn_proto::{ConnectionError, ConnectionStats};
use std::net::{IpAddr, SocketAddr};
use std::{future::poll_fn, sync::Arc, task::Poll};

/// Dropping the last clone closes the connection. Only one task at a time may wait on it.
#[derive(Clone)]
pub(crate) struct Connection(Arc<ConnectionRef>);

struct ConnectionRef {
    network: Network,
    state: SharedConnection,
}

impl Drop for ConnectionRef {
    fn drop(&mut self) {
        let state = &mut *self.state.lock();
        state.waker = None;
        state.close(wire::FINAL_CLOSE, "");
        self.network.drive_connection(state);
    }
}

impl Connection {
    /// Begins the handshake.
    pub fn accept(network: &Network, incoming: quinn_proto::Incoming) -> Result<Self, ConnectionError> {
        Ok(Self(Arc::new(ConnectionRef { network: network.clone(), state: network.accept(incoming)? })))
    }

    /// Only sending needs QUIC's own state, which is large.
    pub fn prefetch(&self, is_for_sending: bool) {
        prefetch(&*self.0.state);
        if is_for_sending {
            self.0.state.lock().prefetch_quic();
        }
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut ConnectionState) -> T) -> T {
        work(&mut self.0.state.lock())
    }

    /// What `work` has queued leaves with the next [`Self::flush`].
    pub fn queue(&self, work: impl FnOnce(&mut ConnectionState)) {
        self.with(|state| {
            work(state);
            state.has_unsent = true;
        });
    }

    /// The background task retries a full socket.
    pub fn flush(&self) {
        self.with(|state| {
            if state.has_unsent {
                self.0.network.drive_connection(state);
            }
        });
    }

    /// For `work` that reads. Any close or flow-control credit that results is sent at once.
    pub fn with_urgent_flush<T>(&self, work: impl FnOnce(&mut ConnectionState) -> T) -> T {
        self.with(|state| {
            let result = work(state);
            if state.has_urgent_frames {
                self.0.network.drive_connection(state);
            }
            result
        })
    }

    /// Waits until `find` gives something, or the connection ends.
    async fn until<T>(
        &self,
        mut find: impl FnMut(&mut ConnectionState) -> Option<T>,
    ) -> Result<T, ConnectionError> {
        poll_fn(|context| {
            self.with_urgent_flush(|state| match (find(state), &state.ended) {
                (Some(found), _) => Poll::Ready(Ok(found)),
                (None, Some(error)) => Poll::Ready(Err(error.clone())),
                (None, None) => {
                    state.waker = Some(context.waker().clone());
                    Poll::Pending
                }
            })
        })
        .await
    }

    pub async fn established(&self) -> Result<Purpose, ConnectionError> {
        self.until(|state| state.is_established.then(|| Purpose::of(state.quic.crypto_session()))).await
    }

    pub async fn stream_opened(&self) -> Result<(), ConnectionError> {
        self.until(|state| state.stream.map(drop)).await
    }

    /// Waits for a datagram, data on the stream, or the end of the connection.
    pub async fn readable(self) {
        let _ = self
            .until(|state| (state.may_have_stream_data || !state.datagrams.is_empty()).then_some(()))
            .await;
    }

    /// Up to `most` of the stream's next bytes, or `None` at its end.
    pub(super) async fn read_chunk(&self, most: usize) -> Result<Option<Bytes>, ConnectionError> {
        self.until(|state| match state.read(most) {
            Poll::Ready(chunk) => Some(chunk),
            Poll::Pending => None,
        })
        .await
    }

    /// The stream's next `count` bytes, or fewer if it ends first.
    pub async fn read_up_to(&self, count: usize) -> Result<Vec<u8>, ConnectionError> {
        let mut bytes = Vec::new();
        while bytes.len() < count
            && let Some(chunk) = self.read_chunk(count - bytes.len()).await?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    }

    /// Writes to the stream. A failure ends the connection.
    pub fn write(&self, bytes: Vec<u8>) {
        self.queue(|state| state.write_later([bytes.into()]));
        self.flush();
    }

    /// Writes the stream's last bytes, and waits for the peer to close. Closing first would discard what is still on
    /// its way.
    pub async fn reply(&self, bytes: Vec<u8>) {
        self.queue(|state| {
            state.write_later([bytes.into()]);
            state.finishes_stream = true;
        });
        self.flush();
        let _ = self.until(|_| None::<()>).await;
    }

    pub fn close(&self, reason: &str) {
        self.with_urgent_flush(|state| state.close(wire::FINAL_CLOSE, reason));
    }

    pub fn is_webtransport(&self) -> bool {
        self.with(|state| state.is_webtransport())
    }

    pub fn remote_address(&self) -> SocketAddr {
        self.with(|state| state.quic.remote_address())
    }

    pub fn local_ip(&self) -> Option<IpAddr> {
        self.with(|state| state.quic.local_ip())
    }

    pub fn stats(&self) -> ConnectionStats {
        self.with(|state| state.quic.stats())
    }
}

impl wire::SessionKeys for Connection {
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool {
        self.with(|state| state.quic.crypto_session().export_keying_material(output, label, context).is_ok())
    }
}
