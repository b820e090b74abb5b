//! A handle on one connection, whose client opens at most one stream.

use super::Network;
use super::slot::{ACK_HOLD, Slot};
use crate::wire::{self, NOT_READING, Purpose, framing, settings::IDLE_TIMEOUT};
use bytes::Bytes;
use cinderkeep_engine::Packet;
use quinn_proto::{ConnectionError, ConnectionStats, ReadError};
use slotmap::DefaultKey as Key;
use std::net::{IpAddr, SocketAddr};
use std::{future::poll_fn, sync::Arc, task::Poll, time::Instant};

/// Dropping the last clone closes the connection. Only one task at a time may wait on it.
#[derive(Clone)]
pub(crate) struct Connection(Arc<Handle>);

struct Handle {
    network: Network,
    key: Key,
}

impl Handle {
    fn with<T>(&self, work: impl FnOnce(&mut Slot) -> T) -> T {
        work(&mut self.network.lock().hub.slots[self.key])
    }

    /// Sends at once whatever `work` gives rise to.
    fn act(&self, work: impl FnOnce(&mut Slot)) {
        self.network.change(|state| {
            work(&mut state.hub.slots[self.key]);
            state.hub.enqueue(self.key);
            state.hub.flush();
        });
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.act(|slot| {
            (slot.is_abandoned, slot.waker, slot.screen) = (true, None, None);
            slot.close(wire::FOR_GOOD, "");
        });
    }
}

impl Connection {
    pub(super) fn new(network: Network, key: Key) -> Self {
        Self(Arc::new(Handle { network, key }))
    }

    pub fn network(&self) -> &Network {
        &self.0.network
    }

    /// Waits until `find` gives something, or the connection ends.
    async fn until<T>(&self, mut find: impl FnMut(&mut Slot) -> Option<T>) -> Result<T, ConnectionError> {
        poll_fn(|context| {
            self.0.with(|slot| match (find(slot), &slot.ended) {
                (Some(found), _) => Poll::Ready(Ok(found)),
                (None, Some(error)) => Poll::Ready(Err(error.clone())),
                (None, None) => {
                    slot.waker = Some(context.waker().clone());
                    Poll::Pending
                }
            })
        })
        .await
    }

    pub async fn established(&self) -> Result<Purpose, ConnectionError> {
        self.until(|slot| slot.is_established.then(|| Purpose::of(slot.quic.crypto_session()))).await
    }

    pub async fn stream_opened(&self) -> Result<(), ConnectionError> {
        self.until(|slot| slot.stream.map(drop)).await
    }

    pub fn has_ended(&self) -> bool {
        self.0.with(|slot| slot.ended.is_some())
    }

    pub async fn closed(&self) {
        let _ = self.until(|_| None::<()>).await;
    }

    /// Up to `most` of the stream's next bytes, or `None` once the client has ended it. Cancelling loses nothing.
    pub async fn read(&self, most: usize) -> Result<Option<Bytes>, ConnectionError> {
        let find = |slot: &mut Slot| {
            let mut stream = slot.quic.recv_stream(slot.stream?);
            let Ok(mut chunks) = stream.read(true) else { return Some((Err(()), false)) };
            let (chunk, grants_credit) = (chunks.next(most), chunks.finalize().should_transmit());
            match chunk {
                Ok(chunk) => Some((Ok(chunk.map(|it| it.bytes)), grants_credit)),
                Err(ReadError::Blocked) => None,
                Err(ReadError::Reset(_)) => Some((Err(()), grants_credit)),
            }
        };
        let (chunk, grants_credit) = self.until(find).await?;
        if grants_credit {
            self.0.act(|_| ());
        }
        // What was read before a reset must not pass for the whole.
        chunk.map_err(|()| {
            self.close(wire::STREAM_ENDED);
            ConnectionError::LocallyClosed
        })
    }

    /// The next `count` bytes, or fewer if the stream ends first.
    pub async fn read_up_to(&self, count: usize) -> Result<Vec<u8>, ConnectionError> {
        let mut bytes = Vec::new();
        while bytes.len() < count
            && let Some(chunk) = self.read(count - bytes.len()).await?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    }

    /// Writes to the stream, and ends that if `is_last`. A failure ends the connection.
    pub fn write(&self, bytes: Vec<u8>, is_last: bool) {
        self.0.act(|slot| {
            slot.write_later([bytes.into()]);
            slot.finishes = is_last;
        });
    }

    /// Queues a packet of the game for [`Network::flush`]. A failure ends the connection.
    pub fn queue(&self, packet: Packet) {
        let hub = &mut self.0.network.lock().hub;
        let slot = &mut hub.slots[self.0.key];
        match packet {
            Packet::Datagram(bytes) => {
                if let Err(error) = slot.send_datagram(bytes) {
                    slot.close(wire::FOR_GOOD, &format!("cannot send datagrams: {error}"));
                }
            }
            Packet::Message(_) if slot.unwritten.len() >= 2 * wire::MAX_QUEUED_MESSAGES => {
                slot.close(wire::FOR_GOOD, NOT_READING);
            }
            Packet::Message(bytes) => {
                slot.write_later(framing::frame(bytes));
                slot.write();
            }
            Packet::Close(reason) => slot.close_after_messages(&reason),
            Packet::Lost(reason) => slot.close(wire::MAY_RETURN, &reason),
        }
        hub.enqueue(self.0.key);
    }

    /// Whether the client has let a message wait for as long as a silent one is given.
    pub fn is_deaf(&self) -> bool {
        self.0.with(|slot| !slot.unwritten.is_empty() && slot.unwritten_since.elapsed() >= IDLE_TIMEOUT)
    }

    /// `screen` sees each later datagram as it arrives, and may give a reason to close. It runs under the
    /// network's lock, so it must neither use nor hold a connection.
    pub fn screen_datagrams(
        &self,
        screen: impl FnMut(Instant, &[u8]) -> Result<(), String> + Send + 'static,
    ) {
        self.0.with(|slot| slot.screen = Some(Box::new(screen)));
    }

    /// Hands over the datagrams that have been read, each with the time of its arrival.
    pub fn take_datagrams(&self, mut take: impl FnMut(Instant, Bytes)) {
        self.0.with(|slot| slot.datagrams.drain(..).for_each(|(arrived, bytes)| take(arrived, bytes)));
    }

    pub fn close(&self, reason: &str) {
        self.0.act(|slot| slot.close(wire::FOR_GOOD, reason));
    }

    /// Tells the game why the connection has ended. A client that closes has left, whatever its code: else it
    /// could have seats held faster than time-outs allow.
    pub fn last_packet(&self) -> Packet {
        self.0.with(|slot| match (&slot.closed_for, &slot.ended) {
            (None, Some(error @ (ConnectionError::TimedOut | ConnectionError::Reset))) => {
                Packet::Lost(wire::describe(error))
            }
            (None, Some(error)) => Packet::Close(wire::describe(error)),
            (reason, _) => Packet::Close(reason.clone().unwrap_or_default()),
        })
    }

    pub fn remote_address(&self) -> SocketAddr {
        self.0.with(|slot| slot.quic.remote_address())
    }

    pub fn local_ip(&self) -> Option<IpAddr> {
        self.0.with(|slot| slot.quic.local_ip())
    }

    pub fn stats(&self) -> ConnectionStats {
        let (mut stats, is_riding) = self.0.with(|slot| (slot.quic.stats(), slot.is_riding()));
        if is_riding {
            stats.path.rtt = stats.path.rtt.saturating_sub(ACK_HOLD);
        }
        stats
    }
}

impl wire::SessionKeys for Connection {
    fn export(&self, output: &mut [u8], label: &[u8], context: &[u8]) -> bool {
        self.0.with(|slot| slot.quic.crypto_session().export_keying_material(output, label, context).is_ok())
    }
}
