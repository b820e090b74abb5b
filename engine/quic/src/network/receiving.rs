//! Reads the UDP socket in batches, with the time at which each packet arrived.

use super::udp::Udp;
use crate::{clock, wire::is_about_one_peer};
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
    /// Nothing that is still to be read arrived before this.
    read_through: Instant,
}

impl RecvBatch {
    pub fn new() -> Self {
        Self {
            buffer: vec![0; LARGEST_READ_BYTES * BATCH_SIZE],
            metas: [RecvMeta::default(); BATCH_SIZE],
            arrivals: [Instant::now(); BATCH_SIZE],
            count: 0,
            read_through: clock::origin(),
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

    pub fn receive(&mut self, udp: &Udp) -> io::Result<()> {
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
            *arrived = now - age.min(now - self.read_through);
            self.read_through = *arrived;
        }
        if !self.is_full() {
            self.read_through = now;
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
