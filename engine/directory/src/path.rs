//! The ways to a host, and which addresses may be tried for them.

use crate::HostDescription;
use core::net::{IpAddr, SocketAddr};
use serde::{Deserialize, Serialize};

/// How a client reaches a host, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Path {
    LocalNetwork,
    Ipv6,
    /// A public IPv4 address, or a port that the router forwards.
    PublicPort,
    /// The mapping that the host's NAT made for its registration. A port that is forwarded by hand can look the same.
    HolePunched,
    Relay,
}

impl Path {
    /// For the player.
    pub fn name(self) -> &'static str {
        match self {
            Self::LocalNetwork => "local network",
            Self::Ipv6 => "IPv6",
            Self::PublicPort => "public port",
            Self::HolePunched => "hole punched",
            Self::Relay => "relay",
        }
    }

    /// The path to one of a machine's own addresses.
    fn to_own(ip: IpAddr) -> Self {
        match ip {
            _ if is_unroutable(ip) => Self::LocalNetwork,
            IpAddr::V6(_) => Self::Ipv6,
            IpAddr::V4(_) => Self::PublicPort,
        }
    }
}

/// An address at which a host may answer, as in ICE.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub address: SocketAddr,
    pub path: Path,
}

/// Those to give `client`, for a host that the directory sees at `observed`.
pub(crate) fn candidates(host: &HostDescription, observed: SocketAddr, client: IpAddr) -> Vec<Candidate> {
    // To anyone else a private address is useless, and names some other machine.
    let is_neighbour = cinderkeep_session::address_group(client)
        == cinderkeep_session::address_group(observed.ip())
        || is_unroutable(client) && is_unroutable(observed.ip());
    let own = host.addresses.iter().filter(|it| match it.ip().to_canonical() {
        ip if is_unroutable(ip) => is_neighbour,
        // Clients send to these, so a host on the internet must not be able to name a stranger's.
        ip @ IpAddr::V4(_) => ip == observed.ip() || is_unroutable(observed.ip()),
        IpAddr::V6(_) => true,
    });
    let own = own.map(|&address| Candidate { address, path: Path::to_own(address.ip()) });
    let outside = |port, path| Candidate { address: SocketAddr::new(observed.ip(), port), path };
    let mapped = host.mapped_port.map(|port| outside(port, Path::PublicPort));
    let punched = outside(observed.port(), if observed.is_ipv6() { Path::Ipv6 } else { Path::HolePunched });
    let forwarded_by_hand = host.addresses.first().map(|it| outside(it.port(), Path::PublicPort));
    let mut all = Vec::<Candidate>::new();
    for candidate in own.chain(mapped).chain([punched]).chain(forwarded_by_hand) {
        if all.iter().all(|it| it.address != candidate.address) {
            all.push(candidate);
        }
    }
    all
}

/// Loopback, and the addresses that the internet does not route, including carrier-grade NAT's.
fn is_unroutable(ip: IpAddr) -> bool {
    cinderkeep_session::is_private(ip)
        || matches!(ip.to_canonical(), IpAddr::V4(ip) if matches!(ip.octets(), [100, 64..128, ..]))
}

pub(crate) fn is_global_ipv6(address: &SocketAddr) -> bool {
    address.ip().to_canonical().is_ipv6() && !is_unroutable(address.ip())
}

/// Whether `directory` may name `address` as a peer's. It must be one machine's, and only a directory on this machine
/// may name loopback, which is exempt from limits.
pub(crate) fn is_plausible_peer(address: SocketAddr, directory: SocketAddr) -> bool {
    let ip = address.ip().to_canonical();
    let is_broadcast = matches!(ip, IpAddr::V4(ip) if ip.is_broadcast());
    address.port() != 0
        && !(ip.is_unspecified() || ip.is_multicast() || is_broadcast)
        && (!ip.is_loopback() || directory.ip().is_loopback())
}
