//! The talk with the router. Every call blocks.
//!
//! It goes through the library's tokio client, since the blocking one would send it to `http_proxy`.

use super::reach::{Obstacle, Reach, is_public, is_shared};
use super::services::{Gateway, WanService};
use crate::machine::{NO_MULTICAST, may_multicast};
use igd_next::aio::tokio::search_gateway;
use igd_next::{AddPortError, PortMappingProtocol::UDP, RequestError, SearchOptions};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::{io, time::Duration};
use tokio::runtime::{Builder, Runtime};

/// A router may take 3 s to answer a search.
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// The server's own port and those after it.
const PORTS_TRIED: u16 = 8;
const PERMANENT: u32 = 0;
/// IGDv2's ConflictWithOtherMechanisms: the port is forwarded by hand or by NAT-PMP, or is the router's own.
const PORT_RESERVED: u16 = 729;

pub(super) struct Lease {
    runtime: Runtime,
    bound: SocketAddr,
    seconds: u32,
    /// The router, and the port on its outside.
    held: Option<(Gateway, u16)>,
}

impl Lease {
    pub fn new(bound: SocketAddr, duration: Duration) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let bound = SocketAddr::new(bound.ip().to_canonical(), bound.port());
        Ok(Self { runtime, bound, seconds: duration.as_secs().try_into().unwrap_or(u32::MAX), held: None })
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Maps the port, or maps it again. Gives nothing if `may_map` forbade it.
    pub fn renew(&mut self, may_map: impl Fn() -> bool) -> Option<Reach> {
        let ip = self.bound.ip();
        if ip.is_loopback() || ip.is_ipv6() && !ip.is_unspecified() {
            return Some(Reach::NotOnIpv4(ip));
        }
        if !may_multicast() {
            return Some(self.closed(Obstacle::NotAsked(format!("{NO_MULTICAST} is set")), None, None));
        }
        let known = self.held.as_ref().map(|(router, _)| WanService::ask(&self.runtime, router.clone()));
        // A router that was restarted may listen elsewhere, or have connected by another service.
        let WanService { gateway: router, outside, .. } = match known.filter(WanService::is_online) {
            Some(service) => service,
            None => match self.search() {
                Ok(first) => WanService::choose(&self.runtime, first),
                Err(reach) => return Some(reach),
            },
        };
        let own = self.own_ip(router.addr);
        let (Some(outside), Some(own)) = (outside, own) else {
            return Some(self.closed(Obstacle::NoPublicAddress, own, None));
        };
        if !is_public(outside) {
            return Some(Reach::BehindAnotherRouter(outside));
        }
        may_map().then(|| match self.map(router, own) {
            Ok(port) => Reach::Open(SocketAddr::new(outside, port)),
            Err(obstacle) => self.closed(obstacle, Some(own), Some(outside)),
        })
    }

    pub fn release(self) {
        let Some((router, port)) = self.held else { return };
        match self.runtime.block_on(router.remove_port(UDP, port)) {
            Ok(()) | Err(igd_next::RemovePortError::NoSuchPortMapping) => {
                tracing::info!("the router has closed UDP port {port} again");
            }
            Err(_) => {
                tracing::warn!("the router did not close UDP port {port}: see its list of forwarded ports")
            }
        }
    }

    fn search(&self) -> Result<Gateway, Reach> {
        let mut options = SearchOptions::default();
        options.timeout = Some(SEARCH_TIME);
        if self.bound.is_ipv4() {
            options.bind_addr.set_ip(self.bound.ip());
        }
        let own = self.own_ip(options.broadcast_address);
        self.runtime.block_on(search_gateway(options)).map_err(|_| match own {
            Some(own) if is_shared(own) => Reach::BehindAnotherRouter(own),
            Some(own) if is_public(own) => Reach::Open(SocketAddr::new(own, self.bound.port())),
            _ => self.closed(Obstacle::NoAnswer, own, None),
        })
    }

    /// Gives the port on the outside. The one that friends already know comes first.
    fn map(&mut self, router: Gateway, own: IpAddr) -> Result<u16, Obstacle> {
        let inside = SocketAddr::new(own, self.bound.port());
        let add = |port, seconds| {
            let added = self.runtime.block_on(router.add_port(UDP, port, inside, seconds, "Cinderkeep"));
            added.map_err(|error| match error {
                AddPortError::RequestError(RequestError::ErrorCode(PORT_RESERVED, _)) => {
                    AddPortError::PortInUse
                }
                other => other,
            })
        };
        let known = self.held.as_ref().map(|&(_, port)| port);
        // A mapping without a lease would stay on the service that we leave.
        if let Some((old, port)) = self.held.as_ref().filter(|(old, _)| old.control_url != router.control_url)
        {
            let _ = self.runtime.block_on(old.remove_port(UDP, *port));
        }
        for port in known.into_iter().chain((0..PORTS_TRIED).filter_map(|it| inside.port().checked_add(it))) {
            let added = add(port, self.seconds).or_else(|error| match error {
                // Not every router that has no leases says so by the code meant for it.
                AddPortError::OnlyPermanentLeasesSupported
                | AddPortError::RequestError(RequestError::ErrorCode(..)) => add(port, PERMANENT),
                other => Err(other),
            });
            match added {
                Ok(()) => {
                    self.held = Some((router, port));
                    return Ok(port);
                }
                // It is another machine's by now, and not ours to release.
                Err(AddPortError::PortInUse) => self.held = None,
                Err(AddPortError::SamePortValuesRequired) => break,
                Err(_) => return Err(Obstacle::Refused),
            }
        }
        Err(Obstacle::PortTaken)
    }

    fn closed(&self, obstacle: Obstacle, to: Option<IpAddr>, public: Option<IpAddr>) -> Reach {
        Reach::Closed { obstacle, port: self.bound.port(), to, public }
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
