//! From an address to a server's sockets.

use super::error::ListenError;
use crate::address::{DEFAULT_PORT, ParsedAddress};
use socket2::{Domain, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};

/// Room for the packets that arrive during a slow tick.
const SOCKET_BUFFER_BYTES: usize = 2 << 20;
const TCP_BACKLOG: i32 = 512;
/// How often a port that the system chose for UDP is given up because TCP's is taken.
const MAX_PORT_RETRIES: usize = 20;

/// Reads an address for [`Listener::bind`](crate::Listener::bind) as people write it: `IP:PORT`, or `IP` for
/// [`DEFAULT_PORT`]. Quotes, a scheme, a prefix length and the like around it are ignored.
///
/// # Errors
/// For any other text, such as a host's name other than `localhost`.
pub fn parse_listen_address(text: &str) -> Result<SocketAddr, ListenError> {
    text.parse()
        .and_then(|parsed: ParsedAddress| parsed.socket_address(Some(DEFAULT_PORT)))
        .map_err(|cause| ListenError::NotAnAddress { cause: cause.to_string() })
}

/// A server's UDP socket.
#[derive(Debug)]
pub(crate) struct BoundSocket {
    pub udp: UdpSocket,
    pub address: SocketAddr,
    /// Whether the system chose the port.
    has_any_port: bool,
}

impl BoundSocket {
    pub fn bind(address: SocketAddr) -> Result<Self, ListenError> {
        Ok(Self { has_any_port: address.port() == 0, ..Self::of(bind_udp(address)?)? })
    }

    pub fn bind_everywhere(port: u16) -> Result<Self, ListenError> {
        match Self::bind((Ipv6Addr::UNSPECIFIED, port).into()) {
            // The machine may have no IPv6.
            Err(ListenError::Bind { .. }) => Self::bind((Ipv4Addr::UNSPECIFIED, port).into()),
            result => result,
        }
    }

    pub fn of(udp: UdpSocket) -> Result<Self, ListenError> {
        Ok(Self { address: udp.local_addr().map_err(ListenError::start)?, udp, has_any_port: false })
    }

    /// Binds the TCP port of the same number. A port that the system chose may change for that.
    pub fn bind_tcp(&mut self) -> Result<TcpListener, ListenError> {
        let mut socket = bind_tcp(self.address);
        for _ in 0..MAX_PORT_RETRIES {
            if self.has_any_port && socket.as_ref().is_err_and(|it| it.kind() == ErrorKind::AddrInUse) {
                *self = Self::bind(SocketAddr::new(self.address.ip(), 0))?;
                socket = bind_tcp(self.address);
            }
        }
        socket
            .map_err(|cause| ListenError::Web { cause: format!("TCP port {}: {cause}", self.address.port()) })
    }
}

fn bind_udp(address: SocketAddr) -> Result<UdpSocket, ListenError> {
    let bind = || -> io::Result<UdpSocket> {
        let socket = open(address, Type::DGRAM)?;
        // A system that refuses these sizes can still serve.
        let _ = socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        let _ = socket.set_send_buffer_size(SOCKET_BUFFER_BYTES);
        socket.bind(&address.into())?;
        Ok(socket.into())
    };
    bind().map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => ListenError::PortInUse { address },
        _ => ListenError::Bind { address, cause },
    })
}

fn bind_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = open(address, Type::STREAM)?;
    // Lets a server restart while its old connections linger. On Windows it would let two share the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(TCP_BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

/// `[::]` takes IPv4 too.
fn open(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() && address.ip().is_unspecified() {
        socket.set_only_v6(false)?;
    }
    Ok(socket)
}
