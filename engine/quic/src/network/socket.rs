//! Sends QUIC's packets, from any thread.

use super::interceptor::{Interceptor, relayed_client};
use super::udp::Udp;
use quinn_proto::Transmit;
use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock};

/// Packets to one client that go in one call, where the system can cut them apart.
const MAX_SEGMENTS: usize = 10;

pub(super) struct Socket {
    pub udp: Arc<Udp>,
    pub interceptor: OnceLock<Arc<dyn Interceptor>>,
}

impl Socket {
    pub fn new(udp: Udp) -> Self {
        Self { udp: Arc::new(udp), interceptor: OnceLock::new() }
    }

    /// A second handle, which wakes the current runtime for each packet until it is dropped.
    pub fn readiness(&self) -> io::Result<tokio::net::UdpSocket> {
        let clone = self.udp.socket.try_clone()?;
        clone.set_nonblocking(true)?;
        tokio::net::UdpSocket::from_std(clone)
    }

    pub fn max_segments(&self) -> usize {
        self.udp.state.as_ref().map_or(1, |state| state.max_gso_segments().min(MAX_SEGMENTS))
    }

    /// False if the system has no room. Any other failure is a lost packet.
    pub fn try_send(
        &self,
        &Transmit { destination, size, segment_size, src_ip, .. }: &Transmit,
        bytes: &[u8],
    ) -> bool {
        if let Some((interceptor, client)) = self.interceptor.get().zip(relayed_client(destination)) {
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
