//! The client's UDP socket.

use crate::wire::{client_bind_ip, is_about_one_peer};
use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, Runtime, TokioRuntime, UdpPoller};
use socket2::{Domain, Socket, Type};
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{Ipv6Addr, SocketAddr, UdpSocket};
use std::task::{Context, Poll, ready};
use std::{pin::Pin, sync::Arc};
use tokio::io::ReadBuf;

/// A new socket that can reach `server`.
pub(crate) fn toward(server: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    wrap(UdpSocket::bind((client_bind_ip(server.ip()), 0))?)
}

/// A new socket that can reach `directory`, and its hosts in either family.
pub(super) fn toward_hosts(directory: SocketAddr) -> io::Result<UdpSocket> {
    let dual_stack = || {
        let socket = Socket::new(Domain::IPV6, Type::DGRAM, None)?;
        socket.set_only_v6(false)?;
        socket.bind(&SocketAddr::from((Ipv6Addr::UNSPECIFIED, 0)).into())?;
        io::Result::Ok(socket.into())
    };
    // The machine may have no IPv6.
    let dual_stack = (!directory.ip().is_loopback()).then(dual_stack).and_then(Result::ok);
    dual_stack.map_or_else(|| UdpSocket::bind((client_bind_ip(directory.ip()), 0)), Ok)
}

pub(super) fn wrap(socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    TokioRuntime.wrap_udp_socket(socket.try_clone()?).or_else(|cause| {
        tracing::debug!(%cause, "using a plain socket");
        Ok(Arc::new(PlainSocket::new(socket)?) as _)
    })
}

/// For a system that refuses the options that quinn sets, as Wine does.
#[derive(Clone, Debug)]
struct PlainSocket(Arc<tokio::net::UdpSocket>);

impl PlainSocket {
    fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self(Arc::new(tokio::net::UdpSocket::from_std(socket)?)))
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(Self::clone(&self))
    }

    /// Any failure but a full buffer is a lost packet.
    fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        match self.0.try_send_to(transmit.contents, transmit.destination) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    fn poll_recv(
        &self,
        context: &mut Context<'_>,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            let mut buffer = ReadBuf::new(&mut buffers[0]);
            match ready!(self.0.poll_recv_from(context, &mut buffer)) {
                Ok(addr) => {
                    let len = buffer.filled().len();
                    metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
                    return Poll::Ready(Ok(1));
                }
                Err(error) if is_about_one_peer(&error) => {}
                Err(error) => return Poll::Ready(Err(error)),
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// tokio wakes only the last task that asked, which is enough for an endpoint with one connection.
impl UdpPoller for PlainSocket {
    fn poll_writable(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.poll_send_ready(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{loopback, wire::settings};

    #[tokio::test]
    async fn a_plain_socket_carries_a_handshake() {
        let (network, address) = loopback::network();
        let socket = Arc::new(PlainSocket::new(loopback::socket()).unwrap());
        let endpoint = quinn::Endpoint::new_with_abstract_socket(
            settings::client_endpoint(),
            None,
            socket,
            Arc::new(TokioRuntime),
        );
        let meeting = async {
            tokio::join!(loopback::connect_from(endpoint.unwrap(), address), loopback::accept(&network))
        };
        let (client, _server) = tokio::time::timeout(loopback::PATIENCE, meeting).await.unwrap();
        assert_eq!(client.remote_address(), address);
    }
}
