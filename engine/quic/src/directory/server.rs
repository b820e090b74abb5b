//! A directory from its sockets to its stop.

use super::{
    relay::Relay,
    service::{DirectoryService, STOPPED},
};
use crate::address::DEFAULT_DIRECTORY_PORT;
use crate::server::{accept::Acceptor, binding::BoundSocket};
use crate::web::{SiteOptions, WebServer};
use crate::wire::{Purpose, settings};
use crate::{Identity, Limits, ListenError, TlsFiles, clock, network::Network, random};
use cinderkeep_directory::{Counters, Directory, DirectoryLimits};
use cinderkeep_session::AccessControl;
use std::net::{IpAddr, SocketAddr};
use std::{fmt, io, path::PathBuf, sync::Arc, time::Duration};
use tokio::{task::JoinSet, time::timeout};

/// How to run a directory.
#[derive(Debug, Default)]
pub struct DirectoryOptions {
    /// With `None` it listens on the default port of every address.
    pub address: Option<SocketAddr>,
    /// Without one, links work only in the desktop client.
    pub bundle: Option<PathBuf>,
    /// As in [`WebOptions`](crate::WebOptions).
    pub tls: Option<TlsFiles>,
    /// As in [`WebOptions`](crate::WebOptions).
    pub proxies: Vec<IpAddr>,
    /// Those of its own protocol. Its pages have a server's default [`Limits`].
    pub limits: DirectoryLimits,
}

/// A directory whose sockets are bound.
pub struct DirectoryServer {
    network: Network,
    web: WebServer,
    service: DirectoryService,
}

impl DirectoryServer {
    /// # Errors
    /// If a port is in use, or the bundle or a certificate cannot be read.
    pub fn bind(options: DirectoryOptions, identity: &Identity) -> Result<Self, ListenError> {
        let DirectoryOptions { address, bundle, tls, proxies, limits } = options;
        let mut socket = address
            .map_or_else(|| BoundSocket::bind_everywhere(DEFAULT_DIRECTORY_PORT), BoundSocket::bind)?;
        let site = SiteOptions { bundle, tls, proxies, rotation_period: Duration::MAX };
        let web =
            WebServer::new(socket.bind_tcp()?, site, identity).map_err(|cause| ListenError::Web { cause })?;
        let mut config = settings::server(identity.tls.clone());
        web.enable_webtransport(&mut config, &Purpose::OF_DIRECTORY);
        let network = Network::new(socket.udp, config).map_err(ListenError::start)?.without_ticks();

        let (access, mut web_limits) = (AccessControl::default(), Limits::default());
        web_limits.connections = limits.relayed_players;
        web_limits.connections_per_address = limits.relayed_players_per_address;
        web_limits.exempt_loopback = limits.exempt_loopback;
        access.set_limits(web_limits);
        let directory = Directory::new(limits, random::secret(), clock::now()).into();
        let relay = Arc::new(Relay { directory, browsers: Default::default(), udp: network.udp() });
        network.set_interceptor(relay.clone());
        Ok(Self {
            network,
            web,
            service: DirectoryService { access, relay, is_stopping: Default::default() },
        })
    }

    /// For a directory that listens everywhere, it has this machine's address on its own network.
    pub fn url(&self) -> String {
        self.web.url()
    }

    /// A function that reads the figures for metrics, from any thread. The ports stay bound for as long as it lives.
    pub fn counters(&self) -> impl Fn() -> Counters + Send + Sync + use<> {
        let relay = self.service.relay.clone();
        move || relay.directory.lock().counters()
    }

    /// Serves until `stop` ends. Call it inside a runtime.
    ///
    /// # Errors
    /// If the socket fails.
    pub async fn serve(self, stop: impl Future<Output = ()>) -> Result<(), ListenError> {
        let (Self { network, web, service }, mut socket_task) = (self, JoinSet::new());
        socket_task.spawn(network.clone().drive());
        let web = web.spawn(service.clone()).map_err(ListenError::start)?;
        let acceptor = Acceptor { service: service.clone(), admin: Default::default(), invitation_key: None };
        let sweep = async {
            loop {
                tokio::time::sleep(Directory::SWEEP_INTERVAL).await;
                service.relay.directory.lock().sweep(clock::now());
            }
        };
        let socket_error = tokio::select! {
            () = stop => None,
            never = sweep => never,
            never = acceptor.run(&network) => never,
            Some(ended) = socket_task.join_next() => Some(ended.unwrap_or_else(io::Error::other)),
        };
        // The gateways close first, since they tell their browsers to reconnect and the other closes are final.
        service.is_stopping.send_replace(true);
        let close_all = async {
            service.is_stopping.closed().await;
            tokio::join!(network.close(STOPPED), web.close(STOPPED))
        };
        let _ = timeout(settings::CONNECTION_CLOSE_TIMEOUT, close_all).await;
        socket_error.map_or(Ok(()), |cause| Err(ListenError::SocketFailed { cause }))
    }
}

impl fmt::Debug for DirectoryServer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DirectoryServer").field("web", &self.web).finish_non_exhaustive()
    }
}
