//! A bound socket, and the ways to serve on it.

use super::registration::{Invitation, Registrant, RegistrationOptions};
use super::{binding::BoundSocket, error::ListenError, hosted::Hosted, serving::Serving};
use crate::network::Network;
use crate::requests::AdminChannel;
use crate::trust::Identity;
use crate::web::{SiteOptions, WebOptions, WebServer};
use crate::wire::{Purpose, settings};
use cinderkeep_engine::{Game, Server};
use cinderkeep_session::{AccessControl, Limits, Rooms};
use std::{net::SocketAddr, thread};
use tokio::sync::oneshot;

/// A bound socket, ready to serve.
#[derive(Debug)]
pub struct Listener {
    socket: BoundSocket,
    identity: Identity,
    config: quinn::ServerConfig,
    web: Option<WebServer>,
    registrant: Option<Registrant>,
    access: AccessControl,
    admin: AdminChannel,
}

impl Listener {
    /// Binds `address`. With port 0 the system picks one.
    ///
    /// # Errors
    /// If the port is in use or the address is not this machine's.
    pub fn bind(address: SocketAddr, identity: &Identity) -> Result<Self, ListenError> {
        Ok(Self::on_socket(BoundSocket::bind(address)?, identity))
    }

    /// Binds `port` on all of this machine's IPv4 and IPv6 addresses.
    ///
    /// # Errors
    /// If the port is in use or is reserved.
    pub fn bind_everywhere(port: u16, identity: &Identity) -> Result<Self, ListenError> {
        Ok(Self::on_socket(BoundSocket::bind_everywhere(port)?, identity))
    }

    fn on_socket(socket: BoundSocket, identity: &Identity) -> Self {
        let (config, (web, registrant, access, admin)) =
            (settings::server(identity.tls.clone()), Default::default());
        Self { socket, identity: identity.clone(), config, web, registrant, access, admin }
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
        let WebOptions { bundle, tls, proxies, rotation_period } = options;
        let site = SiteOptions { bundle: Some(bundle), tls, proxies, rotation_period };
        let web = WebServer::new(self.socket.bind_tcp()?, site, &self.identity)
            .map_err(|cause| ListenError::Web { cause })?;
        web.enable_webtransport(&mut self.config, &Purpose::WITH_BROWSERS);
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
        self.socket.address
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

    /// Registers with a directory for as long as it serves.
    pub fn register(&mut self, options: RegistrationOptions) -> Invitation {
        self.registrant.insert(Registrant::new(&self.identity, options)).invitation.clone()
    }

    /// The handle for bans and counts of refusals.
    pub fn access(&self) -> AccessControl {
        self.access.clone()
    }

    /// The handle that opens the admin channel.
    pub fn admin(&self) -> AdminChannel {
        self.admin.clone()
    }

    /// As [`Self::serve`], which also ends when the rooms' `Control` stops or drains them.
    ///
    /// # Errors
    /// If the socket fails.
    pub async fn serve_rooms<G: Game>(
        self,
        rooms: Rooms<G>,
        stop: impl Future<Output = String>,
    ) -> Result<(), ListenError> {
        self.start()?.run(rooms, stop).await
    }

    /// As [`Self::spawn`], for several [rooms](crate::rooms).
    ///
    /// # Errors
    /// If the thread or its runtime cannot start.
    pub fn spawn_rooms<G: Game>(self, rooms: Rooms<G>) -> Result<Hosted, ListenError> {
        let (address, server) = (self.local_addr(), self.start()?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(ListenError::start)?;
        let (stopper, reason) = oneshot::channel();
        let stop = async { reason.await.unwrap_or_default() };
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || runtime.block_on(server.run(rooms, stop)))
            .map_err(ListenError::start)?;
        Ok(Hosted::new(address, stopper, thread))
    }

    fn start(self) -> Result<Serving, ListenError> {
        let Self { socket, config, web, registrant, access, admin, .. } = self;
        let network = Network::new(socket.udp, config).map_err(ListenError::start)?;
        Ok(Serving { network, web, registrant, access, admin })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::loopback::{self, PATIENCE};
    use cinderkeep_session::EmptyGame;
    use std::time::Duration;

    /// Linux fails the next read of a connected socket whose packet has found a closed port.
    fn with_failing_socket() -> Listener {
        let (socket, closed) = (loopback::socket(), loopback::socket().local_addr().unwrap());
        socket.connect(closed).and_then(|()| socket.send(b"anyone?")).unwrap();
        Listener::on_socket(BoundSocket::of(socket).unwrap(), &Identity::ephemeral().unwrap())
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
        let hosted = loopback::listener().spawn(EmptyGame::server(Default::default())).unwrap();
        hosted.stop("the server failed").unwrap();
    }

    #[tokio::test]
    async fn a_socket_that_fails_ends_the_serving_with_an_error() {
        let serving =
            with_failing_socket().serve(EmptyGame::server(Default::default()), std::future::pending());
        let served = tokio::time::timeout(PATIENCE, serving).await.unwrap();
        assert!(matches!(served, Err(ListenError::SocketFailed { .. })), "{served:?}");
    }
}
