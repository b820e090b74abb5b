//! The UPnP requests to the router. Every call blocks.
//!
//! They use the library's tokio client, since its blocking one would send them to `http_proxy`.

use super::reachability::{Obstacle, Reachability, is_carrier_grade_nat, is_public};
use super::services::{Gateway, WanService};
use crate::environment::{NO_MULTICAST, may_multicast};
use igd_next::aio::tokio::search_gateway;
use igd_next::{AddPortError, PortMappingProtocol::UDP, RequestError, SearchOptions};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::{io, time::Duration};
use tokio::runtime::{Builder, Runtime};

/// A router may take 3 s to answer a search.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(5);
/// The server's own port and those after it.
const PORTS_TRIED: u16 = 8;
const PERMANENT: u32 = 0;
/// IGDv2's ConflictWithOtherMechanisms: the port is forwarded by hand or by NAT-PMP, or is the router's own.
const PORT_RESERVED: u16 = 729;

pub(super) struct RouterClient {
    runtime: Runtime,
    bound: SocketAddr,
    seconds: u32,
    /// The router, and the external port.
    mapping: Option<(Gateway, u16)>,
}

impl RouterClient {
    pub fn new(bound: SocketAddr, duration: Duration) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let bound = SocketAddr::new(bound.ip().to_canonical(), bound.port());
        Ok(Self { runtime, bound, seconds: duration.as_secs().try_into().unwrap_or(u32::MAX), mapping: None })
    }

    pub fn is_mapped(&self) -> bool {
        self.mapping.is_some()
    }

    /// Maps the port or renews the mapping. Gives `None` if `may_map` forbids it.
    pub fn renew(&mut self, may_map: impl Fn() -> bool) -> Option<Reachability> {
        let ip = self.bound.ip();
        if ip.is_loopback() || ip.is_ipv6() && !ip.is_unspecified() {
            return Some(Reachability::NotOnIpv4(ip));
        }
        if !may_multicast() {
            return Some(self.closed(Obstacle::NotAsked(format!("{NO_MULTICAST} is set")), None, None));
        }
        let known = self.mapping.as_ref().map(|(router, _)| WanService::query(&self.runtime, router.clone()));
        // A router that was restarted may listen elsewhere, or have connected by another service.
        let WanService { gateway: router, external_ip, .. } = match known.filter(WanService::is_online) {
            Some(service) => service,
            None => match self.search() {
                Ok(first) => WanService::choose(&self.runtime, first),
                Err(reach) => return Some(reach),
            },
        };
        let own = self.own_ip(router.addr);
        let (Some(external_ip), Some(own)) = (external_ip, own) else {
            return Some(self.closed(Obstacle::NoPublicAddress, own, None));
        };
        if !is_public(external_ip) {
            return Some(Reachability::BehindAnotherRouter(external_ip));
        }
        may_map().then(|| match self.map(router, own) {
            Ok(port) => Reachability::Open(SocketAddr::new(external_ip, port)),
            Err(obstacle) => self.closed(obstacle, Some(own), Some(external_ip)),
        })
    }

    pub fn release(self) {
        let Some((router, port)) = self.mapping else { return };
        match self.runtime.block_on(router.remove_port(UDP, port)) {
            Ok(()) | Err(igd_next::RemovePortError::NoSuchPortMapping) => {
                tracing::info!("the router has closed UDP port {port} again");
            }
            Err(_) => {
                tracing::warn!("the router did not close UDP port {port}: see its list of forwarded ports")
            }
        }
    }

    fn search(&self) -> Result<Gateway, Reachability> {
        let mut options = SearchOptions::default();
        options.timeout = Some(SEARCH_TIMEOUT);
        if self.bound.is_ipv4() {
            options.bind_addr.set_ip(self.bound.ip());
        }
        let own = self.own_ip(options.broadcast_address);
        self.runtime.block_on(search_gateway(options)).map_err(|_| match own {
            Some(own) if is_carrier_grade_nat(own) => Reachability::BehindAnotherRouter(own),
            Some(own) if is_public(own) => Reachability::Open(SocketAddr::new(own, self.bound.port())),
            _ => self.closed(Obstacle::NoAnswer, own, None),
        })
    }

    /// Gives the external port. It tries the current one first, since players already know it.
    fn map(&mut self, router: Gateway, own: IpAddr) -> Result<u16, Obstacle> {
        let internal = SocketAddr::new(own, self.bound.port());
        let add = |port, seconds| {
            let added = self.runtime.block_on(router.add_port(UDP, port, internal, seconds, "Cinderkeep"));
            added.map_err(|error| match error {
                AddPortError::RequestError(RequestError::ErrorCode(PORT_RESERVED, _)) => {
                    AddPortError::PortInUse
                }
                other => other,
            })
        };
        let known = self.mapping.as_ref().map(|&(_, port)| port);
        // Remove the mapping from the previous service, where a permanent one would stay.
        if let Some((old, port)) =
            self.mapping.as_ref().filter(|(old, _)| old.control_url != router.control_url)
        {
            let _ = self.runtime.block_on(old.remove_port(UDP, *port));
        }
        for port in known.into_iter().chain((0..PORTS_TRIED).filter_map(|it| internal.port().checked_add(it)))
        {
            let added = add(port, self.seconds).or_else(|error| match error {
                // Not every router that has no leases says so by the code meant for it.
                AddPortError::OnlyPermanentLeasesSupported
                | AddPortError::RequestError(RequestError::ErrorCode(..)) => add(port, PERMANENT),
                other => Err(other),
            });
            match added {
                Ok(()) => {
                    self.mapping = Some((router, port));
                    return Ok(port);
                }
                // Another machine has the port now, so it must not be released.
                Err(AddPortError::PortInUse) => self.mapping = None,
                Err(AddPortError::SamePortValuesRequired) => break,
                Err(_) => return Err(Obstacle::Refused),
            }
        }
        Err(Obstacle::PortTaken)
    }

    fn closed(&self, obstacle: Obstacle, to: Option<IpAddr>, public: Option<IpAddr>) -> Reachability {
        Reachability::Closed { obstacle, port: self.bound.port(), to, public }
    }

    /// The address that the server has as `peer` sees it. Connecting a UDP socket sends nothing.
    fn own_ip(&self, peer: SocketAddr) -> Option<IpAddr> {
        if !self.bound.ip().is_unspecified() {
            return Some(self.bound.ip());
        }
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
        socket.connect(peer).ok()?;
        Some(socket.local_addr().ok()?.ip()).filter(|ip| !ip.is_unspecified())
    }
}
