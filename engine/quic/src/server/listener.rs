//! The socket, and the life of a server on it.

use super::accept::Acceptor;
use super::driver::SessionDriver;
use super::{
    binding::{bind, bind_tcp},
    error::ListenError,
    hosted::Hosted,
};
use crate::network::Network;
use crate::requests::AdminChannel;
use crate::session_handle::SessionHandle;
use crate::trust::Identity;
use crate::web::{WebOptions, WebServer};
use crate::wire::settings;
use cinderkeep_engine::{Game, Server};
use cinderkeep_session::{AcceptFilter, AccessControl, Limits, Rooms};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::{sync::Arc, thread, time::Duration};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

/// The longest that a stopping server waits for its rooms, whose matches may be waiting for a disk.
const ROOM_CLOSE_TIMEOUT: Duration = Duration::from_secs(15);
/// The longest that a stopping server stays to repeat its last messages and its close to clients who missed them.
const CONNECTION_CLOSE_TIMEOUT: Duration = settings::LINGER.saturating_add(Duration::from_secs(1));
/// How often a port that the system chose for UDP is given up because TCP's is taken.
const MAX_PORT_RETRIES: usize = 20;

/// A bound socket, ready to serve.
#[derive(Debug)]
pub struct Listener {
    socket: UdpSocket,
    address: SocketAddr,
    /// Whether the system chose the port.
    has_any_port: bool,
    identity: Identity,
    config: quinn::ServerConfig,
    web: Option<WebServer>,
    access: AccessControl,
    admin: AdminChannel,
}

impl Listener {
    /// Binds `address`. With port 0 the system picks one.
    ///
    /// # Errors
    /// If the port is in use or the address is not this machine's.
    pub fn bind(address: SocketAddr, identity: &Identity) -> Result<Self, ListenError> {
        Ok(Self { has_any_port: address.port() == 0, ..Self::on_socket(bind(address)?, identity)? })
    }

    /// Binds `port` on all of this machine's IPv4 and IPv6 addresses.
    ///
    /// # Errors
    /// If the port is in use or is reserved.
    pub fn bind_everywhere(port: u16, identity: &Identity) -> Result<Self, ListenError> {
        let socket = match bind((Ipv6Addr::UNSPECIFIED, port).into()) {
            // The machine may have no IPv6.
            Err(ListenError::Bind { .. }) => bind((Ipv4Addr::UNSPECIFIED, port).into()),
            result => result,
        };
        Ok(Self { has_any_port: port == 0, ..Self::on_socket(socket?, identity)? })
    }

    fn on_socket(socket: UdpSocket, identity: &Identity) -> Result<Self, ListenError> {
        let mut config = quinn::ServerConfig::with_crypto(identity.tls.clone());
        config
            .transport_config(settings::server_transport())
            .max_incoming(AcceptFilter::MAX_HANDSHAKES)
            .incoming_buffer_size(16 << 10)
            .incoming_buffer_size_total(1 << 20);
        Ok(Self {
            address: socket.local_addr().map_err(ListenError::start)?,
            socket,
            has_any_port: false,
            identity: identity.clone(),
            config,
            web: None,
            access: AccessControl::default(),
            admin: AdminChannel::default(),
        })
    }

    /// The same listener, with other limits than the defaults.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        self.access.set_limits(limits);
        self
    }

    /// Lets browsers join: it serves the bundle and WebSocket on the TCP port of the same number, and takes
    /// WebTransport on the UDP port. A port that the system chose may change.
    ///
    /// # Errors
    /// If the TCP port is in use, or the bundle or a certificate cannot be read. The listener still serves QUIC then.
    pub fn enable_web(&mut self, options: WebOptions) -> Result<(), ListenError> {
        let mut socket = bind_tcp(self.address);
        for _ in 0..MAX_PORT_RETRIES {
            if self.has_any_port && socket.as_ref().is_err_and(|it| it.kind() == ErrorKind::AddrInUse) {
                self.socket = bind(SocketAddr::new(self.address.ip(), 0))?;
                self.address = self.socket.local_addr().map_err(ListenError::start)?;
                socket = bind_tcp(self.address);
            }
        }
        let web = socket
            .map_err(|cause| format!("TCP port {}: {cause}", self.address.port()))
            .and_then(|socket| WebServer::new(socket, self.address, options, &self.identity))
            .map_err(|cause| ListenError::Web { cause })?;
        self.config.crypto = web.quic_tls();
        self.config.transport_config(settings::server_transport_for_browsers());
        self.web = Some(web);
        Ok(())
    }

    /// The link to give players, after [`Self::enable_web`]. For a server that listens everywhere it has this
    /// machine's address on its own network.
    pub fn web_url(&self) -> Option<String> {
        self.web.as_ref().map(WebServer::url)
    }

    /// The bound address, with the real port if port 0 was asked for.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` gives a reason, which the clients are told. The match ticks even with nobody there.
    ///
    /// # Errors
    /// If the socket fails, or the game's rules panic. No client can cause an error.
    ///
    /// # Panics
    /// Outside a tokio 1 runtime that has I/O and time enabled. [`Self::spawn`] needs none.
    pub async fn serve<G: Game>(
        self,
        server: Server<G>,
        stop: impl Future<Output = String>,
    ) -> Result<(), ListenError> {
        self.serve_rooms(server.into(), stop).await
    }

    /// Serves on a thread of its own, until the result is dropped.
    ///
    /// # Errors
    /// If the thread or its runtime cannot start.
    pub fn spawn<G: Game>(self, server: Server<G>) -> Result<Hosted, ListenError> {
        self.spawn_rooms(server.into())
    }

    /// The handle for bans and counts of refusals.
    #[doc(hidden)]
    pub fn access(&self) -> AccessControl {
        self.access.clone()
    }

    /// The handle that opens the admin channel.
    #[doc(hidden)]
    pub fn admin(&self) -> AdminChannel {
        self.admin.clone()
    }

    /// As [`Self::serve`], which also ends when the rooms' `Control` stops or drains them.
    #[doc(hidden)]
    pub async fn serve_rooms<G: Game>(
        mut self,
        rooms: Rooms<G>,
        stop: impl Future<Output = String>,
    ) -> Result<(), ListenError> {
        run(self.access(), self.admin(), self.web.take(), self.into_network()?, rooms, stop).await
    }

    /// As [`Self::spawn`].
    #[doc(hidden)]
    pub fn spawn_rooms<G: Game>(mut self, rooms: Rooms<G>) -> Result<Hosted, ListenError> {
        let (address, access, admin) = (self.address, self.access(), self.admin());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(ListenError::start)?;
        let (web, network) = (self.web.take(), self.into_network()?);
        let (stopper, reason) = oneshot::channel();
        let stop = async { reason.await.unwrap_or_default() };
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || runtime.block_on(run(access, admin, web, network, rooms, stop)))
            .map_err(ListenError::start)?;
        Ok(Hosted::new(address, stopper, thread))
    }

    fn into_network(self) -> Result<Network, ListenError> {
        Network::new(self.socket, self.config).map_err(ListenError::start)
    }
}

async fn run<G: Game>(
    access: AccessControl,
    admin: AdminChannel,
    web: Option<WebServer>,
    network: Network,
    rooms: Rooms<G>,
    stop: impl Future<Output = String>,
) -> Result<(), ListenError> {
    let (mut socket_task, registry) = (JoinSet::new(), rooms.registry());
    socket_task.spawn(network.clone().drive());
    let mut session = SessionDriver::new(rooms, network.clone());
    let ((to_router, mut to_route), listed) = (mpsc::unbounded_channel(), registry.clone());
    let handle = SessionHandle { access, status: Arc::new(move || listed.status()), to_router };
    let web = web.map(|web| web.spawn(handle.clone())).transpose().map_err(ListenError::start)?;
    let acceptor = Acceptor { session: handle, admin: admin.clone() };
    let (reason, socket_error) = tokio::select! {
        reason = stop => (reason, None),
        reason = session.run(&mut to_route) => (reason, None),
        never = acceptor.run(&network) => never,
        Some(ended) = socket_task.join_next() => {
            let cause = ended.unwrap_or_else(io::Error::other);
            tracing::error!(%cause, "the socket failed");
            ("the server's network failed".to_owned(), Some(cause))
        }
    };
    registry.stop(&reason);
    if tokio::time::timeout(ROOM_CLOSE_TIMEOUT, session.rooms_closed()).await.is_err() {
        tracing::warn!("stopping without a room that is stuck");
    }
    admin.finish_commands().await;
    // This reaches the clients that are in no room yet.
    let close_web = async {
        if let Some(web) = web {
            web.close(&reason).await;
        }
    };
    let close_all = async { tokio::join!(network.close(&reason), close_web) };
    let _ = tokio::time::timeout(CONNECTION_CLOSE_TIMEOUT, close_all).await;
    socket_task.shutdown().await;
    match socket_error {
        Some(cause) => Err(ListenError::SocketFailed { cause }),
        None if registry.has_failed() => Err(ListenError::MatchFailed),
        None => Ok(()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::loopback::{self, PATIENCE};
    use cinderkeep_session::EmptyGame;

    /// Linux fails the next read of a connected socket whose packet has found a closed port.
    fn with_failing_socket() -> Listener {
        let (socket, closed) = (loopback::socket(), loopback::socket().local_addr().unwrap());
        socket.connect(closed).and_then(|()| socket.send(b"anyone?")).unwrap();
        Listener::on_socket(socket, &Identity::ephemeral().unwrap()).unwrap()
    }

    #[test]
    fn a_host_can_tell_that_its_server_has_failed_and_why() {
        let hosted = with_failing_socket().spawn(EmptyGame::server(Default::default())).unwrap();
        let deadline = std::time::Instant::now() + PATIENCE;
        while hosted.is_running() {
            assert!(std::time::Instant::now() < deadline);
            thread::sleep(Duration::from_millis(5));
        }
        assert!(matches!(hosted.stop("done"), Err(ListenError::SocketFailed { .. })));
    }

    #[test]
    fn a_healthy_server_stops_well_whatever_the_reason_given() {
        let listener = Listener::on_socket(loopback::socket(), &Identity::ephemeral().unwrap()).unwrap();
        listener.spawn(EmptyGame::server(Default::default())).unwrap().stop("the server failed").unwrap();
    }

    #[tokio::test]
    async fn a_socket_that_fails_ends_the_serving_with_an_error() {
        let serving =
            with_failing_socket().serve(EmptyGame::server(Default::default()), std::future::pending());
        let served = tokio::time::timeout(PATIENCE, serving).await.unwrap();
        assert!(matches!(served, Err(ListenError::SocketFailed { .. })), "{served:?}");
    }
}
