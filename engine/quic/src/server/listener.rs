//! The socket, and the life of a server on it.

use super::network::Network;
use super::rooms::{Rooms, Router};
use super::{Gate, Hosted, admission, binding::bind};
use crate::wire::settings;
use crate::{Identity, Limits, ListenError};
use cinderkeep_engine::{Game, Server};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::{io, thread, time::Duration};
use tokio::{sync::oneshot, task::JoinSet};

/// The longest that a stopping server waits for its rooms, whose matches may be waiting for a disk.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(15);
/// The longest that a stopping server stays to repeat its last messages and its goodbye to clients who missed them.
const GOODBYE_TIMEOUT: Duration = settings::LINGER.saturating_add(Duration::from_secs(1));

/// A bound socket, ready to serve.
#[derive(Debug)]
pub struct Listener {
    socket: UdpSocket,
    address: SocketAddr,
    config: quinn::ServerConfig,
    gate: Gate,
}

impl Listener {
    /// Binds `address`. With port 0 the system picks one.
    ///
    /// # Errors
    /// If the port is in use or the address is not this machine's.
    pub fn bind(address: SocketAddr, identity: &Identity) -> Result<Self, ListenError> {
        Self::on_socket(bind(address)?, identity)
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
        Self::on_socket(socket?, identity)
    }

    fn on_socket(socket: UdpSocket, identity: &Identity) -> Result<Self, ListenError> {
        let mut config = quinn::ServerConfig::with_crypto(identity.tls.clone());
        config
            .transport_config(settings::server_transport())
            .max_incoming(admission::MAX_NEWCOMERS)
            .incoming_buffer_size(16 << 10)
            .incoming_buffer_size_total(1 << 20);
        Ok(Self {
            address: socket.local_addr().map_err(ListenError::start)?,
            socket,
            config,
            gate: Gate::new(),
        })
    }

    /// The same listener, with other limits than the defaults.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        self.gate.ledger().limits = limits;
        self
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

    /// The handle for bans, administration and counts of refusals.
    #[doc(hidden)]
    pub fn gate(&self) -> Gate {
        self.gate.clone()
    }

    /// As [`Self::serve`], which also ends when the rooms' `Control` stops or drains them.
    #[doc(hidden)]
    pub async fn serve_rooms<G: Game>(
        self,
        rooms: Rooms<G>,
        stop: impl Future<Output = String>,
    ) -> Result<(), ListenError> {
        run(self.gate(), self.into_network()?, rooms, stop).await
    }

    /// As [`Self::spawn`].
    #[doc(hidden)]
    pub fn spawn_rooms<G: Game>(self, rooms: Rooms<G>) -> Result<Hosted, ListenError> {
        let (address, gate) = (self.address, self.gate());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(ListenError::start)?;
        let network = self.into_network()?;
        let (stopper, reason) = oneshot::channel();
        let stop = async { reason.await.unwrap_or_default() };
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || runtime.block_on(run(gate, network, rooms, stop)))
            .map_err(ListenError::start)?;
        Ok(Hosted::new(address, stopper, thread))
    }

    fn into_network(self) -> Result<Network, ListenError> {
        Network::new(self.socket, self.config).map_err(ListenError::start)
    }
}

async fn run<G: Game>(
    gate: Gate,
    network: Network,
    rooms: Rooms<G>,
    stop: impl Future<Output = String>,
) -> Result<(), ListenError> {
    let mut driver = JoinSet::new();
    driver.spawn(network.clone().drive());
    let router = Router::start(rooms);
    let (asked, attending) = (router.clone(), router.clone());
    let attend = move |sender, receiver| attending.clone().attend(sender, receiver);
    let admitting = admission::run(&network, gate.clone(), move || asked.status(), attend);
    let (reason, failure) = tokio::select! {
        reason = router.run_until(stop) => (reason, None),
        never = admitting => never,
        Some(ended) = driver.join_next() => {
            let cause = ended.unwrap_or_else(io::Error::other);
            tracing::error!(%cause, "the socket failed");
            (router.run_until(async { "the server's network failed".to_owned() }).await, Some(cause))
        }
    };
    let has_closed = tokio::time::timeout(CLOSING_TIMEOUT, router.rooms_closed()).await.is_ok();
    if !has_closed {
        tracing::warn!("stopping without a room that is stuck");
    }
    gate.finish_commands().await;
    // Reaches those whom no room knows yet.
    let _ = tokio::time::timeout(GOODBYE_TIMEOUT, network.close(&reason)).await;
    driver.shutdown().await;
    match failure {
        Some(cause) => Err(ListenError::SocketFailed { cause }),
        None if router.has_failed() => Err(ListenError::MatchFailed),
        None => Ok(()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::loopback::{self, PATIENCE, Parcel};

    /// Linux fails the next read of a connected socket whose packet has found a closed port.
    fn doomed() -> Listener {
        let (socket, closed) = (loopback::socket(), loopback::socket().local_addr().unwrap());
        socket.connect(closed).and_then(|()| socket.send(b"anyone?")).unwrap();
        Listener::on_socket(socket, &Identity::ephemeral().unwrap()).unwrap()
    }

    #[test]
    fn a_host_can_tell_that_its_server_has_failed_and_why() {
        let hosted = doomed().spawn(Parcel::server(Default::default())).unwrap();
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
        listener.spawn(Parcel::server(Default::default())).unwrap().stop("the server failed").unwrap();
    }

    #[tokio::test]
    async fn a_socket_that_fails_ends_the_serving_with_an_error() {
        let serving = doomed().serve(Parcel::server(Default::default()), std::future::pending());
        let served = tokio::time::timeout(PATIENCE, serving).await.unwrap();
        assert!(matches!(served, Err(ListenError::SocketFailed { .. })), "{served:?}");
    }
}
