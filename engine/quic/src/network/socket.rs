//! The UDP socket: batches in, with the time at which each packet arrived, and packets out.

use super::interceptor::{Interceptor, relayed_client};
use super::udp::Udp;
use crate::wire::is_about_one_peer;
use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, RecvMeta};
use std::io::{self, ErrorKind, IoSliceMut};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

/// The system may join a sender's packets into one of this size.
const LARGEST_READ_BYTES: usize = u16::MAX as usize;
/// Packets to one client that go in one call, where the system can cut them apart.
const MAX_SEGMENTS: usize = 10;

/// What one call read. Only the memory pages that packets reach become resident.
pub(super) struct RecvBatch {
    buffer: Vec<u8>,
    metas: [RecvMeta; BATCH_SIZE],
    arrivals: [Instant; BATCH_SIZE],
    count: usize,
}

impl RecvBatch {
    pub fn new() -> Self {
        Self {
            buffer: vec![0; LARGEST_READ_BYTES * BATCH_SIZE],
            metas: [RecvMeta::default(); BATCH_SIZE],
            arrivals: [Instant::now(); BATCH_SIZE],
            count: 0,
        }
    }

    /// Whether more may be waiting.
    pub fn is_full(&self) -> bool {
        self.count == BATCH_SIZE
    }

    pub fn packets(&self) -> impl Iterator<Item = (Instant, &RecvMeta, &[u8])> {
        let reads = self.metas.iter().zip(self.buffer.chunks(LARGEST_READ_BYTES)).zip(self.arrivals);
        reads.take(self.count).flat_map(|((meta, bytes), arrived)| {
            let packets = bytes[..meta.len.min(bytes.len())].chunks(meta.stride.max(1));
            // An empty one is work too, and must count toward the limits on reading.
            packets.chain((meta.len == 0).then_some(&[][..])).map(move |packet| (arrived, meta, packet))
        })
    }
}

pub(super) struct Socket {
    pub udp: Arc<Udp>,
    pub interceptor: Option<Arc<dyn Interceptor>>,
    /// Whether the system says when packets arrived, so that reading them late loses nothing.
    pub has_timestamps: bool,
    /// Nothing that is still to be read arrived before this.
    read_through: Instant,
    /// Where QUIC writes the next packets.
    pub outgoing: Vec<u8>,
    /// What the system had no room for.
    held: Option<(Transmit, Vec<u8>)>,
}

impl Socket {
    pub fn new(udp: Udp) -> Self {
        Self {
            udp: Arc::new(udp),
            interceptor: None,
            has_timestamps: false,
            read_through: Instant::now(),
            outgoing: vec![],
            held: None,
        }
    }

    /// A second handle, which wakes the current runtime for each packet until it is dropped.
    pub fn readiness(&self) -> io::Result<tokio::net::UdpSocket> {
        let clone = self.udp.socket.try_clone()?;
        clone.set_nonblocking(true)?;
        tokio::net::UdpSocket::from_std(clone)
    }

    pub fn receive(&mut self, batch: &mut RecvBatch) -> io::Result<()> {
        let mut parts = batch.buffer.chunks_mut(LARGEST_READ_BYTES);
        let mut parts: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        batch.count = loop {
            let read = match &self.udp.state {
                Some(state) => state.recv((&self.udp.socket).into(), &mut parts, &mut batch.metas),
                None => self.receive_plainly(&mut parts, &mut batch.metas),
            };
            match read {
                Ok(count) => break count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break 0,
                Err(error) if is_about_one_peer(&error) => {}
                Err(error) => return Err(error),
            }
        };
        let (now, wall_clock) = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        for (meta, arrived) in batch.metas.iter().zip(&mut batch.arrivals).take(batch.count) {
            self.has_timestamps = meta.timestamp.is_some();
            let age = meta.timestamp.map(|stamp| wall_clock.saturating_sub(stamp)).unwrap_or_default();
            // Timestamps are by the wall clock, which may have been set meanwhile.
            *arrived = now - age.min(now - self.read_through);
            self.read_through = *arrived;
        }
        if !batch.is_full() {
            self.read_through = now;
        }
        Ok(())
    }

    fn receive_plainly(&self, parts: &mut [IoSliceMut<'_>], metas: &mut [RecvMeta]) -> io::Result<usize> {
        for (count, (part, meta)) in parts.iter_mut().zip(metas).enumerate() {
            match self.udp.socket.recv_from(part) {
                Ok((length, sender)) => (meta.len, meta.stride, meta.addr) = (length, length, sender),
                Err(error) if count == 0 => return Err(error),
                Err(_) => return Ok(count),
            }
        }
        Ok(parts.len())
    }

    pub fn max_segments(&self) -> usize {
        self.udp.state.as_ref().map_or(1, |state| state.max_gso_segments().min(MAX_SEGMENTS))
    }

    /// Sends and empties [`Self::outgoing`]. While the socket [is blocked](Self::is_blocked) that is lost.
    pub fn send(&mut self, transmit: Transmit) {
        if !self.is_blocked() && !self.try_send(&transmit, &self.outgoing) {
            self.held = Some((transmit, std::mem::take(&mut self.outgoing)));
        }
        self.outgoing.clear();
    }

    pub fn is_blocked(&self) -> bool {
        self.held.is_some()
    }

    pub fn try_to_unblock(&mut self) {
        self.held = self.held.take().filter(|(transmit, bytes)| !self.try_send(transmit, bytes));
    }

    /// False if the system has no room. Any other failure is a lost packet.
    fn try_send(
        &self,
        &Transmit { destination, size, segment_size, src_ip, .. }: &Transmit,
        bytes: &[u8],
    ) -> bool {
        if let Some((interceptor, client)) = self.interceptor.as_ref().zip(relayed_client(destination)) {
            bytes[..size]
                .chunks(segment_size.unwrap_or(size))
                .for_each(|packet| interceptor.relay(client, packet));
            return true;
        }
        // The fixed window would ignore ECN's marks, and counting them takes 4 bytes in each acknowledgement.
        let transmit =
            quinn_udp::Transmit { destination, ecn: None, contents: &bytes[..size], segment_size, src_ip };
        !self.udp.try_send(&transmit).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loopback::{self, PATIENCE};

    #[test]
    fn a_plain_socket_gives_each_packet_with_its_sender_and_answers() {
        let (udp, peer) = (loopback::socket(), loopback::socket());
        let (address, sender) = (udp.local_addr().unwrap(), peer.local_addr().unwrap());
        udp.set_nonblocking(true).unwrap();
        let mut socket = Socket::new(Udp { socket: udp, state: None, local: address });
        let sent: Vec<_> = (1..=BATCH_SIZE + 2).map(|length| (sender, vec![7; length])).collect();
        sent.iter().for_each(|(_, bytes)| _ = peer.send_to(bytes, address).unwrap());
        let (mut batch, mut read, began) = (RecvBatch::new(), Vec::new(), Instant::now());
        while read.len() < sent.len() && began.elapsed() < PATIENCE {
            socket.receive(&mut batch).unwrap();
            read.extend(batch.packets().map(|(_, meta, bytes)| (meta.addr, bytes.to_vec())));
        }
        assert_eq!(read, sent);

        socket.outgoing.extend(b"hello");
        socket.send(Transmit { destination: sender, ecn: None, size: 5, segment_size: None, src_ip: None });
        peer.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(peer.recv_from(&mut [0; 9]).unwrap(), (5, address));
    }
}
