//! Listens for the servers of the local network.

use super::SERVICE;
use super::daemon::{Daemon, DaemonTask};
use super::server_list::{AdvertisedServers, Subnet};
use crate::environment::{NO_MULTICAST, may_multicast};
use mdns_sd::{Receiver, ServiceDaemon, ServiceEvent};
use parking_lot::Mutex;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

/// Looks for servers, on a thread of its own, until it is dropped.
#[derive(Debug)]
pub struct Discovery {
    shared: SharedServers,
    _daemon: Option<Daemon>,
}

impl Discovery {
    /// Never blocks. A failure shows in [`servers`](Self::servers).
    pub fn start() -> Self {
        let shared = Arc::new(Mutex::new(Ok(AdvertisedServers::default())));
        let daemon = match may_multicast() {
            true => Daemon::start(BrowseTask { shared: shared.clone(), events: None })
                .map_err(|it| it.to_string()),
            false => Err(format!("{NO_MULTICAST} is set")),
        };
        let daemon = daemon.map_err(|problem| *shared.lock() = Err(problem)).ok();
        Self { shared, _daemon: daemon }
    }

    /// One address for each of up to 64 servers, in order. Each is on a network that this machine is on.
    ///
    /// # Errors
    /// With the reason that the network cannot be searched.
    pub fn servers(&self) -> Result<Vec<SocketAddr>, String> {
        self.shared.lock().as_ref().map(AdvertisedServers::addresses).map_err(String::clone)
    }
}

type SharedServers = Arc<Mutex<Result<AdvertisedServers, String>>>;

struct BrowseTask {
    shared: SharedServers,
    events: Option<Receiver<ServiceEvent>>,
}

impl DaemonTask for BrowseTask {
    fn start(&mut self, daemon: &ServiceDaemon) -> mdns_sd::Result<()> {
        self.events = Some(daemon.browse(SERVICE)?);
        *self.shared.lock() = Ok(AdvertisedServers::default());
        Ok(())
    }

    fn poll(&mut self) -> Option<Duration> {
        // Block here instead of sleeping in the caller, since the daemon's queue of events is short.
        match self.events.as_ref()?.recv_timeout(POLL) {
            Ok(ServiceEvent::ServiceResolved(service)) => {
                let subnets = Subnet::all();
                if let Ok(servers) = &mut *self.shared.lock() {
                    servers.add(&service.fullname, service.port, &service.addresses, &subnets);
                }
            }
            Ok(ServiceEvent::ServiceRemoved(_, name)) => {
                if let Ok(servers) = &mut *self.shared.lock() {
                    servers.remove(&name);
                }
            }
            Err(mdns_sd::RecvTimeoutError::Disconnected) => return None,
            _ => {}
        }
        Some(Duration::ZERO)
    }

    fn fail(&mut self, problem: String) {
        *self.shared.lock() = Err(problem);
    }
}
