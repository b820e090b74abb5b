//! Whether players on the internet can get in, and what the host can do if not.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

/// The outcome of asking the router. Its text tells the host what to do, and quotes nothing that a router sent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reachability {
    /// There is no answer yet.
    #[default]
    Asking,
    /// Players join at this address.
    Open(SocketAddr),
    /// The port has to be forwarded by hand.
    Closed {
        obstacle: Obstacle,
        /// The server's UDP port.
        port: u16,
        /// This machine's address behind the router.
        to: Option<IpAddr>,
        /// The router's address on the internet.
        public: Option<IpAddr>,
    },
    /// The outermost address that is known is this one, which is not public: carrier-grade or double NAT.
    BehindAnotherRouter(IpAddr),
    /// The server listens only on this loopback or IPv6 address, to which no port can be mapped.
    NotOnIpv4(IpAddr),
}

/// Why a port was not mapped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// There is no router, or its UPnP is off.
    #[error("no router answered by UPnP")]
    NoAnswer,
    #[error("the router refused to open the port")]
    Refused,
    /// Other machines have every port that was tried.
    #[error("the router has given the port to another machine")]
    PortTaken,
    /// The router is offline, or keeps quiet about an address that is not public.
    #[error("the router names no public address")]
    NoPublicAddress,
    #[error("the router was not asked, since {0}")]
    NotAsked(String),
}

const ALTERNATIVES: &str = "Set a directory, use IPv6, let a friend host, or rent a server";

impl fmt::Display for Reachability {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asking => write!(out, "asking the router to open the port"),
            Self::Open(address) => write!(out, "friends on the internet join at {address}"),
            Self::Closed { obstacle, port, to, public } => {
                let to = to.map_or("this machine".into(), |ip| ip.to_string());
                write!(out, "{obstacle}. In the router's settings, forward UDP port {port} to {to}")?;
                match public {
                    Some(ip) => write!(out, ". Friends then join at {}", SocketAddr::new(*ip, *port)),
                    None => write!(
                        out,
                        ". If its own address is private or from 100.64 to 100.127, forwarding cannot help. {ALTERNATIVES}"
                    ),
                }
            }
            Self::BehindAnotherRouter(ip) => {
                let kind = if is_carrier_grade_nat(*ip) {
                    "carrier-grade NAT"
                } else {
                    "a second router or carrier-grade NAT"
                };
                write!(
                    out,
                    "this network is behind {kind} ({ip}), so forwarding a port here cannot help. {ALTERNATIVES}"
                )
            }
            Self::NotOnIpv4(ip) if ip.is_loopback() => {
                write!(out, "no port was opened, since only this machine can reach {ip}")
            }
            Self::NotOnIpv4(ip) => {
                write!(
                    out,
                    "IPv6 needs no forwarding, but the router's firewall must let UDP through to {ip}"
                )
            }
        }
    }
}

/// In 100.64.0.0/10, which providers number their customers from.
pub(super) fn is_carrier_grade_nat(ip: IpAddr) -> bool {
    matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [100, 64..128, ..]))
}

pub(super) fn is_public(ip: IpAddr) -> bool {
    let IpAddr::V4(v4) = ip else { return false };
    // DS-Lite tunnels IPv4 to the provider's NAT from 192.0.0.0/29.
    let is_tunnel = matches!(v4.octets(), [192, 0, 0, 0..8]);
    !(v4.is_private() || v4.is_loopback() || v4.is_link_local() || is_carrier_grade_nat(ip) || is_tunnel)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_and_private_addresses_are_not_public_and_their_neighbours_are() {
        for ip in ["100.64.0.0", "100.127.255.255", "10.1.2.3", "172.31.0.1", "192.168.0.2", "192.0.0.2"] {
            assert!(!is_public(ip.parse().unwrap()), "{ip}");
        }
        for ip in ["100.63.255.255", "100.128.0.0", "172.32.0.1", "203.0.113.7"] {
            assert!(is_public(ip.parse().unwrap()), "{ip}");
        }
    }
}
