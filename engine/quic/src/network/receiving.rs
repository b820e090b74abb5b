//! Reads the UDP socket in batches, with the time at which each packet arrived.

use super::udp::Udp;
use crate::wire::is_about_one_peer;
use quinn_udp::{BATCH_SIZE, RecvMeta};
use std::io::{self, ErrorKind, IoSliceMut};
use std::time::{Instant, SystemTime};

/// The system may join a sender's packets into one of this size.
const LARGEST_READ_BYTES: usize = u16::MAX as usize;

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

    /// Whether the system says when packets arrived, so that reading them late loses nothing. `None` if none came.
    pub fn has_timestamps(&self) -> Option<bool> {
        self.metas[..self.count].first().map(|meta| meta.timestamp.is_some())
    }

    /// Nothing that is still to be read from `udp` arrived before `read_through`, which this moves on.
    pub fn receive(&mut self, udp: &Udp, read_through: &mut Instant) -> io::Result<()> {
        let mut parts = self.buffer.chunks_mut(LARGEST_READ_BYTES);
        let mut parts: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        self.count = loop {
            let read = match &udp.state {
                Some(state) => state.recv((&udp.socket).into(), &mut parts, &mut self.metas),
                None => receive_plainly(udp, &mut parts, &mut self.metas),
            };
            match read {
                Ok(count) => break count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break 0,
                Err(error) if is_about_one_peer(&error) => {}
                Err(error) => return Err(error),
            }
        };
        let (now, wall_clock) = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        for (meta, arrived) in self.metas.iter().zip(&mut self.arrivals).take(self.count) {
            let age = meta.timestamp.map(|stamp| wall_clock.saturating_sub(stamp)).unwrap_or_default();
            // Timestamps are by the wall clock, which may have been set meanwhile.
            *arrived = now - age.min(now - *read_through);
            *read_through = *arrived;
        }
        if !self.is_full() {
            *read_through = now;
        }
        Ok(())
    }
}

fn receive_plainly(udp: &Udp, parts: &mut [IoSliceMut<'_>], metas: &mut [RecvMeta]) -> io::Result<usize> {
    for (count, (part, meta)) in parts.iter_mut().zip(metas).enumerate() {
        match udp.socket.recv_from(part) {
            Ok((length, sender)) => (meta.len, meta.stride, meta.addr) = (length, length, sender),
            Err(error) if count == 0 => return Err(error),
            Err(_) => return Ok(count),
        }
    }
    Ok(parts.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loopback::{self, PATIENCE};
    use crate::network::socket::Socket;
    use quinn_proto::Transmit;

    #[test]
    fn a_plain_socket_gives_each_packet_with_its_sender_and_answers() {
        let (udp, peer) = (loopback::socket(), loopback::socket());
        let (address, sender) = (udp.local_addr().unwrap(), peer.local_addr().unwrap());
        udp.set_nonblocking(true).unwrap();
        let socket = Socket::new(Udp { socket: udp, state: None, local: address });
        let sent: Vec<_> = (1..=BATCH_SIZE + 2).map(|length| (sender, vec![7; length])).collect();
        sent.iter().for_each(|(_, bytes)| _ = peer.send_to(bytes, address).unwrap());
        let (mut batch, mut read, began) = (RecvBatch::new(), Vec::new(), Instant::now());
        while read.len() < sent.len() && began.elapsed() < PATIENCE {
            batch.receive(&socket.udp, &mut { began }).unwrap();
            read.extend(batch.packets().map(|(_, meta, bytes)| (meta.addr, bytes.to_vec())));
        }
        assert_eq!(read, sent);

        let transmit = Transmit { destination: sender, ecn: None, size: 5, segment_size: None, src_ip: None };
        assert!(socket.try_send(&transmit, b"hello"));
        peer.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(peer.recv_from(&mut [0; 9]).unwrap(), (5, address));
    }
}
