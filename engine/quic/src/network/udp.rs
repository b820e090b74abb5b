//! The system's socket, on which any thread may send.

use crate::wire;
use cinderkeep_directory::FourTuple;
use quinn_udp::{Transmit, UdpSocketState};
use std::io;
use std::net::{SocketAddr, UdpSocket};

/// About 50 ms of a thousand players' inputs.
const RECEIVE_BUFFER_BYTES: usize = 1 << 20;

pub(crate) struct Udp {
    pub(super) socket: UdpSocket,
    /// `None` where the system refuses the options that it sets, as Wine does. Packets then go one to a call.
    pub(super) state: Option<UdpSocketState>,
    pub local: SocketAddr,
}

impl Udp {
    pub fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        // The system may grant less, which only makes a crowd's packets likelier to be dropped during a stall.
        let _ = socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER_BYTES);
        let state = UdpSocketState::new((&socket).into())
            .inspect_err(|cause| tracing::debug!(%cause, "using a plain socket"))
            .ok();
        Ok(Self { local: socket.local_addr()?, socket, state })
    }

    pub(super) fn receive_buffer_bytes(&self) -> usize {
        socket2::SockRef::from(&self.socket).recv_buffer_size().unwrap_or(0)
    }

    /// Any failure, even a full buffer, is a lost datagram.
    pub fn send(&self, to: FourTuple, contents: &[u8]) {
        let destination = wire::in_family_of(self.local, to.remote);
        let _ = self.try_send(&Transmit {
            destination,
            ecn: None,
            contents,
            segment_size: None,
            src_ip: to.local_ip,
        });
    }

    pub(super) fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        match &self.state {
            Some(state) => state.try_send((&self.socket).into(), transmit),
            None => self.socket.send_to(transmit.contents, transmit.destination).map(drop),
        }
    }
}
