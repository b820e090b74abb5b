//! Tells the local network of a server.

use super::SERVICE;
use super::daemon::{Daemon, DaemonTask};
use crate::environment::{may_multicast, random_seed};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};
use std::net::SocketAddr;

/// Announces a server until it is dropped, and then withdraws it.
#[derive(Debug)]
#[must_use = "dropping it withdraws the announcement"]
pub struct Advertisement {
    daemon: Daemon,
}

impl Advertisement {
    /// For a server that listens on `bound`. It never blocks, and a failure is only logged.
    ///
    /// There is none on loopback, where nobody else could join, or with [`NO_MULTICAST`](crate::NO_MULTICAST).
    pub fn start(bound: SocketAddr) -> Option<Self> {
        let bound = SocketAddr::new(bound.ip().to_canonical(), bound.port());
        if bound.ip().is_loopback() || !may_multicast() {
            return None;
        }
        // Random, so that it clashes with no other and tells nothing of the machine.
        let name = format!("cinderkeep-{:016x}", random_seed());
        tracing::info!("announcing the server on the local network");
        let daemon = Daemon::start(AdvertiseTask { bound, name, has_failed: false });
        daemon.map(|daemon| Self { daemon }).map_err(|error| warn(&error.to_string())).ok()
    }
}

impl Drop for Advertisement {
    fn drop(&mut self) {
        self.daemon.stop();
    }
}

struct AdvertiseTask {
    bound: SocketAddr,
    name: String,
    has_failed: bool,
}

impl DaemonTask for AdvertiseTask {
    fn start(&mut self, daemon: &ServiceDaemon) -> mdns_sd::Result<()> {
        let (ip, port, host) = (self.bound.ip(), self.bound.port(), format!("{}.local.", self.name));
        let mut service = match ip.is_unspecified() {
            true => ServiceInfo::new(SERVICE, &self.name, &host, (), port, None)?.enable_addr_auto(),
            false => ServiceInfo::new(SERVICE, &self.name, &host, ip, port, None)?,
        };
        if ip.is_ipv4() {
            daemon.disable_interface(IfKind::IPv6)?;
        }
        service.set_requires_probe(false);
        daemon.register(service)
    }

    fn fail(&mut self, problem: String) {
        if !std::mem::replace(&mut self.has_failed, true) {
            warn(&problem);
        }
    }
}

fn warn(problem: &str) {
    tracing::warn!(
        "cannot announce the server on the local network, so players must type its address: {problem}"
    );
}
